//! If Flux has files that the checkout does not have, `check` treats them as unknown and names them in a note.

use std::path::Path;

use super::{check, command, kustomization};
use crate::support::{CLASS, Checked, Folder, INDENTED, claim, repository};

#[test]
fn an_artifact_is_built_unless_a_note_says_otherwise() {
    for (case, note) in [
        ("quiet-2.10-artifact-namespace", "Checked 5 objects"),
        ("quiet-exclude-at-depth", "Checked 4 objects"),
        ("quiet-number-tag", "Checked 3 objects"),
        ("quiet-transformer-folder", "Checked 2 objects"),
        ("quiet-merge-strategy", "Built without the files of \"./a.yaml\""),
        ("quiet-git-include", "Not built: the Kustomization \"flux-system/base\""),
    ] {
        let root = repository(&format!("tests/cases/flux/{case}"));
        let checked = Checked::of(command(Path::new(&root)).arg(format!("{root}/clusters/production")), "");
        let notes = &checked.is_clean().output.stderr;
        assert!(notes.lines().any(|line| line.starts_with(note)), "{case}: {notes}");
        assert!(!note.starts_with("Checked") || notes.lines().count() == 1, "{case}: {notes}");
    }
}

#[test]
fn an_included_repository_is_built_from_its_checkout() {
    let root = repository("tests/cases/flux/quiet-git-include");
    let shared = Folder::with(&[
        ("base/web/kustomization.yaml", "resources: [class.yaml]"),
        ("base/web/class.yaml", &format!("{CLASS}{INDENTED}")),
    ]);
    let source = format!("--source=flux-system/shared={}", shared.0.path().display());
    let checked = Checked::of(command(Path::new(&root)).arg(format!("{root}/clusters/production")).arg(source), "");
    assert_eq!(checked.finds("misplaced-field", "reclaimPolicy").line, 7);
    assert!(!checked.output.stderr.contains("No Kustomization uses"), "{checked:#?}");
}

#[test]
fn a_submodule_is_unknown_until_it_is_checked_out() {
    let folder = Folder::with(&[
        (".gitmodules", "[submodule \"base\"]\n\tpath = vendor/base\n\turl = https://example.com/base\n"),
        ("cluster/apps.yaml", &kustomization("apps", "flux-system", "./apps")),
        ("cluster/base.yaml", &kustomization("base", "flux-system", "./vendor/base/infra")),
        ("apps/kustomization.yaml", "resources: [../vendor/base/web]"),
    ]);
    folder.check(&["."]).is_clean();
    check(folder.0.path(), &[]).is_clean().notes(&[
        "Not built: the Kustomization \"flux-system/base\"",
        "Built without the files of \"../vendor/base/web\"",
    ]);
    folder.write("vendor/base/infra/class.yaml", CLASS);
    check(folder.0.path(), &[]).finds("build-failed", "\"../vendor/base/web\" is not in the source");
    folder.check(&["."]).finds("build-failed", "no \"../vendor/base/web\"");
}

#[test]
fn what_a_missing_transformer_could_change_is_not_judged() {
    let folder = Folder::with(&[
        ("cluster/apps.yaml", &kustomization("apps", "flux-system", "./apps")),
        ("apps/claim.yaml", &claim("data", "SET_ME")),
        ("apps/child.yaml", &kustomization("child", "flux-system", "./set-me")),
        ("apps/plugin.yaml", "{apiVersion: example.com/v1, kind: Plugin, metadata: {name: a}}"),
        ("apps/modes.yaml", "- {op: replace, path: /spec/accessModes/0, value: Patched}"),
        (
            "apps/patch.yaml",
            "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: modes.yaml, target: {name: data}}",
        ),
    ]);
    let with = |fields: &str| {
        folder.write("apps/kustomization.yaml", fields);
        check(folder.0.path(), &[])
    };
    for missing in ["transformers: [plugin.yaml]", "components: ['https://example.invalid/component']"] {
        with(&format!("resources: [claim.yaml, child.yaml]\n{missing}")).is_clean().notes(&[
            "Not checked, as its objects may differ without",
            "Not built: the Kustomization \"flux-system/child\"",
        ]);
    }
    with("resources: [claim.yaml]\nnamespace: default\ntransformers: [patch.yaml]").finds("invalid-field", "Patched");
}

#[test]
fn only_the_first_kustomization_may_have_a_number_for_text() {
    let folder = Folder::with(&[
        ("cluster/apps.yaml", &kustomization("apps", "flux-system", "./apps")),
        ("apps/kustomization.yaml", "resources: [../base]\ncommonAnnotations: {count: 2, backup: true}\nnameSuffix: 2"),
        ("base/kustomization.yaml", "resources: [class.yaml]"),
        ("base/class.yaml", CLASS),
    ]);
    check(folder.0.path(), &[]).is_clean();
    folder.write("base/kustomization.yaml", "resources: [class.yaml]\nnameSuffix: 2");
    check(folder.0.path(), &[]).finds("build-failed", "The build fails");
}
