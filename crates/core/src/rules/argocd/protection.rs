//! The settings that stop Argo CD from deleting an object, and the settings that only seem to.

use crate::rules::prelude::*;

const COMPARE_OPTIONS: &str = "argocd.argoproj.io/compare-options";
const OPTIONS: [&str; 4] = ["Prune=false", "Prune=confirm", "Delete=false", "Delete=confirm"];

/// Whether a sync keeps the object, or asks before it prunes the object.
pub fn survives_pruning(meta: &Meta, application: Option<&Application>) -> bool {
    is_held_back("Prune", meta, application)
}

/// Whether deleting the Application keeps the object, or asks first.
pub fn survives_deletion(meta: &Meta, application: Option<&Application>) -> bool {
    let policies = meta.annotation(HELM_POLICY).unwrap_or_default();
    is_held_back("Delete", meta, application) || policies.split(',').any(|policy| policy.trim() == "keep")
}

fn is_held_back(key: &str, meta: &Meta, application: Option<&Application>) -> bool {
    matches!(meta.sync_option(key).or_else(|| application?.sync_option(key)), Some("false" | "confirm"))
}

/// A label or annotation with options that Argo CD ignores, because they are misplaced or misspelt.
pub struct IgnoredOptions<'a> {
    /// `labels` or `annotations`.
    pub map: &'static str,
    pub key: &'a str,
    pub meant: Vec<&'static str>,
}

pub fn ignored_options(meta: &Meta) -> impl Iterator<Item = IgnoredOptions<'_>> {
    let maps = [("annotations", &meta.annotations), ("labels", &meta.labels)];
    let entries = maps.into_iter().flat_map(|(map, entries)| entries.iter().map(move |entry| (map, entry)));
    entries.filter(|(_, (key, _))| is_meant_for_options(key)).filter_map(|(map, (key, value))| {
        let is_in_effect = |option: &str| option.split_once('=').is_some_and(|(key, _)| is_held_back(key, meta, None));
        let meant: Vec<_> = OPTIONS.into_iter().filter(|it| resembles(value, it) && !is_in_effect(it)).collect();
        (!meant.is_empty()).then(|| IgnoredOptions { map, key, meant })
    })
}

fn is_meant_for_options(key: &str) -> bool {
    key == COMPARE_OPTIONS
        || (key.contains("argo") && text::folded(key).trim_end_matches('s').ends_with("syncoption"))
        || text::near_miss(key, [ARGO_SYNC_OPTIONS]).is_some()
}

/// Whether the text has the option in any case, with any punctuation, or with a typo.
fn resembles(options: &str, option: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphabetic(), "").to_ascii_lowercase();
    letters(options).contains(&letters(option))
        || options.split(',').any(|own| text::near_miss(own, [option]).is_some())
}
