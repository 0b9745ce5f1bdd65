//! Compares fields as the API server does. Defaults are filled in, sizes are compared by value, and most empty fields
//! count as missing.

use std::fmt;

use crate::model::last_applied;
use crate::rules::prelude::*;

/// The fields of a PVC's spec, in a PVC or a template.
pub const CLAIM_FIELDS: [&[&str]; 10] = [
    &["accessModes"],
    &["storageClassName"],
    &["volumeMode"],
    &["volumeName"],
    &["selector"],
    &["dataSource"],
    &["dataSourceRef"],
    &["volumeAttributesClassName"],
    &["resources", "requests"],
    &["resources", "limits"],
];

/// The parent's key, the field's key, and its default.
const DEFAULTS: [(&str, &str, &str); 11] = [
    ("", "reclaimPolicy", "Delete"),
    ("", "volumeBindingMode", "Immediate"),
    ("spec", "volumeMode", "Filesystem"),
    ("spec", "podManagementPolicy", "OrderedReady"),
    ("iscsi", "iscsiInterface", "default"),
    ("rbd", "pool", "rbd"),
    ("rbd", "user", "admin"),
    ("rbd", "keyring", "/etc/ceph/keyring"),
    ("azureDisk", "cachingMode", "ReadWrite"),
    ("azureDisk", "fsType", "ext4"),
    ("azureDisk", "kind", "Shared"),
];

pub struct Difference {
    pub path: FieldPath,
    /// As text. `None`: the field is not set.
    pub old: Option<String>,
    pub new: Option<String>,
}

pub fn path_of(keys: &[&'static str]) -> FieldPath {
    FieldPath(keys.iter().copied().map(Step::from).collect())
}

/// How the update changes this field and those below it.
pub fn in_field(update: &Update<'_>, field: FieldPath, cx: &Context<'_>) -> Vec<Difference> {
    between(field.find_in(update.stored_json), field.find_in(update.new_json), field, cx)
}

/// Whether the update gives the field the value of the last accepted apply. If Kubernetes refuses that value now,
/// the object was changed in the cluster since, and the manifest is outdated.
pub fn repeats_last_apply(update: &Update<'_>, field: &FieldPath, cx: &Context<'_>) -> bool {
    let Some(manifest) = last_applied(update.stored_json) else { return false };
    let applied = field.find_in(&manifest).filter(|value| !value.is_null());
    applied.is_some() && between(applied, field.find_in(update.new_json), field.clone(), cx).is_empty()
}

pub fn between(old: Option<&Value>, new: Option<&Value>, mut at: FieldPath, cx: &Context<'_>) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null), &mut at, cx, &mut found);
    found
}

fn compare(old: &Value, new: &Value, at: &mut FieldPath, cx: &Context<'_>, found: &mut Vec<Difference>) {
    let (both, known) = ([old, new], found.len());
    let mut descend = |step: Step, old, new| {
        at.0.push(step);
        compare(old, new, at, cx, found);
        at.0.pop();
    };
    if cx.any_unknown(both.iter().filter_map(|value| value.as_str())) {
        return;
    }
    if both.iter().any(|value| value.is_object()) {
        let keys: BTreeSet<_> = both.iter().filter_map(|value| value.as_object()).flat_map(|map| map.keys()).collect();
        // Server-side apply stores a null among strings as an empty string.
        let is_stored_null = |key: &String| {
            [(old, new), (new, old)].iter().any(|(one, other)| one[key] == "" && other.get(key) == Some(&Value::Null))
        };
        keys.into_iter().filter(|key| !is_stored_null(key)).for_each(|key| descend(key.into(), &old[key], &new[key]));
        if found.len() == known && both.iter().any(|value| value.is_null()) && keeps_empty(at) {
            let [old, new] = both.map(|value| (!value.is_null()).then(|| "{}".into()));
            found.push(Difference { path: at.clone(), old, new });
        }
        return;
    }
    if both.iter().any(|value| value[0].is_object()) {
        let length = both.iter().filter_map(|value| value.as_array()).map(Vec::len).max().unwrap_or_default();
        return (0..length).for_each(|index| descend(index.into(), &old[index], &new[index]));
    }
    let (parent, key) = last_keys(at);
    let is_empty_for_absent = (old.is_null() || new.is_null()) && keeps_empty(at);
    let [old, new] =
        both.map(
            |value| {
                if is_empty_for_absent && *value == "" { Some(String::new()) } else { effective(value, parent, key) }
            },
        );
    let is_same_size =
        |(old, new): (&String, &String)| Size::new(old).compare(&Size::new(new)).is_none_or(|o| o.is_eq());
    let is_same = old == new
        || cx.any_unknown(old.as_deref().into_iter().chain(new.as_deref()))
        || (["requests", "limits"].contains(&parent) && old.as_ref().zip(new.as_ref()).is_some_and(is_same_size));
    if !is_same {
        found.push(Difference { path: at.clone(), old, new });
    }
}

/// Whether the API server distinguishes an empty value from a missing one here. It does in a map of strings and in an
/// optional field.
fn keeps_empty(path: &FieldPath) -> bool {
    match last_keys(path) {
        // Of an object's own annotations, it compares only the value.
        ("labels" | "annotations", _) => !path.starts_with("metadata"),
        ("parameters" | "matchLabels" | "volumeAttributes" | "options", _) | ("local", "fsType") => true,
        (_, "selector" | "apiGroup" | "volumeAttributesClassName") => true,
        (_, key) => key == "secretRef" || key.ends_with("SecretRef"),
    }
}

fn last_keys(path: &FieldPath) -> (&str, &str) {
    let mut keys = path.keys().rev();
    let key = keys.next().unwrap_or_default();
    (keys.next().unwrap_or_default(), key)
}

fn effective(value: &Value, parent: &str, key: &str) -> Option<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let written = match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::Number(_) if *value == 0 && key != "storage" => String::new(),
        // These fields do not get their default when they are empty.
        Value::String(text) if ["storageClassName", "reclaimPolicy"].contains(&key) => return Some(text.clone()),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        other => text(other),
    };
    let default = || DEFAULTS.iter().find(|row| (row.0, row.1) == (parent, key)).map(|row| row.2.to_owned());
    Some(written).filter(|written| !written.is_empty()).or_else(default)
}

impl Difference {
    pub fn key(&self) -> &str {
        last_keys(&self.path).1
    }

    pub fn is_size(&self) -> bool {
        last_keys(&self.path) == ("requests", "storage")
    }
}

/// Values are shown only for Kubernetes' own settings: a parameter, an attribute or an annotation can contain a secret.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parent, key) = last_keys(&self.path);
        let is_shown = ["", "spec", "requests", "limits"].contains(&parent);
        let name = if is_shown { key.to_owned() } else { self.path.to_string() };
        let name = if self.is_size() { "the size".into() } else { text::printable(&name) };
        match (self.old.as_deref().map(text::quoted), self.new.as_deref().map(text::quoted)) {
            (Some(old), Some(new)) if is_shown => write!(f, "changes {name} from {old} to {new}"),
            (Some(_), Some(_)) => write!(f, "changes {name}"),
            (None, Some(new)) if is_shown => write!(f, "sets {name} to {new}"),
            (None, _) => write!(f, "adds {name}"),
            (_, None) => write!(f, "removes {name}"),
        }
    }
}

/// The field of the first difference, and a sentence about all differences.
pub fn refusal(differences: &[Difference], kind: Kind) -> Option<(FieldPath, String)> {
    let (first, rest) = differences.split_first()?;
    let more =
        if rest.is_empty() { String::new() } else { format!(" and {}", text::counted(rest.len(), "more field")) };
    Some((first.path.clone(), format!("The update {first}{more}, which Kubernetes refuses for a stored {kind}.")))
}
