//! What kustomize printed in earlier runs, so that an edit to one file rebuilds only the folders that use it.
//!
//! kustomize sees nothing but the staged folder, so that folder and the program decide its output.

use std::ffi::OsStr;
use std::fs;

use crate::check::build::external::{DiskCache, digest, sha256_hex};
use crate::prelude::*;

const MAX_BYTES: u64 = 128 << 20;
/// Part of each entry's name. Another release may have another format, or other limits on what it builds.
const FORMAT: &str = concat!("1 ", env!("CARGO_PKG_VERSION"));
const SECRET_FIELDS: [&str; 2] = ["data", "stringData"];
/// How SOPS starts each value that it has encrypted.
const ENCRYPTED: &str = "ENC[AES256_GCM,";

pub struct BuildCache(DiskCache);

/// A file with a checksum on its first line, and then the output.
pub struct Entry<'c> {
    cache: &'c DiskCache,
    name: String,
}

impl BuildCache {
    pub fn open() -> Option<Self> {
        Some(DiskCache::new("builds", MAX_BYTES)).filter(DiskCache::is_private).map(Self)
    }

    /// `program` identifies the build of kustomize.
    pub fn entry(&self, program: &str, staged: &Path) -> anyhow::Result<Entry<'_>> {
        Ok(Entry { cache: &self.0, name: sha256_hex(&digest(staged, [FORMAT, program].map(OsStr::new))?) })
    }
}

impl Entry<'_> {
    /// A damaged file counts as missing.
    pub fn read(&self) -> Option<String> {
        let text = fs::read_to_string(self.cache.find(&self.name)?).ok()?;
        let (checksum, output) = text.split_once('\n')?;
        (checksum == self.checksum(output) && self.cache.is_private()).then(|| output.to_owned())
    }

    pub fn write(&self, output: &str) {
        if self.cache.has_room() && !may_have_secret_values(output) {
            self.cache.count(output.len() as u64);
            // If the cache cannot be written, the next run only takes longer.
            let _ = self.cache.keep(&self.name, format!("{}\n{output}", self.checksum(output)).as_bytes());
        }
    }

    fn checksum(&self, output: &str) -> String {
        sha256_hex([&self.name, output].concat().as_bytes())
    }
}

fn may_have_secret_values(output: &str) -> bool {
    let mut found = false;
    yaml::documents(output, |document| found |= has_secret_values(document.node)).is_err() || found
}

/// A Secret can also sit inside another object, as a map or as text: in a chart's values, a patch or an annotation.
fn has_secret_values(node: &Node<'_>) -> bool {
    let is_readable = |value: &Node<'_>| !value.written().is_some_and(|text| text.starts_with(ENCRYPTED));
    let has_values = |field: &str| {
        let values = node.get(&[field]).filter(|values| !values.is_null());
        values.is_some_and(|values| !values.is_map() || values.entries().iter().any(|it| is_readable(&it.node)))
    };
    let is_manifest =
        |text: &str| text.contains("stringData") || ["kind", "Secret", "data"].iter().all(|word| text.contains(word));
    let patches_secret = node.text_at(&["target", "kind"]) == "Secret";
    let mut children = node.entries().iter().map(|entry| &entry.node).chain(node.items());
    (node.text_at(&["kind"]) == "Secret" && SECRET_FIELDS.into_iter().any(has_values))
        || has_values("stringData")
        || patches_secret
        || node.written().is_some_and(is_manifest)
        || children.any(has_secret_values)
}
