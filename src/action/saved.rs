//! The rest of an action, saved just before it deletes an object, so that a later run can finish it.

use std::fs::{self, DirBuilder};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;

use serde::{Deserialize, Serialize};

use super::plan::Step;
use crate::prelude::*;

const VERSION: u32 = 1;
const EXTENSION: &str = "json";

/// A stored format. Later versions keep these three fields.
#[derive(Serialize, Deserialize)]
struct Record<Steps> {
    version: u32,
    /// The API server's address.
    server: String,
    subject: ObjectRef,
    steps: Steps,
}

pub(super) struct Saved {
    pub path: PathBuf,
    pub subject: ObjectRef,
    pub steps: Vec<Step>,
}

pub(super) fn folder() -> anyhow::Result<PathBuf> {
    let set = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let state = set.or_else(|| Some(std::env::home_dir()?.join(".local/state")));
    Ok(state.context("there is no folder to save an action in. Set XDG_STATE_HOME")?.join("storage-gate/actions"))
}

/// Only the user can read the file, as an object can contain credentials.
pub(super) fn save(folder: &Path, server: &str, subject: &ObjectRef, steps: &[Step]) -> anyhow::Result<PathBuf> {
    let write = || {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut file = tempfile::Builder::new().prefix(&format!("{}-", subject.kind.word())).tempfile_in(folder)?;
        let record = Record { version: VERSION, server: server.to_owned(), subject: subject.clone(), steps };
        file.write_all(&serde_json::to_vec_pretty(&record)?)?;
        file.as_file().sync_all()?;
        let path = file.path().with_extension(EXTENSION);
        file.persist(&path)?;
        anyhow::Ok(path)
    };
    write().with_context(|| format!("cannot save the action in {}", folder.display()))
}

pub(super) fn load(folder: &Path, server: &str, wanted: impl Fn(&ObjectRef) -> bool) -> anyhow::Result<Vec<Saved>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != EXTENSION) {
            continue;
        }
        let text = match fs::read(&path) {
            // Another run has finished it.
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        // serde's own message could quote a value.
        let unreadable = || format!("{} is damaged, or was saved by a newer storage-gate", path.display());
        let record: Record<serde_json::Value> = serde_json::from_slice(&text).ok().with_context(unreadable)?;
        if record.server == server && wanted(&record.subject) {
            let steps = serde_json::from_value(record.steps).ok().filter(|_| record.version == VERSION);
            found.push(Saved { steps: steps.with_context(unreadable)?, subject: record.subject, path });
        }
    }
    found.sort_by(|a, b| a.subject.cmp(&b.subject));
    Ok(found)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    const SERVER: &str = "https://api.cluster.invalid:6443/";
    const FORMAT_1: &str = include_str!("../../tests/fixtures/stored/action-1.json");

    fn folder_with(text: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("saved.json"), text).unwrap();
        folder
    }

    #[test]
    fn format_1_opens_whole_and_only_for_its_own_cluster() {
        let folder = folder_with(FORMAT_1);
        assert!(load(folder.path(), "https://other.invalid/", |_| true).unwrap().is_empty());
        let [saved] = &load(folder.path(), SERVER, |_| true).unwrap()[..] else { panic!("not one action") };
        let again = save(folder.path(), SERVER, &saved.subject, &saved.steps).unwrap();
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(json(&fs::read_to_string(&again).unwrap()), json(FORMAT_1));
        assert_eq!(fs::metadata(again).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_newer_format_is_refused_and_not_skipped() {
        let folder = folder_with(&FORMAT_1.replacen("\"version\": 1", "\"version\": 2", 1));
        let error = load(folder.path(), SERVER, |_| true).err().unwrap().to_string();
        assert!(error.ends_with("saved.json is damaged, or was saved by a newer storage-gate"), "{error}");
    }
}
