//! A repository whose `kubectl` records each build, and then runs the real one.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::{command, kustomization};
use crate::support::{Checked, Folder};
use rig::tools;

const SCRIPT: &str = r#"#!/bin/sh
if [ "$1" = version ]; then
    [ ! -f "$HOME/version" ] || exec cat "$HOME/version"
    exec KUBECTL "$@"
fi
if grep -q '"openapi"' "$2/kustomization.yaml"; then echo without-schema; else echo plain; fi >>"$HOME/builds"
output=$(KUBECTL "$@") || exit
printf '%s\n' "$output" | tee "$HOME/last-output"
"#;

pub struct Spied {
    pub repository: Folder,
    pub home: Folder,
}

impl Spied {
    /// Each of `apps` is a folder with a Kustomization.
    pub fn with(apps: &[&str], files: &[(&str, &str)]) -> Self {
        let (repository, home) = (Folder::with(files), Folder::with(&[]));
        for app in apps {
            repository.write(&format!("cluster/{app}.yaml"), kustomization(app, "flux-system", &format!("./{app}")));
        }
        home.write("bin/kubectl", SCRIPT.replace("KUBECTL", tools::kubectl().to_str().unwrap()));
        fs::set_permissions(home.0.path().join("bin/kubectl"), Permissions::from_mode(0o755)).unwrap();
        Self { repository, home }
    }

    /// The result, and how kustomize was run for each build, sorted.
    pub fn check(&self, flags: &[&str]) -> (Checked, Vec<String>) {
        let (root, home) = (self.repository.0.path(), self.home.0.path());
        self.home.write("builds", "");
        let mut command = command(root);
        command.env("HOME", home).env("PATH", format!("{}/bin:/usr/bin:/bin", home.display()));
        let checked = Checked::of(command.current_dir(root).arg("cluster").args(flags), "");
        let mut builds = Vec::from_iter(fs::read_to_string(home.join("builds")).unwrap().lines().map(String::from));
        builds.sort();
        (checked, builds)
    }

    pub fn cache(&self) -> PathBuf {
        self.home.0.path().join(".cache/storage-gate/builds")
    }

    pub fn cached_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.cache()).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
    }
}
