use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "applied-while-deleting",
    summary: "The stored PVC or PV is being deleted, and applying it does not stop the deletion",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "The apply succeeds, but Kubernetes still deletes the object once nothing uses it. The webhook does \
        not check objects that are being deleted, so only `check` reports this.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        BOUND_CLAIM,
        "  deletionTimestamp: \"2026-01-01T00:00:00Z\" # bad\n",
        CLAIM,
        TEN_GI,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Update(check)];

fn check(update: &Update<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    let (volume, outcome) = match &update.stored.body {
        _ if update.stored.meta().deletion_timestamp.is_none() => return,
        Body::Claim(claim) => {
            let outcome = "No new pod can use it, and it is deleted once no pod uses it. A new PVC of this name gets \
                the old data only if the PV is kept and the command `restore` has reserved it";
            (&claim.spec.volume_name, outcome)
        }
        Body::Volume(volume) => (&volume.metadata.name, "It is deleted once no PVC is bound to it"),
        _ => return,
    };
    let again = "Apply it again once it is deleted";
    let fix = match volume.is_empty() {
        true => Fix::in_cluster(format!("{again}.")),
        false => Fix::run(format!("{again}. To keep the data, run this first"), [Command::retain(volume)]),
    };
    let message =
        format!("The stored {} is being deleted, and an apply does not undo that. {outcome}.", update.new.kind);
    out.warn(path!["metadata", "name"], message, fix);
}
