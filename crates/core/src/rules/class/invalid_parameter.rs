use crate::catalogue::{BadParameter, Fault};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "invalid-parameter",
    summary: "The driver rejects a parameter's value",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[Trait::ReadsOnlyText, Trait::Fixable("a misspelt choice that is denied")],
    explanation: "The value is denied if the driver's own code rejects it in every release that is in use. It is a \
        warning if only some releases or the storage backend would reject it, or if it could be a newer choice that \
        the catalogue does not list yet.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "parameters:\n  throughput: 250Mi # bad\n  throughput: \"250\" # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    for BadParameter { key, value, spec, fault, severity } in resolved.bad_parameters() {
        let Fault::Invalid { nearest } = fault else { continue };
        let verb =
            if severity == Severity::Deny || spec.releases().is_some() { "refuses" } else { "is not known to accept" };
        let releases = spec.releases().map(|releases| format!(" in its releases {releases}")).unwrap_or_default();
        let (name, shown) = (resolved.provisioner(), text::printable(key));
        let meant = spec.meant_by(value).filter(|_| severity == Severity::Deny);
        let edit = meant.map(|meant| Edit::set(FieldPath::parameter(key), meant));
        out.add(
            severity,
            FieldPath::parameter(key),
            format!("{name} {verb} {} for {shown}{releases}.{}", text::quoted(value), text::did_you_mean(nearest)),
            Fix::new(format!("Set {shown} to {}.", spec.expectation())).safely(edit),
        );
    }
}
