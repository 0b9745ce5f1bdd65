//! The values of a HelmRelease that end up in a PVC or a claim template, judging by their keys.

use std::fmt;

use super::helm_values::{each_section, text_at};
use super::storage_values::{is_persistence, may_make_claim};
use crate::rules::prelude::*;

/// More than any chart has. Each setting is compared with each disk.
pub const MAX_SETTINGS: usize = 64;

/// Parts of a folded key that say that it is about storage, but not which component it belongs to.
const STORAGE_WORDS: [&str; 5] = ["persist", "storage", "volume", "pvc", "disk"];
const STRUCTURE: [&str; 6] = ["spec", "values", "resources", "requests", "global", "primary"];

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Size,
    Class,
    AccessMode,
}

#[derive(PartialEq)]
pub struct Setting<'v> {
    pub path: FieldPath,
    pub value: &'v str,
    /// Whether the setting is in a section such as `persistence`, and so is certainly for one of the chart's own PVCs.
    pub is_usual: bool,
}

impl Field {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Size => &["size", "storage", "storageSize", "requestedSize", "volumeSize", "diskSize"],
            Self::Class => &["storageClass", "storageClassName"],
            Self::AccessMode => &["accessMode", "accessModes"],
        }
    }

    pub fn of(self, claim: &Claim) -> Option<String> {
        match self {
            Self::Size => Some(claim.size().text().to_owned()),
            Self::Class => claim.class_name().map(str::to_owned),
            Self::AccessMode => Some(claim.spec.access_modes.join(", ")),
        }
    }

    /// Whether the PVC matches this value.
    pub fn agrees(self, claim: &Claim, value: &str) -> bool {
        match self {
            Self::Size => claim.size().bytes() == Size::new(value).bytes(),
            Self::Class if value == "-" => claim.class_name() == Some(""),
            _ => self.of(claim).as_deref() == Some(value),
        }
    }

    pub fn settings(self, release: &Release) -> Vec<Setting<'_>> {
        let mut settings = Vec::new();
        each_section(&release.spec.values, &mut |place, section| {
            for key in self.keys() {
                let only_item = || section.get(*key)?.as_array().filter(|items| items.len() == 1)?[0].as_str();
                let Some(value) = text_at(section, key).or_else(only_item) else { continue };
                let is_valid = match self {
                    Self::Size => Size::new(value).bytes().is_some(),
                    Self::Class => value == "-" || is_dns_subdomain(value),
                    Self::AccessMode => value.starts_with("Read"),
                };
                if is_valid && place.keys().chain([*key]).any(is_about_storage) && may_make_claim(place, section) {
                    let is_template = place.keys().any(|key| key.starts_with("volumeClaimTemplate"));
                    let is_usual = is_persistence(place) || is_template || place.name() == "global";
                    settings.push(Setting { path: place.field(key), value, is_usual });
                }
            }
        });
        settings
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "size",
            Self::Class => "class",
            Self::AccessMode => "access mode",
        })
    }
}

fn is_about_storage(key: &str) -> bool {
    let key = text::folded(key);
    STORAGE_WORDS.iter().any(|word| key.contains(word))
}

/// The folded keys above a setting that name its component, such as `redis`.
pub fn owner_words(path: &FieldPath) -> Vec<String> {
    let above = path.keys().rev().skip(1);
    above.filter(|key| !STRUCTURE.contains(key) && !is_about_storage(key)).map(text::folded).collect()
}

/// The section that contains the setting at `path`.
pub fn section_in<'v>(release: &'v Release, path: &FieldPath) -> Option<&'v Value> {
    FieldPath(path.0.get(2..path.0.len().checked_sub(1)?)?.to_vec()).find_in(&release.spec.values)
}

/// The stored release that is being updated.
pub fn before<'a>(cx: &Context<'a>) -> Option<&'a Release> {
    cx.before?.as_a()
}

/// Whether any of the values has this text in it.
pub fn has_text(values: &Value, wanted: &str) -> bool {
    !wanted.is_empty() && json::descendants(values).any(|(_, it)| it.as_str().is_some_and(|it| it.contains(wanted)))
}
