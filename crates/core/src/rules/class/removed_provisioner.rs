use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "removed-provisioner",
    summary: "This Kubernetes version has removed the in-tree provisioner",
    severities: Severities::DenyOrWarn,
    effect: Effect::NoProvisioner,
    traits: &[Trait::ReadsOnlyText],
    explanation: "Kubernetes removed some `kubernetes.io/` plugins without redirecting them to a CSI driver. \
        Redirected names, such as `kubernetes.io/aws-ebs`, keep working, and storage-gate checks them with the CSI \
        driver's rules. If the catalogue marks a removal as unconfirmed, it is only a warning.",
    example: Example(&[
        EBS_DRIVER,
        BARE_CLASS,
        "provisioner: kubernetes.io/glusterfs # bad\nprovisioner: ebs.csi.aws.com # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let name = &resolved.class.provisioner;
    let Some(plugin) = cx.catalogue.find(name) else { return };
    if let Some(gone) =
        plugin.in_tree.as_ref().and_then(|history| history.removed_in).filter(|gone| cx.version >= *gone)
    {
        out.add(
            Severity::deny_if(!plugin.unconfirmed),
            path!["provisioner"],
            format!(
                "{name} was removed in Kubernetes {gone} with no redirection to a CSI driver, and this is \
                Kubernetes {}.",
                cx.version
            ),
            "Install a CSI driver for this storage, and name that driver as the provisioner.",
        );
    }
}
