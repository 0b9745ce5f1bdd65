use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "not-owned-by-helm",
    summary: "A chart renders a PVC, PV, StorageClass or StatefulSet that exists and does not belong to the release",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[Trait::NotUnderFlux],
    explanation: "Helm refuses to install or upgrade over an object that does not have the release's label and \
        annotations, unless you pass `--take-ownership`. Helm stops before it sends any change to the cluster, so \
        only `check` reports this. Flux adopts such objects, so objects with Flux's labels are not reported.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        "  annotations: {meta.helm.sh/release-name: storage} # good\n---\n",
        EBS_CLASS,
        "  annotations: {meta.helm.sh/release-name: storage}\n",
    ]),
};

/// The webhook sees Helm's label and annotations added only when Helm adopts the object.
pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::File], &Check::Update(check))];

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const RELEASE_KEYS: [&str; 2] = ["meta.helm.sh/release-name", "meta.helm.sh/release-namespace"];

fn check(update: &Update<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (stored, new) = (update.stored.meta(), update.new.meta());
    let is_adopted = new.label("helm.toolkit.fluxcd.io/name").is_some();
    if is_adopted || new.annotation(HELM_HOOK).is_some() {
        return;
    }
    let differs = |key: &&str| {
        new.annotation(key).is_some_and(|own| !cx.value(own).is_unknown() && stored.annotation(key) != Some(own))
    };
    let lacks_label = new.label(MANAGED_BY) == Some("Helm") && stored.label(MANAGED_BY) != Some("Helm");
    let path = match RELEASE_KEYS.into_iter().find(differs) {
        Some(key) => path!["metadata", "annotations", key],
        None if lacks_label && stored.helm_release().is_none() => path!["metadata", "labels", MANAGED_BY],
        None => return,
    };
    let state = match stored.helm_release() {
        Some(_) => "has the meta.helm.sh annotations of another release",
        None => "does not have Helm's meta.helm.sh annotations",
    };
    out.warn(
        path,
        format!("The stored {} {state}, so Helm refuses to install or upgrade over it.", update.new.kind),
        "Have the chart use the stored object (often existingClaim) or create a new, empty one with another name. \
        Adopt it with --take-ownership only if the chart gives it helm.sh/resource-policy: keep. Otherwise any \
        uninstall deletes it.",
    );
}
