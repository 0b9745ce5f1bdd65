use crate::rules::prelude::*;
use crate::rules::shared::cautions;

pub static RULE: Rule = Rule {
    id: "dropped-data-source",
    summary: "Kubernetes silently drops the PVC's data source",
    severities: Severities::DenyOrWarn,
    effect: Effect::Unnoticed,
    traits: &[
        Trait::ReadsOnlyText,
        Trait::SeenOnlyInMutate,
        Trait::Fixable("a typo in `kind` or `apiGroup`, and a `namespace` that is the PVC's own"),
    ],
    explanation: "Kubernetes drops a `dataSource` unless it is a PVC, or a VolumeSnapshot with the right `apiGroup`. \
        The PVC then gets an empty disk instead of the data. A missing or wrong `apiGroup` is denied. Any other kind \
        is a warning, because it belongs in `dataSourceRef`. A `dataSourceRef` with `namespace` is also a warning, \
        because Kubernetes drops it unless an alpha feature gate is on.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        READY_SNAPSHOT,
        CLAIM,
        TEN_GI,
        "  dataSource:\n    apiGroup: snapshot.storage.k8s.io # good\n    kind: VolumeSnapshot\n    name: nightly\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check), Check::Claim(check_namespace)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let spec = &resolved.claim.spec;
    let Some(source) = spec.data_source.as_deref().filter(|source| source.origin() == Origin::Populator) else {
        return;
    };
    // If `dataSourceRef` is set too, `dataSource` is a copy of it, or the API server itself rejects the pair.
    if spec.data_source_ref.is_some() || !spec.volume_name.is_empty() || cx.value(source.group()).is_unknown() {
        return;
    }
    let effect = "Kubernetes silently drops this data source, and the volume would be empty";
    let kinds = [Kind::VolumeSnapshot, Kind::PersistentVolumeClaim];
    let meant = kinds.into_iter().find(|kind| {
        let in_own_group = source.group().is_empty() || source.group() == kind.group();
        kind.name() == source.kind || (in_own_group && text::near_miss(&source.kind, [kind.name()]).is_some())
    });
    let path = path!["spec", "dataSource"];
    let group = path!["spec", "dataSource", "apiGroup"];
    // Any other group may have a kind of the same name.
    let unversioned = source.group().split('/').next().unwrap_or_default();
    let is_typo_for =
        |own: &str| ["", "v1", "core", own].contains(&unversioned) || text::sure_miss(unversioned, [own]).is_some();
    let finding = match meant {
        Some(kind) if kind.name() != source.kind => {
            let message = format!("The kind is {}, not {kind}. {effect}.", text::quoted(&source.kind));
            let group = (source.group() != kind.group()).then(|| Edit::set(group, kind.group()));
            let edits = [Edit::set(path.join(path!["kind"]), kind.name())].into_iter().chain(group);
            let fix = Fix::new(format!("Write kind: {kind} and apiGroup: {}", text::yaml(kind.group())));
            out.deny(path, message, fix.editing(text::sure_miss(&source.kind, [kind.name()]).is_some(), edits))
        }
        Some(Kind::VolumeSnapshot) => out.deny(
            path,
            format!("A VolumeSnapshot source needs apiGroup: snapshot.storage.k8s.io. {effect}."),
            Fix::new("Set apiGroup: snapshot.storage.k8s.io in dataSource, with no version.")
                .editing(is_typo_for(Kind::VolumeSnapshot.group()), [Edit::set(group, Kind::VolumeSnapshot.group())]),
        ),
        Some(_) => out.deny(
            path,
            format!("A PVC as a source takes no apiGroup. {effect}."),
            Fix::new("Remove apiGroup.").editing(is_typo_for(""), [Edit::Remove { path: group }]),
        ),
        None => out.warn(
            path,
            format!("dataSource takes only PVCs and snapshots, not {}. {effect}.", text::quoted(&source.kind)),
            "Rename dataSource to dataSourceRef, with the kind's apiGroup.",
        ),
    };
    cautions::if_claim_exists(finding, resolved, cx);
}

fn check_namespace(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (meta, spec) = (&resolved.claim.metadata, &resolved.claim.spec);
    let namespace = spec.data_source_ref.as_ref().and_then(|source| source.namespace.as_deref());
    // A stored PVC that still has the field proves that the feature gate is on.
    let Some(namespace) = namespace.filter(|name| !name.is_empty() && meta.uid.is_empty() && !cx.is_applied()) else {
        return;
    };
    let path = path!["spec", "dataSourceRef", "namespace"];
    let fix = if namespace == meta.namespace {
        Fix::new("Remove namespace: it is the PVC's own.").safely([Edit::Remove { path: path.clone() }])
    } else {
        Fix::new(
            "Restore in the source's own namespace, with no namespace field. Or turn that feature gate on, and add a \
            ReferenceGrant.",
        )
    };
    let finding = out.warn(
        path,
        "Unless the alpha feature gate CrossNamespaceVolumeDataSource is on, Kubernetes silently drops a \
        dataSourceRef that has a namespace, and the volume would be empty.",
        fix,
    );
    cautions::if_claim_exists(finding, resolved, cx);
}
