use crate::catalogue::{BadParameter, Fault};
use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "misread-parameter",
    summary: "The driver silently reads a parameter's value as its opposite",
    severities: Severities::DenyOrWarn,
    effect: Effect::Unnoticed,
    traits: &[Trait::ReadsOnlyText, Trait::Fixable("a value that is denied")],
    explanation: "Some true-or-false parameters recognise only one spelling, and the driver uses the default for any \
        other value. Provisioning succeeds, but the disk is not what the StorageClass says. For example, with \
        `encrypted: \"True\"`, EBS disks are not encrypted. This is only a warning if just some releases of the \
        driver misread the value, or if the parameter has no effect on this class.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "parameters:\n  encrypted: \"True\" # bad\n  encrypted: \"true\" # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    for BadParameter { key, value, spec, fault, severity } in resolved.bad_parameters() {
        let Fault::Misread { meant } = fault else { continue };
        let releases = spec.releases().map(|releases| format!(" in its releases {releases}")).unwrap_or_default();
        let (name, value) = (resolved.provisioner(), text::quoted(value));
        out.add(
            severity,
            FieldPath::parameter(key),
            format!("{name} reads {key}: {value} as {}{releases}, and reports no error.", !meant),
            Fix::new(format!("Write {key}: \"{meant}\", in lower case."))
                .editing(severity == Severity::Deny, [Edit::set(FieldPath::parameter(key), meant.to_string())]),
        );
    }
}
