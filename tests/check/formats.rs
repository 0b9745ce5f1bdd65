//! The four output formats.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{CLASS, Folder, INDENTED, check, claim, gate};
use rig::command::{Run, assert_contains};

fn folder() -> Folder {
    Folder::with(&[("a b,c%.yaml", &format!("{CLASS}{INDENTED}")), ("broken.yaml", "kind: Pod\nmetadata: [\n")])
}

#[test]
fn text_reads_like_a_compilers() {
    let output = folder().command(&["a b,c%.yaml"]).run();
    let expected = "\
error[misplaced-field]: StorageClass \"gp3\": reclaimPolicy is a top-level field, but it is indented under \
parameters; ebs.csi.aws.com refuses it there, so no PVC would be provisioned.
 --> a b,c%.yaml:7:3
  |
7 |   reclaimPolicy: Retain
  |   ^^^^^^^^^^^^^^^^^^^^^ parameters.reclaimPolicy
  |
  = fix: Move reclaimPolicy out of parameters, level with provisioner.
         provisioner: ebs.csi.aws.com
         parameters:
           # the other parameters, as before
         reclaimPolicy: Retain

--fix would fix 1 finding.
Checked 1 object in 1 file: 1 error, 0 warnings.
";
    assert_eq!((output.stdout.as_str(), output.code), (expected, Some(1)));
}

#[test]
fn colour_is_ours_alone() {
    let class = format!("{CLASS}parameters:\n  \"\\e[2Jx\": \"1\" # \u{202e}\n");
    let output = gate().env("CLICOLOR_FORCE", "1").args(["check", "-"]).run_with_input(&class);
    assert_contains(&output.stdout, &["\u{1b}[1m", "unknown-parameter"]);
    assert!(!output.stdout.contains("\u{1b}[2J") && !output.stdout.contains('\u{202e}'), "{output:#?}");
}

#[test]
fn json_has_the_documented_fields() {
    let checked = folder().check(&["."]);
    let finding = checked.cannot_read(&["broken.yaml:2:"]).finds("misplaced-field", "indented");
    assert_eq!(
        [&finding.severity, &finding.kind, &finding.namespace, &finding.name, &finding.path, &finding.file],
        ["deny", "StorageClass", "", "gp3", "parameters.reclaimPolicy", "a b,c%.yaml"]
    );
}

#[test]
fn json_has_the_fix_as_data_and_no_value_that_may_be_a_credential() {
    let moved = [
        json!({"op": "remove", "path": "/parameters/reclaimPolicy"}),
        json!({"op": "set", "path": "/reclaimPolicy", "value": "Retain"}),
    ];
    assert_eq!(check(&[], &format!("{CLASS}{INDENTED}")).finds("misplaced-field", "indented").edits, moved);

    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  \
        chartRef: {kind: OCIRepository, name: a}\n  values: {podAnnotations: {example.com/pin: 271828}}\n";
    let checked = check(&[], release);
    let quoted = json!({"op": "set", "path": "/spec/values/podAnnotations/example.com~1pin"});
    assert_eq!(checked.finds("value-not-text", "quotes").edits, [quoted]);
    assert!(!checked.output.text().contains("271828"));

    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: default}\n";
    let checked = check(&["--whole-cluster"], &[namespace, CLASS, &claim("data", "ReadWriteOnce")].join("---\n"));
    let finding = checked.findings.iter().find(|finding| finding.rule == "no-default-class").unwrap();
    assert_contains(&finding.commands.concat(), &["kubectl annotate storageclass ", "is-default-class=true"]);
    assert_contains(&finding.alternatives.concat(), &["to let it wait as it is"]);
}

#[test]
fn sarif_has_rules_results_and_failures() {
    let sarif: Value = serde_json::from_str(&folder().command(&[".", "--format=sarif"]).run().stdout).unwrap();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!([&sarif["version"], &result["ruleId"], &result["level"]], ["2.1.0", "misplaced-field", "error"]);
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "a%20b%2Cc%25.yaml"}, "region": {"startLine": 7, "startColumn": 3}})
    );
    assert!(run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"]));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert_contains(&run["invocations"][0]["toolExecutionNotifications"].to_string(), &["broken.yaml"]);
}

#[test]
fn github_annotations_are_one_escaped_line_each() {
    let output = folder().command(&[".", "--format=github"]).run();
    let [finding, failure] = output.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{output:#?}") };
    assert!(finding.starts_with("::error file=a b%2Cc%25.yaml,line=7,col=3,title=misplaced-field::StorageClass"));
    assert_contains(finding, &["%0Aparameters:%0A  # the other parameters"]);
    assert!(failure.starts_with("::error file=broken.yaml,line=2,"), "{failure}");
}

#[test]
fn a_closed_pipe_changes_nothing_but_the_output() {
    let folder = Folder::with(&[("many.yaml", &format!("{CLASS}{INDENTED}---\n").repeat(300))]);
    for format in ["text", "json", "sarif", "github"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(&[".", "--format", format]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{format}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn flags_that_cannot_work_are_exit_2() {
    for (flags, words) in [
        (&["--cluster", "--whole-cluster"][..], "cannot be used with"),
        (&["--kube-version=latest"], "not a Kubernetes version"),
        (&["--context=prod"], "only with --cluster"),
        (&["--config=missing.yaml"], "missing.yaml"),
    ] {
        assert_eq!(gate().args(["check", "-"]).args(flags).run().fails_with(&[words]).code, Some(2));
    }
}
