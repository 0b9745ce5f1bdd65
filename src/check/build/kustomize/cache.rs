//! What kustomize printed in earlier runs, so that an edit to one file rebuilds only the folders that use it.
//!
//! kustomize sees nothing but the staged folder, so that folder and the program decide its output.
//!
//! Helm values and ConfigMaps can contain passwords too. So each entry is encrypted with the digest of its input, and
//! only someone who has that input can read it.

use std::ffi::OsStr;
use std::fs;

use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SystemRandom, generate};

use crate::check::build::external::{DiskCache, digest, sha256_hex};
use crate::prelude::*;

const MAX_BYTES: u64 = 128 << 20;
/// Part of each entry's name. Another release may have another format, or other limits on what it builds.
const FORMAT: &str = concat!("1 ", env!("CARGO_PKG_VERSION"));
const SECRET_FIELDS: [&str; 2] = ["data", "stringData"];
/// How SOPS starts each value that it has encrypted.
const ENCRYPTED: &str = "ENC[AES256_GCM,";

pub struct BuildCache(DiskCache);

/// A file with a random nonce, and then the encrypted output.
pub struct Entry<'c> {
    cache: &'c DiskCache,
    name: String,
    key: LessSafeKey,
}

impl BuildCache {
    pub fn open() -> Option<Self> {
        Some(DiskCache::new("builds", MAX_BYTES)).filter(DiskCache::is_private).map(Self)
    }

    /// `program` identifies the build of kustomize.
    pub fn entry(&self, program: &str, staged: &Path) -> anyhow::Result<Entry<'_>> {
        let input = digest(staged, [FORMAT, program].map(OsStr::new))?;
        let key = UnboundKey::new(&AES_256_GCM, &input).ok().context("the digest is not as long as a key")?;
        Ok(Entry { cache: &self.0, name: sha256_hex(&input), key: LessSafeKey::new(key) })
    }
}

impl Entry<'_> {
    /// A damaged file counts as missing.
    pub fn read(&self) -> Option<String> {
        let mut bytes = fs::read(self.cache.find(&self.name)?).ok().filter(|_| self.cache.is_private())?;
        let (nonce, sealed) = bytes.split_first_chunk_mut()?;
        let output = self.key.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), sealed).ok()?;
        String::from_utf8(output.to_vec()).ok()
    }

    pub fn write(&self, output: &str) {
        if self.cache.has_room()
            && !may_have_secret_values(output)
            && let Some(bytes) = self.seal(output)
        {
            self.cache.count(bytes.len() as u64);
            // If the cache cannot be written, the next run only takes longer.
            let _ = self.cache.keep(&self.name, bytes.as_slice());
        }
    }

    fn seal(&self, output: &str) -> Option<Vec<u8>> {
        let nonce: [u8; NONCE_LEN] = generate(&SystemRandom::new()).ok()?.expose();
        let mut sealed = output.as_bytes().to_vec();
        self.key.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut sealed).ok()?;
        Some([&nonce[..], &sealed].concat())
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
