//! Public manifests that are presumed to work. `STORAGE_GATE_CORPUS` names a folder with `storageclasses/DRIVER/`,
//! `helmreleases/` and `rendered/`. Run with `--ignored --nocapture` to read the warnings.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::{Checked, gate};

const FOLDERS: [&str; 3] = ["storageclasses", "helmreleases", "rendered"];

fn corpus() -> PathBuf {
    env::var_os("STORAGE_GATE_CORPUS").expect("set STORAGE_GATE_CORPUS to the corpus's folder").into()
}

fn entries(folder: &Path, walk: impl Fn(WalkDir) -> WalkDir) -> Vec<PathBuf> {
    walk(WalkDir::new(folder)).into_iter().map(|entry| entry.unwrap().into_path()).collect()
}

fn files() -> Vec<PathBuf> {
    let all = FOLDERS.iter().flat_map(|folder| entries(&corpus().join(folder), |walk| walk));
    all.filter(|path| path.is_file()).collect()
}

/// Checks each input separately. Nothing may be denied, and at most one file in twenty may get a warning.
fn passes(inputs: &[PathBuf]) {
    let (mut warned, mut objects) = (BTreeSet::new(), false);
    for input in inputs {
        let checked = Checked::of(gate().arg("check").arg(input), "");
        let is_empty = checked.output.stderr.contains("there is no Kubernetes object to check");
        assert!(checked.output.success() || is_empty, "{checked:#?}");
        objects |= !is_empty;
        for finding in checked.findings {
            println!("{}:{} [{}] {}", finding.file, finding.line, finding.rule, finding.message);
            warned.insert(finding.file);
        }
    }
    let files = files().len();
    println!("warnings on {} of {files} files", warned.len());
    assert!(objects && warned.len() * 20 <= files, "{warned:#?}");
}

#[test]
#[ignore = "needs STORAGE_GATE_CORPUS"]
fn corpus_passes_file_by_file() {
    passes(&files());
}

#[test]
#[ignore = "needs STORAGE_GATE_CORPUS"]
fn corpus_passes_example_by_example() {
    passes(&entries(&corpus().join("storageclasses"), |walk| walk.min_depth(2).max_depth(2)));
}

#[test]
#[ignore = "needs STORAGE_GATE_CORPUS"]
fn corpus_passes_as_whole_folders() {
    passes(&FOLDERS.map(|folder| corpus().join(folder)));
    passes(&entries(&corpus().join("storageclasses"), |walk| walk.min_depth(1).max_depth(1)));
}
