//! The entry folders that a plain `check` suggests, and how `--flux` groups entry folders into clusters.

use std::path::Path;

use super::{command, kustomization};
use crate::support::{CLASS, Checked, Folder, INDENTED, gate, repository};

const SOURCE: &str = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\n\
    metadata: {name: charts, namespace: flux-system}\nspec: {url: 'https://charts.example.com'}\n";

fn release(name: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}, namespace: flux-system}}\n\
        spec: {{chart: {{spec: {{chart: {name}, sourceRef: {{kind: HelmRepository, name: charts}}}}}}}}\n"
    )
}

/// What follows `--flux` in each command that is suggested.
fn suggested(root: &Path) -> Vec<String> {
    let notes = Checked::of(gate().current_dir(root).args(["check", "."]), "").output.stderr;
    notes.lines().filter_map(|line| Some(line.split_once("storage-gate check --flux ")?.1.to_owned())).collect()
}

fn check(root: &Path, entries: &[&str]) -> Checked {
    Checked::of(command(root).current_dir(root).args(entries), "")
}

#[test]
fn only_an_entry_that_explains_the_repository_is_suggested() {
    for (case, entry) in [("hint-entry-in-subfolder", "flux/config"), ("hint-library-folder", "clusters/home")] {
        let root = repository(&format!("tests/cases/repos/{case}"));
        let commands = suggested(Path::new(&root));
        assert!(commands.len() == 1 && commands[0].split(' ').next() == Some(entry), "{commands:?}");
        check(Path::new(&root), &[entry]).is_clean();
    }
}

#[test]
fn leftovers_are_no_entries_and_a_folder_that_only_lists_is_one() {
    let folder = Folder::with(&[
        ("base/apps.yaml", &kustomization("apps", "flux-system", "./apps")),
        ("clusters/prod/kustomization.yaml", "resources: [../../base/apps.yaml]"),
        ("clusters/test/kustomization.yaml", "resources: [../../base/apps.yaml]"),
        ("apps/kustomization.yaml", "resources: [shop.yaml, charts.yaml]"),
        ("apps/shop.yaml", &release("shop")),
        ("apps/charts.yaml", SOURCE),
        ("apps/off/ks.yaml", &kustomization("off", "flux-system", "./apps/off/app")),
        ("archive/mail/ks.yaml", &kustomization("mail", "flux-system", "./archive/mail/app")),
        ("archive/mail/app/mail.yaml", &release("mail")),
    ]);
    assert_eq!(suggested(folder.0.path()), ["clusters/prod --root ./", "clusters/test --root ./"]);
}

#[test]
fn one_missing_source_is_one_finding_and_an_entry_inside_another_is_no_cluster() {
    let root = repository("tests/cases/repos/hint-entry-in-subfolder");
    let checked = check(Path::new(&root), &["flux/cluster"]);
    let finding = checked.finds("missing-source", "does not exist. It also stops \"default/wiki\".");
    assert_eq!((&*finding.file, finding.line), ("apps/shop.yaml", 6));
    check(Path::new(&root), &["flux/cluster", "flux/config"]).is_clean().notes(&["Checked as one cluster"]);
}

#[test]
fn a_cluster_may_have_two_entries() {
    let folder = Folder::with(&[
        (".git/HEAD", ""),
        ("flux/apps/apps.yaml", &kustomization("apps", "flux-system", "./apps")),
        ("flux/sources/charts.yaml", SOURCE),
        ("apps/shop.yaml", &release("shop")),
    ]);
    let (root, both) = (folder.0.path(), ["flux/apps", "flux/sources"]);
    assert_eq!(suggested(root), [both.join(" ")]);
    check(root, &both).is_clean().notes(&["Checked as one cluster: \"flux/apps\", \"flux/sources\"."]);

    // If both folders have the same Kustomization, they are two clusters. One cluster does not have the source.
    folder.write("flux/sources/apps.yaml", kustomization("apps", "flux-system", "./apps"));
    assert_eq!(suggested(root), both);
    check(root, &both).finds("missing-source", "\"flux-system/charts\"");
}

#[test]
fn a_bad_entry_does_not_stop_the_others() {
    let folder = Folder::with(&[("empty/README", ""), ("good/class.yaml", &format!("{CLASS}{INDENTED}"))]);
    let checked = check(folder.0.path(), &["absent", "empty", "good"]);
    checked.cannot_read(&["error: absent: ", "error: empty: there is no Kubernetes object to check"]);
    checked.finds("misplaced-field", "reclaimPolicy");
}
