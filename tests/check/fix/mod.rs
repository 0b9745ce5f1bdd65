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

/// The text after `--fix`, which a second run must leave as it is, and the first run's report.
#[track_caller]
fn fixed(text: &str, flags: &[&str]) -> (String, Checked) {
    let (folder, args) = (Folder::with(&[(FILE, text)]), [&["--fix", FILE], flags].concat());
    let (first, once) = (folder.check(&args), read(&folder, FILE));
    let second = folder.check(&args);
    assert_eq!((&second.findings, second.output.code), (&first.findings, first.output.code));
    assert_eq!(read(&folder, FILE), once);
    second.notes(&["Mended nothing."]);
    (once, first)
}

/// `head` is the same before and after.
#[track_caller]
fn becomes(head: &str, before: &str, after: &str) {
    let (text, checked) = fixed(&format!("{head}{before}"), &[]);
    assert_eq!(text, format!("{head}{after}"), "{checked:#?}");
    checked.is_clean();
}

/// Asserts that the rule's finding stays, and the text as it was.
#[track_caller]
fn stays(text: &str, rule: &str) -> Checked {
    let (after, checked) = fixed(text, &[]);
    assert_eq!(after, text);
    assert!(checked.rules().contains(&rule), "{checked:#?}");
    checked
}

/// A HelmRelease of a chart, whose `values` are still to come.
fn release(chart: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: app}}\nspec:\n  interval: 10m\n  \
        chart: {{spec: {{chart: {chart}, sourceRef: {{kind: HelmRepository, name: charts}}}}}}\n  values:\n"
    )
}

fn class_of(provisioner: &str) -> String {
    crate::support::CLASS.replace("ebs.csi.aws.com", provisioner)
}
