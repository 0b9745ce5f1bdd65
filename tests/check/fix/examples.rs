//! The rules' examples, with a comment on each line.

use std::collections::BTreeSet;

use storage_gate::rules;

use super::fixed;
use crate::support::Folder;

/// The examples of these rules show a mistake with several possible fixes. answers.rs tests mistakes with one fix.
const FIXED_ELSEWHERE: [&str; 2] = ["invalid-parameter", "class-change-refused"];

/// A cluster in which the examples' PVCs are new.
const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: default}}";

#[test]
fn a_bad_example_with_a_safe_fix_becomes_clean_and_keeps_its_comments() {
    let mut covered = BTreeSet::new();
    for rule in rules::all().filter(|rule| !rule.example.is_none() && !rule.example.bad().contains("--chart")) {
        let example = rule.example.bad();
        let version = example.lines().next().unwrap().strip_prefix("# Kubernetes ").unwrap_or("1.34");
        let (stored, bad) =
            example.rsplit_once("\n---\n").filter(|_| example.contains("--stored")).unwrap_or((NAMESPACE, &example));
        let cluster = Folder::with(&[("stored.yaml", stored)]);
        let path = cluster.0.path().to_str().unwrap();
        let commented = |(index, line)| format!("{line} # note {index}.\n");
        let before: String = bad.lines().enumerate().map(commented).collect();

        let (after, checked) = fixed(&before, &["--stored", path, "--kube-version", version]);
        if after != before {
            checked.is_clean();
            for index in 0..bad.lines().count() {
                assert_eq!(after.matches(&format!("# note {index}.\n")).count(), 1, "{after}");
            }
            covered.insert(rule.id);
        }
    }
    covered.extend(FIXED_ELSEWHERE);
    assert_eq!(covered, rules::all().filter(|rule| rule.fixable().is_some()).map(|rule| rule.id).collect());
}
