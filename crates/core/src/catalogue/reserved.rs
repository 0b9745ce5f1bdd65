//! The `csi.storage.k8s.io/*` keys, which the external-provisioner sidecar (v6.2) reads for every CSI driver.

use crate::model::Class;
use crate::model::text;

pub const PREFIX: &str = "csi.storage.k8s.io/";
pub const FSTYPE: &str = "csi.storage.k8s.io/fstype";

/// The calls that may have a Secret of their own.
pub const CALLS: [&str; 7] = [
    "provisioner",
    "controller-publish",
    "node-stage",
    "node-publish",
    "controller-expand",
    "node-expand",
    "controller-modify",
];

/// The keys for a Secret's name and namespace.
#[derive(Clone, Copy)]
pub struct SecretPair {
    /// `None` for the pair that serves every call without its own.
    pub call: Option<&'static str>,
    pub name: SecretKey,
    pub namespace: SecretKey,
}

#[derive(Clone, Copy)]
pub struct SecretKey {
    pub key: &'static str,
    pub deprecated: Option<&'static str>,
}

macro_rules! pair {
    ($call:expr, $stem:literal $(, $old:literal)?) => {
        SecretPair { call: $call, name: pair!(@ $stem, "name", "Name" $(, $old)?), namespace: pair!(@ $stem, "namespace", "Namespace" $(, $old)?) }
    };
    (@ $stem:literal, $half:literal, $old_half:literal) => {
        SecretKey { key: concat!("csi.storage.k8s.io/", $stem, "secret-", $half), deprecated: None }
    };
    (@ $stem:literal, $half:literal, $old_half:literal, $old:literal) => {
        SecretKey { deprecated: Some(concat!("csi", $old, "Secret", $old_half)), ..pair!(@ $stem, $half, $old_half) }
    };
}

pub const PAIRS: [SecretPair; 8] = [
    pair!(Some(CALLS[0]), "provisioner-", "Provisioner"),
    pair!(Some(CALLS[1]), "controller-publish-", "ControllerPublish"),
    pair!(Some(CALLS[2]), "node-stage-", "NodeStage"),
    pair!(Some(CALLS[3]), "node-publish-", "NodePublish"),
    pair!(Some(CALLS[4]), "controller-expand-"),
    pair!(Some(CALLS[5]), "node-expand-"),
    pair!(Some(CALLS[6]), "controller-modify-"),
    pair!(None, ""),
];

impl SecretKey {
    /// The key as the class spells it, and its value.
    pub fn read(self, class: &Class) -> Option<(&'static str, &str)> {
        [Some(self.key), self.deprecated].into_iter().flatten().find_map(|key| Some((key, class.parameter(key)?)))
    }
}

impl SecretPair {
    /// The fallback pair is read only if some call has no pair of its own.
    pub fn is_read(self, class: &Class) -> bool {
        self.call.is_some() || PAIRS.iter().any(|pair| pair.call.is_some() && pair.name.read(class).is_none())
    }
}

fn halves() -> impl Iterator<Item = SecretKey> {
    PAIRS.into_iter().flat_map(|pair| [pair.name, pair.namespace])
}

pub fn keys() -> impl Iterator<Item = &'static str> {
    halves().map(|half| half.key).chain([FSTYPE])
}

/// The current spelling of a deprecated key, which the sidecar honours and also passes on to the driver.
pub fn replacement_for(key: &str) -> Option<&'static str> {
    let secret = || halves().find(|half| half.deprecated == Some(key)).map(|half| half.key);
    key.eq_ignore_ascii_case("fstype").then_some(FSTYPE).or_else(secret)
}

/// The reserved key that `key` misspells, in its prefix or its suffix.
pub fn misspelt(key: &str) -> Option<&'static str> {
    if keys().any(|known| known == key) {
        return None;
    }
    match key.strip_prefix(PREFIX) {
        // The shared prefix must not count as likeness.
        Some(suffix) => {
            let nearest = text::near_miss(suffix, keys().filter_map(|known| known.strip_prefix(PREFIX)))?;
            keys().find(|known| known.strip_prefix(PREFIX) == Some(nearest))
        }
        None if key.len() > PREFIX.len() => text::near_miss(key, keys()).or_else(|| {
            let (prefix, suffix) = key.split_once('/')?;
            let ours = ["storage.k8s.io", "csi.k8s.io", "csi.storage.kubernetes.io"].contains(&prefix);
            keys().find(|known| ours && known.strip_prefix(PREFIX) == Some(suffix))
        }),
        None => None,
    }
}

/// Every parameter that sets the filesystem type.
pub fn fstypes(class: &Class) -> impl Iterator<Item = (&str, &str)> {
    let parameters = class.parameters.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    parameters.filter(|(key, _)| *key == FSTYPE || key.eq_ignore_ascii_case("fstype"))
}

/// The Secret that a call gets, from its own pair or the fallback.
pub fn secret_name_for<'a>(class: &'a Class, call: &str) -> Option<&'a str> {
    let mut pairs = PAIRS.iter().filter(|pair| pair.call.is_none_or(|own| own == call));
    pairs.find_map(|pair| pair.name.read(class)).map(|(_, name)| name)
}
