//! What a release's values say about the PVCs that its chart creates and uses.

use super::helm_values::{each_section, text_at};
use super::storage_values::may_make_claim;
use crate::rules::prelude::*;

/// Only this many words of a name are searched.
const MAX_WORDS: usize = 10;

#[derive(Default)]
pub struct ChartClaims<'r> {
    /// The PVCs named under `existingClaim` and similar keys.
    pub existing: Vec<(FieldPath, &'r str)>,
    /// The PVCs that the chart creates under a name that the values give.
    pub spelt_out: HashSet<&'r str>,
    /// Whether the chart may create other PVCs.
    pub makes_claims: bool,
}

impl<'r> ChartClaims<'r> {
    pub fn of(values: &'r Value) -> Self {
        let mut claims = Self { makes_claims: !CONVENTIONS.generic_chart.takes(values), ..Self::default() };
        each_section(values, &mut |place, section| {
            for key in section.keys().filter(|key| names_claim(key)) {
                let name = text_at(section, key).filter(|name| is_dns_subdomain(name));
                claims.existing.extend(name.map(|name| (place.field(key), name)));
            }
            claims.makes_claims |= section.contains_key("size") && may_make_claim(place, section);
            claims.spelt_out.extend(text_at(section, "forceRename"));
            if text_at(section, "kind") == Some(Kind::PersistentVolumeClaim.name()) {
                claims.spelt_out.extend(section.get("metadata").and_then(|metadata| metadata["name"].as_str()));
            }
        });
        claims
    }
}

fn names_claim(key: &str) -> bool {
    let key = text::folded(key);
    let rest = key.strip_prefix("existing").map(|rest| rest.strip_suffix("name").unwrap_or(rest));
    matches!(rest, Some("claim" | "pvc" | "volumeclaim" | "persistentvolumeclaim"))
}

/// Each sequence of adjacent words in the name.
pub fn runs_of(claim: &str) -> Vec<String> {
    let words: Vec<_> = claim.split('-').take(MAX_WORDS).collect();
    (1..=words.len()).flat_map(|length| words.windows(length)).map(|run| run.join("-")).collect()
}

pub fn is_named_after(claim: &str, install: &Install<'_>) -> bool {
    let full_name = install.values.merged["fullnameOverride"].as_str().unwrap_or_default();
    let own = [install.owner.name.as_str(), &install.name, full_name];
    runs_of(claim).iter().any(|run| own.contains(&run.as_str()))
}
