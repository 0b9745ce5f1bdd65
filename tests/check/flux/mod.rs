//! `check --flux`, with the kustomize in real kubectl.

mod builds;
mod cache;
mod classes;
mod confinement;
mod entries;
mod leaks;
mod limits;
mod programs;
mod schema;
mod spied;
mod unknown;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::marks::mismatch;
use crate::support::{CLASS, Checked, Folder, INDENTED, gate, repository};
use rig::command::Run;
use rig::tools;

fn command(root: &Path) -> Command {
    let mut command = gate();
    command.env("PATH", tools::kubectl().parent().unwrap()).args(["check", "--flux", "--root"]).arg(root);
    command
}

/// The entry is the folder `cluster`.
fn check(root: &Path, flags: &[&str]) -> Checked {
    Checked::of(command(root).current_dir(root).arg("cluster").args(flags), "")
}

fn kustomization(name: &str, source: &str, path: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
        spec:\n  sourceRef: {{kind: GitRepository, name: {source}}}\n  path: {path}\n"
    )
}

#[test]
fn each_mistake_is_found_at_the_line_to_edit() {
    let below = |folder: &Path| Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    let roots = below(Path::new(&repository("tests/cases/flux")));
    let wrong = roots.iter().filter_map(|root| {
        let checked = Checked::of(command(root).current_dir("/").args(below(&root.join("clusters"))), "");
        let findings =
            checked.findings.into_iter().map(|it| crate::support::Finding { file: format!("/{}", it.file), ..it });
        mismatch(root.to_str().unwrap(), Checked { findings: findings.collect(), ..checked })
    });
    let wrong: String = wrong.collect();
    assert!(roots.len() > 10 && wrong.is_empty(), "{wrong}");
}

#[test]
fn another_source_is_named_until_a_checkout_is_given() {
    let source = |name: &str| {
        format!(
            "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\n\
            metadata: {{name: {name}, namespace: flux-system}}\nspec: {{url: 'https://example.com/team/{name}'}}\n"
        )
    };
    let entry = kustomization("classes", "base", "./classes") + &source("base") + &source("flux-system");
    let fleet = Folder::with(&[("cluster/all.yaml", &entry)]);
    check(fleet.0.path(), &[]).is_clean().notes(&["Not built: the Kustomization \"flux-system/classes\"", "--source"]);

    let with = |file: &str| {
        let base = Folder::with(&[(file, &format!("{CLASS}{INDENTED}"))]);
        check(fleet.0.path(), &["--source", &format!("flux-system/base={}", base.0.path().display())])
    };
    assert_eq!(with("classes/gp3.yaml").finds("misplaced-field", "reclaimPolicy").line, 7);
    assert_eq!(with("storage/classes/gp3.yaml").finds("missing-path", "no folder \"./classes\"").line, 6);
}

#[test]
fn a_wrong_variable_name_is_shown_without_its_value() {
    for (kind, field, hidden) in [("ConfigMap", "data", "CANARY"), ("Secret", "stringData", "db-")] {
        let apps = kustomization("apps", "flux-system", "./apps")
            + &format!("  postBuild: {{substituteFrom: [{{kind: {kind}, name: vars}}]}}\n");
        let variables = format!(
            "apiVersion: v1\nkind: {kind}\nmetadata: {{name: vars, namespace: flux-system}}\n{field}:\n  db-key: CANARY\n"
        );
        let folder =
            Folder::with(&[("cluster/apps.yaml", &apps), ("cluster/vars.yaml", &variables), ("apps/a.yaml", CLASS)]);
        let root = folder.0.path();
        assert_eq!(check(root, &[]).finds("build-failed", "is not a valid variable name").line, 5);
        let shown = command(root).current_dir(root).arg("cluster").run().text();
        assert!(!shown.contains(hidden) && !shown.contains("CANARY"), "{shown}");
    }
}

#[test]
fn without_kustomize_or_a_root_it_cannot_run() {
    let folder = Folder::with(&[("cluster/class.yaml", CLASS)]);
    let run = |flags: &[&str], path: &Path| folder.command(&["--flux", "cluster"]).args(flags).env("PATH", path).run();
    let output = run(&["--root=."], folder.0.path()).fails_with(&["kustomize or kubectl, and neither is on PATH"]);
    assert_eq!(output.code, Some(2));
    let elsewhere = Folder::with(&[]);
    run(&["--root", elsewhere.0.path().to_str().unwrap()], tools::kubectl().parent().unwrap())
        .fails_with(&["cluster: it is not inside the root"]);
}

#[test]
fn a_third_kustomization_with_the_same_fault_does_not_silence_the_others() {
    let with = |names: &[&str]| {
        let folder = Folder::with(&[]);
        for name in names {
            folder.write(&format!("cluster/{name}.yaml"), kustomization(name, "flux-system", &format!("./{name}")));
            folder.write(&format!("{name}/class.yaml"), CLASS.replace("gp3", &format!("'{name}-${{TIER}}'")));
        }
        check(folder.0.path(), &[])
    };
    assert_eq!(with(&["a", "b"]).rules(), ["undefined-variable"; 2]);
    with(&["a", "b", "c"]).finds("undefined-variable", "These Kustomizations have the same fault: \"b\", \"c\".");
}
