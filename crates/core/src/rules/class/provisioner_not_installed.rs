use crate::rules::prelude::*;
use crate::rules::shared::provisioner_names::{installed, is_variant, misspelt_driver};

pub static RULE: Rule = Rule {
    id: "provisioner-not-installed",
    summary: "The StorageClass's CSI driver is not installed",
    severities: Severities::Warn,
    effect: Effect::NoProvisioner,
    traits: &[],
    explanation: "No CSIDriver object has the driver's name, and no CSINode lists the driver. For an in-tree \
        provisioner, the rule looks for the CSI driver that Kubernetes redirects it to. PVCs of the class get the \
        warning too. The driver may be installed soon. Helm creates the classes of a driver's chart first, so the \
        webhook does not warn about a class that Helm creates.",
    example: Example(&[
        "apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: ebs.csi.eks.amazonaws.com} # bad
metadata: {name: ebs.csi.aws.com} # good
---
",
        EBS_CLASS,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check_class), Check::Claim(check_claim)];

fn check_class(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if cx.release_may_bring_more(&resolved.class.metadata) {
        return;
    }
    let name = resolved.provisioner();
    let looks_like_csi = || {
        name.contains('.') && name.split(['.', '-']).any(|word| word == "csi") && misspelt_driver(name, cx).is_none()
    };
    if resolved.driver.map_or_else(looks_like_csi, Driver::is_csi)
        && let Some((problem, fix)) = missing_driver(resolved, cx)
    {
        out.warn(path!["provisioner"], format!("PVCs of this class would stay Pending: {problem}."), fix)
            .involving(ObjectRef::new(Kind::CSIDriver, "", name));
    }
}

fn check_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some(class) = resolved.provisioning(cx).filter(|class| class.driver.is_some_and(Driver::is_csi)) else {
        return;
    };
    if let Some((problem, fix)) = missing_driver(&class, cx) {
        let message = format!("The class {} cannot provision: {problem}.", text::quoted(class.class.name()));
        out.warn(resolved.class_field(), message, fix).involving(ObjectRef::class(class.class.name()));
    }
}

/// Why nothing would provision the class, and the fix.
fn missing_driver(resolved: &ResolvedClass<'_>, cx: &Context<'_>) -> Option<(String, Fix)> {
    let name = resolved.provisioner();
    if !installed(name, cx).is_absent() {
        return None;
    }
    let redirect = resolved.redirect.map(|(plugin, _)| format!(", to which Kubernetes redirects {},", plugin.name));
    let message = format!("the CSI driver {}{} is not installed", text::quoted(name), redirect.unwrap_or_default());
    let lead =
        if cx.is_applied() { "Install the driver" } else { "Install the driver if the same apply does not include it" };
    let drivers = cx.cluster.for_advice().all(Kind::CSIDriver);
    let fix = match text::listed(drivers.names().filter(|other| is_variant(other, name))) {
        variants if variants.is_empty() => format!("{lead}."),
        variants => format!("{lead}, or use the one that is installed for the same storage: {variants}."),
    };
    Some((message, Fix::in_cluster(fix)))
}
