//! Opens an editor, as `kubectl edit` does, for a value that only the user knows.

use std::io::{IsTerminal, Write};
use std::process::Command;
use std::{env, fs};

use crate::prelude::*;

pub fn edit(object: &Value) -> anyhow::Result<Value> {
    let chosen =
        ["KUBE_EDITOR", "EDITOR"].into_iter().find_map(|name| env::var(name).ok().filter(|editor| !editor.is_empty()));
    let editor = chosen.or_else(|| std::io::stdin().is_terminal().then(|| "vi".into()));
    let editor = editor.context("this repair needs your edit, and there is no terminal for an editor")?;
    // We use a private folder, because editors leave copies beside the file, and parameters can be credentials.
    let folder = tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700)).tempdir()?;
    let path = folder.path().join("object.yaml");
    fs::File::create(&path)?.write_all(serde_saphyr::to_string(object)?.as_bytes())?;
    // The variable may contain arguments.
    let status = Command::new("sh").args(["-c", &format!("{editor} \"$1\""), "sh"]).arg(&path).status()?;
    ensure!(status.success(), "the editor failed, so nothing was changed");
    let text = yaml::read_text(fs::File::open(&path)?)?;
    let edited: Option<Value> = yaml::single(&text).ok().flatten().map(|node| node.to_json());
    let edited = edited.context("the edited file is not one YAML document, so nothing was changed")?;
    ensure!(edited != *object, "the file was not edited, so nothing was changed");
    let is_same = |field: &&str| edited.pointer(field) == object.pointer(field);
    ensure!(
        ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"].iter().all(is_same),
        "the edited object has another kind, name or namespace, so nothing was changed"
    );
    Ok(edited)
}
