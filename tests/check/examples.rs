//! Each rule's bad example breaks that rule, and its good example breaks none.

use storage_gate::engine::Config;
use storage_gate::model::{Kind, Severity, Version};
use storage_gate::rules::{self, Context, Severities, Stage};
use storage_gate::view::Store;
use storage_gate::yaml;

use crate::support::{check, check_over, gate};
use rig::command::Run;

/// The rule of each finding, and whether it denies.
fn broken_rules(example: &str) -> Vec<(String, bool)> {
    let header = example.lines().next().unwrap();
    if let Some(class) = header.strip_prefix("# storage-gate serve --expected-class ") {
        return as_the_server(example, class);
    }
    let version = header.strip_prefix("# Kubernetes ").unwrap_or("1.34");
    let checked = match example.rsplit_once("\n---\n").filter(|_| header.contains("--stored")) {
        Some((stored, new)) => check_over(stored, &[], new),
        None => check(&["--whole-cluster", "--kube-version", version], example),
    };
    assert_ne!(checked.output.code, Some(2), "{checked:#?}");
    checked.findings.into_iter().map(|finding| (finding.rule, finding.severity == "deny")).collect()
}

fn as_the_server(example: &str, expected_class: &str) -> Vec<(String, bool)> {
    let mut objects = Vec::new();
    let read = yaml::documents(example, |it| {
        let kind = Kind::find(it.api_version.rsplit_once('/').unwrap_or_default().0, it.kind);
        objects.extend(kind.map(|kind| yaml::decode(kind, it.node).unwrap().0));
    });
    read.unwrap();
    let mut store: Store = objects.iter().cloned().collect();
    Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
    let config = Config::parse("").unwrap();
    let mut cx = Context::new(&store, &config.catalogue, Version::CURRENT, Stage::File);
    cx.expected_class = Some(expected_class);
    objects
        .iter()
        .flat_map(|object| rules::evaluate(object, &cx))
        .map(|finding| (finding.rule.id.into(), finding.severity == Severity::Deny))
        .collect()
}

const SHOW_A_WARNING: [&str; 1] = ["volume-mode-mismatch"];

/// The examples that need Helm run in tests/cluster/check/chart.rs.
#[test]
fn bad_examples_break_their_rule_and_good_ones_none() {
    let mut wrong = Vec::new();
    for rule in rules::all().filter(|rule| !rule.example.is_none() && !rule.example.bad().contains("--chart")) {
        let (bad, good) = (broken_rules(&rule.example.bad()), broken_rules(&rule.example.good()));
        // The example of a rule that can deny shows a denial, unless the rule is in `SHOW_A_WARNING`.
        let denies = rule.severities != Severities::Warn && !SHOW_A_WARNING.contains(&rule.id);
        if !bad.contains(&(rule.id.into(), denies)) || !good.is_empty() {
            wrong.push(format!("{}: bad gives {bad:?}, good gives {good:?}", rule.id));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn rules_lists_all_and_explains_one() {
    let ids: Vec<_> = rules::all().map(|rule| rule.id).collect();
    gate().arg("rules").run().succeeds_with(&ids);
    let page = ["(deny or warn)", "loses data", "-   reclaimPolicy: Retain", "+ reclaimPolicy: Retain"];
    gate().args(["rules", "misplaced-field"]).run().succeeds_with(&page);
    gate().args(["rules", "stranded-claim"]).run().succeeds_with(&["(deny)", "never gets a StorageClass"]);
    let output = gate().args(["rules", "misplaced-feild"]).run().fails_with(&["Did you mean \"misplaced-field\"?"]);
    assert_eq!(output.code, Some(2));
}

#[test]
fn the_finding_of_each_example_reads_as_reviewed() {
    let examples = rules::all().filter(|rule| !rule.example.is_none()).map(|rule| (rule.id, rule.example.bad()));
    let rendered = examples.filter(|(_, bad)| !bad.starts_with("# storage-gate")).map(|(id, bad)| {
        let version = bad.lines().next().unwrap().strip_prefix("# Kubernetes ").unwrap_or("1.34");
        let output = gate().args(["check", "-", "--whole-cluster", "--kube-version", version]).run_with_input(&bad);
        format!("# {id}\n{}\n", output.stdout)
    });
    insta::assert_snapshot!(rendered.collect::<String>());
}
