//! A finding shows only the field that it is about. tests/cluster/check/leaks.rs tests charts and the webhook.

use clap::ValueEnum;
use storage_gate::output::Format;
use storage_gate::rules;

use crate::memory::report;
use crate::support::{CLASS, gate};
use rig::command::{Run, assert_contains};
use rig::markers::{self, MARKER};

const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  \
    chartRef: {kind: OCIRepository, name: a}\n";

fn print(flags: &[&str], input: &str) -> String {
    gate().args(["check", "-"]).args(flags).run_with_input(input).text()
}

#[test]
fn no_example_shows_a_marker_from_another_field() {
    // JSON cannot repeat a key, so that example is in the test below.
    for rule in rules::all().filter(|rule| rule.id != "duplicate-key" && !rule.example.bad().is_empty()) {
        let example = rule.example.bad();
        let version = example.lines().next().unwrap().strip_prefix("# Kubernetes ").unwrap_or("1.34").parse().unwrap();
        let breaks_rule = |text: &str| report(text, version).findings.iter().any(|found| found.rule == rule);
        let beside = markers::in_both_styles(&markers::beside_the_values(&example));
        assert_eq!(breaks_rule(&beside[0]), breaks_rule(&example), "{}:\n{}", rule.id, beside[0]);
        for input in beside.into_iter().chain(markers::in_both_styles(&markers::in_every_value(&example))) {
            let report = report(&input, version);
            markers::assert_none_leaks(&format!("{:?} {:?}", report.notes, report.failures));
            markers::assert_none_in_any_format(|format| {
                let mut output = Vec::new();
                report.write_findings(Format::from_str(format, false).unwrap(), &mut output).unwrap();
                String::from_utf8(output).unwrap()
            });
        }
    }
}

#[test]
fn a_value_that_may_be_a_credential_is_masked_in_its_own_finding() {
    let secret_name = "csi.storage.k8s.io/node-stage-secret-name";
    for (input, shown) in [
        (format!("{RELEASE}  values:\n    podLabels: {{owner: canary, pin: 7777}}\n"), " pin: ***}\n"),
        (format!("{RELEASE}  values: \"password: canary\"\n"), "|   values: ***\n"),
        (format!("{RELEASE}  values: |\n    password: canary\n"), "|   values:"),
        (format!("{RELEASE}  values: [canary]\n"), "|   values: ***"),
        (format!("{CLASS}parameters:\n  {secret_name}: canary!\n"), "secret-name: ***\n"),
        (format!("{CLASS}parameters:\n  {secret_name}: 7777\n"), "Quote it"),
        (format!("{CLASS}parameters:\n  mountOptions: user=a,password=canary\n"), "|   mountOptions: ***\n"),
        (format!("{CLASS}mountOptions: user=a,password=canary\n"), "Make it a list"),
        (format!("{CLASS}password: canary\n"), "| password: ***\n"),
        (format!("{CLASS}parameters:\n  kmsKeyId: canary\n  kmsKeyId: canary\n"), "[duplicate-key]"),
        (format!("{CLASS}reclaimPolicy: retain # was canary\n"), "| reclaimPolicy: retain\n"),
        (format!("{CLASS}parameters: {{a: canary, reclaimPolicy: Retain, b: canary}}\n"), "<stdin>:5:25\n"),
        (format!("{CLASS}parameters: {{a: *canary}}\n"), "<stdin>:5:"),
        (format!("{CLASS}parameters: {{a: !canary!x y}}\n"), "<stdin>:5:"),
        (format!("{CLASS}parameters:\n  a: \"canary\\q\"\n"), "<stdin>:6:"),
        (format!("{CLASS}parameters:\n  a: canary: canary\n"), "<stdin>:6:"),
    ] {
        assert_contains(&print(&[], &input), &[shown]);
        for format in ["text", "json", "sarif", "github"] {
            let output = print(&["--format", format], &input);
            assert!(!output.contains(MARKER) && !output.contains("7777"), "{output}");
        }
    }
}
