use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "misspelt-data-source",
    summary: "The kind or group of a snapshot in `dataSourceRef` has a typo",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[Trait::Fixable("a typo for VolumeSnapshot or its group")],
    explanation: "Kubernetes accepts any kind in `dataSourceRef`, and waits for a volume populator to handle it. No \
        populator handles the misspelt kind, and the field cannot be edited. This is only a warning in a claim \
        template, for another kind in the snapshot API group, and when the cluster's PVs are not known.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        READY_SNAPSHOT,
        CLAIM,
        TEN_GI,
        "  dataSourceRef:
    apiGroup: snapshot.storage.k8s.io
    kind: VolumeSnapShot # bad
    kind: VolumeSnapshot # good
    name: nightly
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    let Some(source) = claim.spec.data_source_ref.as_deref().filter(|_| !claim.picks_volume()) else { return };
    if source.origin() != Origin::Populator || cx.any_unknown([&source.kind, source.group()]) {
        return;
    }
    let (kind, group) = (Kind::VolumeSnapshot.name(), Kind::VolumeSnapshot.group());
    let is_like = |written: &str, known| written == known || text::near_miss(written, [known]).is_some();
    let unversioned = source.group().split('/').next().unwrap_or_default();
    let is_typo = is_like(&source.kind, kind)
        && (is_like(unversioned, group)
            || [Kind::StorageClass.group(), "snapshot.storage.kubernetes.io", "v1"].contains(&unversioned));
    if !is_typo && source.group() != group {
        return;
    }
    let volume = resolved.volume_class().map_or(Known::Unknown, |class| matching_volume(claim, class, cx));
    let Some(severity) = volume.severity_without() else { return };
    let (field, written) = if source.kind == kind { ("apiGroup", source.group()) } else { ("kind", &*source.kind) };
    // A stored PVC has a copy in `dataSource`, and the two must agree.
    let copies = ["dataSourceRef"].into_iter().chain(claim.spec.data_source.as_ref().map(|_| "dataSource"));
    let edits = copies.flat_map(|copy| {
        [Edit::set(path!["spec", copy, "kind"], kind), Edit::set(path!["spec", copy, "apiGroup"], group)]
    });
    let copy_agrees = claim.spec.data_source.as_deref().is_none_or(|copy| copy == source);
    let fix = Fix::new(format!("Name a snapshot, with kind: {kind} and apiGroup: {group}"));
    out.add(
        severity.min(Severity::deny_if(is_typo && !resolved.is_template)),
        path!["spec", "dataSourceRef", field],
        format!(
            "With the {field} {}, the source is not a {kind}, so the PVC waits for a volume populator that does not \
            exist.",
            text::quoted(written)
        ),
        if is_typo { fix.editing(copy_agrees, edits) } else { fix },
    );
}
