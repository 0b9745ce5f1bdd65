//! How `check` runs kustomize and Helm, and cleans up after a signal. A script that never ends replaces both programs.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::Folder;
use rig::command::{Run, assert_contains};

/// The script writes to a named pipe. The pipe closes only when the script and its child have both ended.
const SCRIPT: &str = r#"#!/bin/sh
[ "$1" != show ] || exit 0
cat >/dev/null
exec >"$HOME/pipe"
sleep 600 &
echo "$(env | tr '\n' ' ') data=$(ulimit -d) core=$(ulimit -c)"
wait
"#;

const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a, namespace: a}\nspec:\n  \
    chart: {spec: {chart: a, sourceRef: {kind: HelmRepository, name: a}, valuesFiles: [other.yaml]}}\n";

#[test]
fn they_get_limits_and_private_files_that_a_signal_removes() {
    let folder = Folder::with(&[
        ("cluster/release.yaml", RELEASE),
        ("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"),
        ("chart/other.yaml", "a: b"),
    ]);
    let (root, temporary) = (folder.0.path(), Folder::with(&[]));
    for program in ["bin/kustomize", "bin/helm"] {
        folder.write(program, SCRIPT);
        fs::set_permissions(root.join(program), Permissions::from_mode(0o755)).unwrap();
    }
    Command::new("mkfifo").arg(root.join("pipe")).run().succeeds();
    let left = || Vec::from_iter(fs::read_dir(temporary.0.path()).unwrap().map(|it| it.unwrap().metadata().unwrap()));

    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        // A shell's background job ignores SIGINT, and its children would too.
        signal_hook::flag::register_conditional_default(signal.as_raw(), Arc::new(true.into())).unwrap();
        for flags in [["--flux", "--root=."], ["--chart", "chart"]] {
            let mut command = folder.command(&["cluster"]);
            command.args(flags).env("PATH", format!("{}/bin:/usr/bin:/bin", root.display()));
            command.env("HOME", root).env("TMPDIR", temporary.0.path());
            let mut check = command.env("DB_PASSWORD", "canary").env("MISE_GITHUB_TOKEN", "canary").spawn().unwrap();

            let (mut pipe, mut report) = (BufReader::new(fs::File::open(root.join("pipe")).unwrap()), String::new());
            pipe.read_line(&mut report).unwrap();
            let modes: std::collections::BTreeSet<_> =
                left().iter().map(|it| it.permissions().mode() & 0o777).collect();
            kill_process(Pid::from_child(&check), signal).unwrap();
            assert_eq!(check.wait().unwrap().signal(), Some(signal.as_raw()));
            pipe.read_to_string(&mut report).unwrap();

            assert_contains(&report, &["HOME=", "data=2097152 core=0"]);
            assert!(!report.contains("canary"), "{report}");
            assert_eq!((modes, left().len()), ([0o700].into(), 0), "{flags:?}");
        }
    }
}
