//! What users install: the files of a release, the plugin, the hook and the Action, and the way from an earlier release.

mod action;
mod files;
mod hook;
mod upgrade;
mod workflows;

use std::path::PathBuf;
use std::{env, ffi::OsString};

use rig::tools;

/// The PATH of the tests, behind the folders of these programs.
fn path_with(programs: &[PathBuf]) -> OsString {
    let folders = programs.iter().map(|program| program.parent().unwrap().to_owned());
    env::join_paths(folders.chain(env::split_paths(tools::path()))).unwrap()
}
