use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "removed-volume-plugin",
    summary: "A hand-written PV, or the PV of a PVC, uses a plugin that Kubernetes has removed",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "The API server still accepts the PV, and the PVC binds to it. But no kubelet of this Kubernetes \
        version can mount it.",
    example: Example(&[
        VOLUME,
        "  capacity: {storage: 10Gi}
  glusterfs: {endpoints: gluster, path: shop} # bad
  nfs: {server: files.example.com, path: /shop} # good
",
        CLAIM,
        TEN_GI,
        PINNED,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check_claim), Check::Volume(check_volume)];

fn check_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let volume = match (resolved.claim.spec.volume_name.as_str(), resolved.volume_class()) {
        ("", Some(class)) if !matches!(resolved.class, Known::Present(_)) || resolved.claim.picks_volume() => {
            matching_volume(resolved.claim, class, cx)
        }
        ("", _) => return,
        (name, _) => cx.cluster.volume(name),
    };
    let Known::Present(volume) = volume else { return };
    if let Some((field, gone)) = removed_plugin(&volume, cx) {
        let name = text::quoted(&volume.metadata.name);
        out.warn(
            path!["spec", "volumeName"],
            format!(
                "The PersistentVolume {name} uses the {field} plugin, removed in Kubernetes {gone}. It binds but \
                never mounts."
            ),
            Fix::in_cluster(
                "Keep this PV, and define a second PersistentVolume for the same storage with a CSI \
                driver.",
            ),
        )
        .involving(volume_ref(&volume));
    }
}

fn check_volume(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    if let Some((field, gone)) = removed_plugin(volume, cx) {
        out.warn(
            path!["spec", field],
            format!("The {field} plugin was removed in Kubernetes {gone}, so the PV binds but never mounts."),
            "Define a PersistentVolume for the same storage with a CSI driver.",
        );
    }
}

fn removed_plugin(volume: &Volume, cx: &Context<'_>) -> Option<(&'static str, Version)> {
    let field = volume.plugin()?;
    let gone = cx.catalogue.plugin_of_field(field)?.removed_in?;
    (cx.version >= gone).then_some((field, gone))
}
