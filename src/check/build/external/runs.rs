//! The runs of Helm and kustomize that the two sides of a change share.

use std::ffi::OsStr;

use ring::digest::{Context, SHA256};
use walkdir::WalkDir;

use super::{Ended, Program};
use crate::check::build::memo::Memo;
use crate::prelude::*;

pub type Digest = Vec<u8>;

/// Keyed by everything that a run reads. The default value shares no runs.
#[derive(Clone, Default)]
pub struct Runs(Option<Arc<Memo<Digest, Result<Ended, String>>>>);

impl Runs {
    pub fn shared() -> Self {
        Self(Some(Arc::default()))
    }

    /// For a program that reads nothing but its input and what is staged in `folder`.
    pub fn run(
        &self,
        program: &Program,
        args: &[impl AsRef<OsStr>],
        input: &str,
        folder: &Path,
    ) -> anyhow::Result<Ended> {
        let Some(memo) = &self.0 else { return program.run(args, input) };
        let words = args.iter().map(|it| Path::new(it).strip_prefix(folder).unwrap_or(Path::new(it)).as_os_str());
        let key = digest(folder, words.chain([OsStr::new(input)]))?;
        memo.get(key, || program.run(args, input).map_err(|error| format!("{error:#}"))).map_err(anyhow::Error::msg)
    }
}

/// A hash of the words, and of the names and contents of the files that we have staged in the folder.
pub fn digest<'w>(folder: &Path, words: impl IntoIterator<Item = &'w OsStr>) -> anyhow::Result<Digest> {
    let mut context = Context::new(&SHA256);
    let mut add = |bytes: &[u8]| [&bytes.len().to_le_bytes(), bytes].into_iter().for_each(|part| context.update(part));
    words.into_iter().for_each(|word| add(word.as_encoded_bytes()));
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            add(entry.path().strip_prefix(folder)?.as_os_str().as_encoded_bytes());
            add(&std::fs::read(entry.path())?);
        }
    }
    Ok(context.finish().as_ref().to_vec())
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    ring::digest::digest(&SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
