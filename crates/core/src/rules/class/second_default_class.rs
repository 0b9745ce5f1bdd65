use crate::rules::prelude::*;
use crate::rules::shared::ownership::lasting;

pub static RULE: Rule = Rule {
    id: "second-default-class",
    summary: "Another StorageClass is also the default",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[Trait::FixChangesOthers],
    explanation: "From Kubernetes 1.26, every PVC that names no class silently gets the newest default class. Earlier \
        versions reject all such PVCs. This is only a warning, because you have two defaults for a moment when you \
        change the default.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "---
apiVersion: storage.k8s.io/v1
kind: StorageClass
provisioner: ebs.csi.aws.com
metadata:
  name: fast
  annotations: {storageclass.kubernetes.io/is-default-class: \"true\"} # bad
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check)];

fn check(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let class = resolved.class;
    let Some(marker) = class.default_markers().next() else { return };
    let defaults = cx.cluster.default_classes();
    let others: Vec<_> = defaults.iter::<Class>().filter(|other| other.name() != class.name()).take(8).collect();
    if others.is_empty() {
        return;
    }
    let effect = if cx.version.assigns_default_later() {
        "every PVC without a class silently gets the newest one"
    } else {
        "Kubernetes before 1.26 rejects every PVC without a class"
    };
    let names = text::listed(others.iter().map(|other| other.name()));
    let unmark = others.iter().flat_map(|other| {
        other.default_markers().map(|key| Command::annotate(&ObjectRef::class(other.name()), key, "false"))
    });
    let finding = out.warn(
        path!["metadata", "annotations", marker],
        format!("Also marked as the default: {names}. With several defaults, {effect}."),
        lasting(Fix::run("Keep one default. To keep this one", unmark), cx),
    );
    finding.related.extend(others.iter().map(|other| ObjectRef::class(other.name())));
}
