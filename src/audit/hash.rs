//! The hash in the names of Events and the ids of results. Alerts use those names and ids as keys, so the hash must
//! never change.

use std::fmt;

use ring::digest::{Context, SHA256};

/// The first eight bytes of a SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hash(u64);

impl Hash {
    /// Each part is followed by a zero byte.
    pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut context = Context::new(&SHA256);
        for part in parts {
            context.update(part.as_ref());
            context.update(&[0]);
        }
        Self(context.finish().as_ref().first_chunk().copied().map_or(0, u64::from_be_bytes))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
