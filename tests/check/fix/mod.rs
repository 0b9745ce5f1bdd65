//! `check --fix`.

mod answers;
mod examples;
mod files;
mod hazards;
mod layouts;
mod properties;
mod restraint;

use std::fs;

use crate::support::{Checked, Folder};

const FILE: &str = "input.yaml";

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.0.path().join(name)).unwrap()
}

/// Returns the text after `--fix`, and the report. Asserts that a second run changes nothing.
#[track_caller]
fn fixed(text: &str, flags: &[&str]) -> (String, Checked) {
    let (folder, args) = (Folder::with(&[(FILE, text)]), [&["--fix", FILE], flags].concat());
    let (first, once) = (folder.check(&args), read(&folder, FILE));
    let second = folder.check(&args);
    assert_eq!((&second.findings, second.output.code), (&first.findings, first.output.code));
    assert_eq!(read(&folder, FILE), once);
    second.notes(&["Fixed nothing."]);
    (once, first)
}

/// `head` is the same before and after.
#[track_caller]
fn becomes(head: &str, before: &str, after: &str) {
    let (text, checked) = fixed(&format!("{head}{before}"), &[]);
    assert_eq!(text, format!("{head}{after}"), "{checked:#?}");
    checked.is_clean();
}

/// Asserts that `--fix` does not change the text, and still reports the rule's finding.
#[track_caller]
fn stays(text: &str, rule: &str) -> Checked {
    let (after, checked) = fixed(text, &[]);
    assert_eq!(after, text);
    assert!(checked.rules().contains(&rule), "{checked:#?}");
    checked
}

/// A HelmRelease of a chart. The caller appends its `values`.
fn release(chart: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: app}}\nspec:\n  interval: 10m\n  \
        chart: {{spec: {{chart: {chart}, sourceRef: {{kind: HelmRepository, name: charts}}}}}}\n  values:\n"
    )
}

fn class_of(provisioner: &str) -> String {
    crate::support::CLASS.replace("ebs.csi.aws.com", provisioner)
}
