use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "driver-requirement",
    summary: "The driver needs a parameter that is missing, or rejects a combination of settings",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The StorageClass is denied if the driver's own code rejects it in every release that is in use. It \
        is a warning if only some releases reject it, if the result depends on the storage backend or a driver \
        setting, or if only mounting or resizing fails. It is also a warning if the class has static PVs, which need \
        no provisioning. A class with no parameters at all may be meant for static PVs. Such a class gets a warning, \
        and is not reported once it has a PV.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "parameters:\n  type: io2\n  iops: \"4000\"\n  iopsPerGB: \"50\" # bad\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(driver) = resolved.driver else { return };
    let (name, class) = (resolved.provisioner(), resolved.class);
    let missing = driver.parameters.iter().filter(|(key, spec)| spec.required && !driver.is_set(key, class));
    let missing: Vec<_> = missing.collect();
    let volumes = || cx.cluster.filtered(Kind::PersistentVolume, Filter::OfClass, "", class.name());
    if resolved.is_bare() && !missing.is_empty() {
        if volumes().is_absent() {
            let keys: Vec<_> = missing.iter().map(|(key, _)| key.as_str()).collect();
            out.warn(
                path!["provisioner"],
                format!("{name} cannot provision without parameters, and no static PV has this class."),
                format!("Add {}, or create the PersistentVolumes.", keys.join(" and ")),
            );
        }
        return;
    }
    let mut report = |severity, path, message: String, fix: String, variant: &str| {
        let is_static = severity == Severity::Deny && volumes().iter().any(Volume::is_static);
        let (severity, note) = if is_static { (Severity::Warn, " Its static PVs still bind.") } else { (severity, "") };
        out.add(severity, path, message + note, fix).variant(variant);
    };
    for (key, spec) in missing {
        let message = format!("{name} needs the parameter {key}, so no PVC would be provisioned.");
        let fix = format!("Add {key}, with {}.", spec.expectation());
        report(resolved.cap(Severity::Deny), path!["parameters"], message, fix, key);
    }
    let translated =
        resolved.redirect.iter().flat_map(|&(plugin, to)| to.checks.iter().map(move |check| (plugin, check)));
    for (owner, requirement) in driver.checks.iter().map(|check| (driver, check)).chain(translated) {
        let Some(path) = requirement.fires(&resolved.inputs(owner)) else { continue };
        let severity = resolved.severity_of(requirement);
        let releases = requirement.releases().map(|releases| format!(" {releases}")).unwrap_or_default();
        let message = format!("With {name}{releases}, {}.", requirement.problem);
        report(severity, path, message, requirement.fix.clone(), &requirement.problem);
    }
}
