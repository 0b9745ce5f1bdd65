//! What users install: the files of a release, the plugin, the hook and the Action. Also tests upgrades.

mod action;
mod files;
mod hook;
mod upgrade;
mod workflows;

use std::path::PathBuf;
use std::{env, ffi::OsString};

use rig::tools;

/// The PATH of the tests, with the folders of these programs first.
fn path_with(programs: &[PathBuf]) -> OsString {
    let folders = programs.iter().map(|program| program.parent().unwrap().to_owned());
    env::join_paths(folders.chain(env::split_paths(tools::path()))).unwrap()
}
