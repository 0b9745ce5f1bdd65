use crate::rules::prelude::*;
use crate::rules::shared::cautions;

pub static RULE: Rule = Rule {
    id: "size-without-unit",
    summary: "A size is in millibytes, or has no unit",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "Lower-case `m` means thousandths of a byte, and a number without a unit means bytes. Only sizes \
        below 1Ki are reported. A size such as `1.1Gi`, which Kubernetes rewrites as `1181116006400m`, is fine.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        "  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 200m}} # bad
  resources: {requests: {storage: 200Mi}} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let size = resolved.claim.size();
    let Some(bytes) = size.bytes().filter(|bytes| (1..1024).contains(bytes)) else { return };
    let path = path!["spec", "resources", "requests", "storage"];
    let finding = match size.text().strip_suffix('m').filter(|_| size.is_fractional()) {
        Some(number) => out.warn(
            path,
            format!("{size} is in millibytes, thousandths of a byte, so the request is {bytes} B."),
            format!("Write {number}Mi for mebibytes."),
        ),
        // With a static PV, the size is often only a placeholder.
        None if resolved.claim.picks_volume() || !matches!(resolved.class, Known::Present(_)) => return,
        None => out.warn(path, format!("The request is {bytes} B."), "Give the size a unit, such as Mi or Gi."),
    };
    // A PVC can grow in place.
    if resolved.is_template {
        cautions::if_claim_exists(finding, resolved, cx);
    }
}
