use crate::rules::prelude::*;
use crate::rules::shared::provisioner_names::{IN_TREE, misspelt_driver, misspelt_plugin};

pub static RULE: Rule = Rule {
    id: "unknown-provisioner",
    summary: "The provisioner's name is misspelt or invented",
    severities: Severities::DenyOrWarn,
    effect: Effect::NoProvisioner,
    traits: &[Trait::Fixable("a misspelt in-tree name that is denied")],
    explanation: "A typo in the name of an in-tree provisioner is denied. An invented `kubernetes.io/` name is a \
        warning, because PVCs of the class can still bind to static PVs. A likely typo in the name of a CSI driver is \
        also a warning.",
    example: Example(&[
        EBS_DRIVER,
        BARE_CLASS,
        "provisioner: kubernetes.io/aws-esb # bad\nprovisioner: kubernetes.io/aws-ebs # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let name = cx.value(&resolved.class.provisioner).present();
    let Some(name) = name.filter(|name| cx.catalogue.find(name).is_none()) else { return };
    let shown = text::quoted(name);
    if let Some(real) = misspelt_plugin(name, cx) {
        // A class for static PVs works under any name.
        let provisions = real.in_tree.as_ref().is_some_and(|plugin| !plugin.static_only);
        out.add(
            Severity::deny_if(provisions),
            path!["provisioner"],
            format!("Kubernetes has no provisioner {shown}.{}", text::did_you_mean(Some(&real.name))),
            set_provisioner(&real.name, provisions && text::sure_miss(name, [&*real.name]).is_some()),
        );
    } else if name.starts_with(IN_TREE) {
        out.warn(
            path!["provisioner"],
            format!(
                "Kubernetes has no provisioner {shown}, and never passes a kubernetes.io/ name to an external \
                provisioner."
            ),
            "Name a CSI driver, or use kubernetes.io/no-provisioner for static PVs.",
        );
    } else if let Some(real) = misspelt_driver(name, cx) {
        let message = format!("No known driver is called {shown}.{}", text::did_you_mean(Some(real)));
        out.warn(path!["provisioner"], message, set_provisioner(real, false));
    }
}

fn set_provisioner(name: &str, is_safe: bool) -> Fix {
    Fix::new(format!("Set provisioner: {name}")).editing(is_safe, [Edit::set(path!["provisioner"], name)])
}
