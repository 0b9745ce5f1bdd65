//! The patch for `storage-gate.dev/inject-class`.

use json_patch::PatchOperation;
use serde_json::{Value, json};

use super::decision::add;
use crate::model::Release;
use crate::rules::Context;
use crate::rules::release::class_not_injected::open_paths;

/// A new release gets the current default class. An update gets the old object's, so a changed default never alters a
/// running release and repeated applies show no drift.
pub(super) fn operations(release: &Release, old: Option<&Release>, cx: &Context<'_>) -> Vec<PatchOperation> {
    let (paths, mut operations) = (open_paths(release), Vec::new());
    let mut filled = Vec::<Vec<&str>>::new();
    for path in &paths {
        let keys: Vec<_> = path.keys().collect();
        let class = match old {
            Some(old) => value_at(&old.spec.values, &keys).and_then(Value::as_str).map(str::to_owned),
            None => cx.class_for_classless(release.target_namespace()).present(),
        };
        let collides = filled.iter().any(|other| other.starts_with(&keys) || keys.starts_with(other));
        let Some(class) = class.filter(|_| !collides) else { continue };

        // JSON Patch adds only under a parent that exists, so the missing maps go in with the value.
        let exists = |depth: &usize| {
            let parent = &keys[..*depth];
            value_at(&release.spec.values, parent).is_some_and(Value::is_object)
                || filled.iter().any(|other| other.starts_with(parent))
        };
        let (present, missing) = keys.split_at((0..keys.len()).take_while(exists).count());
        let value = missing.iter().rev().fold(Value::from(class), |inner, key| json!({ *key: inner }));
        operations.push(add(["spec", "values"].into_iter().chain(present.iter().copied()), value));
        filled.push(keys);
    }
    operations
}

fn value_at<'a>(values: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(values, |at, key| at.get(key))
}
