use super::difference::{self, CLAIM_FIELDS, Difference, path_of};
use crate::rules::prelude::*;
use crate::rules::shared::expansion::{NEW_CLAIM, may_be_bound, refused_shrink};

pub static RULE: Rule = Rule {
    id: "claim-change-refused",
    summary: "Kubernetes rejects this change to a stored PVC",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[Trait::RefusedAsInvalid, Trait::PlannedAsRow],
    explanation: "The spec of a stored PVC cannot change, with these exceptions. A bound PVC may grow and may change \
        its VolumeAttributesClass. `volumeName` may be set once. From Kubernetes 1.26, the StorageClass may also be \
        set once. From 1.32, the requested size may be lowered if it stays above the PV's capacity.",
    example: Example(&[
        STORED,
        EBS_DRIVER,
        EBS_CLASS,
        BOUND_CLAIM,
        CLAIM,
        "  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 5Gi}} # bad
  resources: {requests: {storage: 10240Mi}} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Update(check)];

const ATTRIBUTES_CLASS_SINCE: Version = Version { minor: 34 };

fn check(update: &Update<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((stored, new)) = update.of::<Claim>() else { return };
    let fields = CLAIM_FIELDS.iter().map(|keys| path!["spec"].join(path_of(keys)));
    let mut has_source = false;
    for field in fields.chain([path!["metadata", "annotations", BETA_CLASS_ANNOTATION]]) {
        let is_source = field.keys().any(|key| key.starts_with("dataSource"));
        if is_source && (has_source || keeps_source(update, stored, new)) {
            continue;
        }
        let mut differences = difference::in_field(update, field, cx);
        differences.retain(|change| !is_allowed(change, update, stored, cx));
        let Some((path, message)) = difference::refusal(&differences, Kind::PersistentVolumeClaim) else { continue };
        has_source |= is_source;
        out.deny(path, message, fix(&differences[0], stored, cx));
    }
}

/// Kubernetes fills each of the two source fields from the other, and drops a `dataSource` of an unknown kind.
fn keeps_source(update: &Update<'_>, stored: &Claim, new: &Claim) -> bool {
    let names = |json: &serde_json::Value| -> Vec<_> {
        let sources = ["dataSource", "dataSourceRef"].map(|field| &json["spec"][field]);
        let mut names: Vec<_> = sources.map(|source| (source["kind"].clone(), source["name"].clone())).into();
        names.retain(|(kind, _)| !kind.is_null());
        names.dedup();
        names
    };
    let is_dropped = new.spec.data_source_ref.is_none() && new.origin() == Some(Origin::Populator);
    names(update.stored_json) == names(update.new_json) || (is_dropped && stored.source().is_none())
}

fn is_allowed(change: &Difference, update: &Update<'_>, stored: &Claim, cx: &Context<'_>) -> bool {
    let annotated = stored.metadata.annotation(BETA_CLASS_ANNOTATION);
    let moves_annotation = annotated.is_some()
        && stored.spec.storage_class_name.is_none()
        && update.new_json["spec"]["storageClassName"].as_str() == annotated;
    match (change.key(), &change.old, &change.new) {
        (_, _, Some(size)) if change.is_size() => {
            may_be_bound(stored) && refused_shrink(stored, &Size::new(size), cx).is_none()
        }
        ("volumeName", None, _) => true,
        ("storageClassName", None, _) => {
            moves_annotation || (annotated.is_none() && cx.version.assigns_default_later())
        }
        (BETA_CLASS_ANNOTATION, _, None) => moves_annotation,
        // Where the feature is off, the field is dropped.
        ("volumeAttributesClassName", None, _) if cx.version < ATTRIBUTES_CLASS_SINCE => true,
        ("volumeAttributesClassName", _, Some(_)) => may_be_bound(stored),
        ("volumeAttributesClassName", _, None) => {
            let is_in_effect = update.stored_json["status"]["currentVolumeAttributesClassName"].is_string();
            may_be_bound(stored) && cx.version >= ATTRIBUTES_CLASS_SINCE && !is_in_effect
        }
        _ => false,
    }
}

fn fix(change: &Difference, stored: &Claim, cx: &Context<'_>) -> String {
    match (change.key(), &change.old, &change.new) {
        (key, ..) if (change.is_size() || key == "volumeAttributesClassName") && !may_be_bound(stored) => {
            format!("Only a bound PVC accepts this change, so wait until it is bound. {NEW_CLAIM}")
        }
        (_, _, Some(size)) if change.is_size() => refused_shrink(stored, &Size::new(size), cx).unwrap_or_default(),
        (key @ ("volumeName" | "storageClassName"), Some(old), None) => format!(
            "Write {key}: {} in the manifest. A null value, a replace or Helm's --force removes the value, even if \
            Kubernetes filled it in.",
            text::yaml(old)
        ),
        ("volumeAttributesClassName", ..) => "Keep the VolumeAttributesClass, or name another one.".into(),
        _ => format!("Keep the stored value. {NEW_CLAIM}"),
    }
}
