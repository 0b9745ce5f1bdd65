//! Exemptions with a reason and an end date, and the mode of a namespace.

use serde_json::{Value, json};

use crate::support::{CLASS, Folder, INDENTED, check, check_over, claim, gate};
use rig::command::Run;

const RULE: &str = "driver-refuses-claim";
const EBS: &str = "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}\n---\n";

/// Replaces `@` with `storage-gate.dev/`.
fn ours(text: &str) -> String {
    text.replace('@', "storage-gate.dev/")
}

/// A StorageClass, and a PVC in "shop" that the class cannot provision.
fn shared_claim(metadata: &str) -> String {
    let claim = claim(&format!("data, namespace: shop, {}", ours(metadata)), "ReadWriteMany");
    format!("{EBS}{CLASS}---\n{claim}  storageClassName: gp3\n")
}

fn namespace(metadata: &str) -> String {
    format!("---\napiVersion: v1\nkind: Namespace\nmetadata: {{name: shop, {}}}\n", ours(metadata))
}

fn exempt(more: &str) -> String {
    format!("annotations: {{@ignore: {RULE}, {more}}}")
}

#[test]
fn an_exemption_is_listed_in_each_format_and_fails_nothing() {
    let input = shared_claim(&exempt("@ignore-until: 2999-03-01, @ignore-reason: \"one node\\n::error::x\""));
    let checked = check(&["--whole-cluster", "--strict"], &input);
    let [listed] = &checked.is_clean().exempted[..] else { panic!("{checked:#?}") };
    assert_eq!((&listed["rule"], &listed["name"], &listed["line"]), (&json!(RULE), &json!("data"), &json!(12)));
    let exemption = json!({"by": "object", "reason": "one node\n::error::x", "until": "2999-03-01T00:00:00Z"});
    assert_eq!(listed["exemption"], exemption);

    let run = |format| gate().args(["check", "-", "--whole-cluster", "--strict", format]).run_with_input(&input);
    let how = r#"by the object until 2999-03-01T00:00:00Z: "one node\n::error::x""#;
    let object = format!("exempt[{RULE}]: PersistentVolumeClaim \"shop/data\" at ");
    run("--format=text").succeeds_with(&[&object, how, "0 errors, 0 warnings"]);
    assert_eq!(run("--format=github").succeeds().stdout, "");
    let sarif: Value = serde_json::from_str(&run("--format=sarif").succeeds().stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["suppressions"], json!([{"kind": "inSource", "justification": format!("Exempted {how}")}]));
    assert_eq!(result["level"], "note");
}

#[test]
fn a_rule_that_is_off_is_no_exemption() {
    let folder = Folder::with(&[("all.yaml", &shared_claim(&exempt(""))), ("off", &format!("rules: {{{RULE}: off}}"))]);
    assert!(
        !folder.check(&["--whole-cluster", "--config=off", "all.yaml"]).is_clean().output.stdout.contains("exempt")
    );
}

#[test]
fn an_end_that_has_passed_or_is_no_date_exempts_nothing() {
    let until = |end: &str| check(&["--whole-cluster"], &shared_claim(&exempt(&format!("@ignore-until: {end}"))));
    for end in ["2020-03-01", "'2020-03-01'", "2020-03-01T00:00:00Z"] {
        let checked = until(end);
        assert_eq!(
            checked.finds(RULE, "Its exemption ended at 2020-03-01T00:00:00Z.").message.matches("ended").count(),
            1
        );
        assert_eq!((checked.output.code, checked.exempted.len()), (Some(1), 0));
    }
    for end in ["next week", "2999-02-30", "''"] {
        let checked = until(end);
        assert_eq!(checked.rules(), ["invalid-ignore-until", RULE], "{end}");
        assert!(checked.findings.iter().all(|finding| finding.says("is not a date")), "{checked:#?}");
    }
    assert_eq!(until("'${END}'").is_clean().exempted[0]["exemption"]["until"], "${END}");
    check(&["--whole-cluster"], &shared_claim(&exempt("@ignore-untill: 2020-03-01")))
        .finds("invalid-ignore-until", "Rename it to storage-gate.dev/ignore-until.");
}

#[test]
fn a_namespace_exempts_where_objects_may_not() {
    let folder = Folder::with(&[
        ("claim.yaml", &shared_claim(&exempt(""))),
        ("namespace.yaml", &namespace(&exempt(""))),
        ("config", "allowIgnoreAnnotation: namespaces"),
    ]);
    let check = |files: &[&str]| folder.check(&[&["--whole-cluster", "--config=config"], files].concat());
    check(&["claim.yaml"]).finds(RULE, "count only on a namespace");
    let exemption = json!({"by": "namespace", "reason": null, "until": null});
    assert_eq!(check(&["claim.yaml", "namespace.yaml"]).is_clean().exempted[0]["exemption"], exemption);
}

#[test]
fn the_label_sets_the_mode_of_what_is_in_the_namespace() {
    let (claim, trial) = (shared_claim(""), namespace("labels: {@mode: warn}"));
    for checked in [check(&["--whole-cluster"], &format!("{claim}{trial}")), check_over(&trial, &[], &claim)] {
        let finding = checked.finds(RULE, "ReadWriteMany");
        assert!(finding.severity == "warn" && finding.would_deny && checked.output.success(), "{checked:#?}");
    }
    let text = gate().args(["check", "-", "--whole-cluster"]).run_with_input(&format!("{claim}{trial}"));
    text.succeeds_with(&["would-deny: this is a warning only while the mode is warn."]);
    assert_eq!(check(&[], &format!("{CLASS}{INDENTED}{trial}")).finds("misplaced-field", "").severity, "deny");

    let enforcing = format!("{claim}{}", namespace("labels: {@mode: enforce}"));
    let folder = Folder::with(&[("all.yaml", &enforcing), ("trial", "mode: warn")]);
    assert_eq!(folder.check(&["--whole-cluster", "--config=trial", "all.yaml"]).finds(RULE, "").severity, "deny");
}

#[test]
fn a_mode_that_is_not_read_is_named() {
    let checked = check(&["--whole-cluster"], &(shared_claim("") + &namespace("labels: {@mode: audit}")));
    assert_eq!((checked.rules(), checked.output.code), (vec![RULE, "invalid-mode-label"], Some(1)));
    assert!(checked.findings.iter().all(|finding| finding.says("\"audit\"")), "{checked:#?}");
    check(&[], &namespace("annotations: {@mode: warn}")).finds("invalid-mode-label", "Move it to metadata.labels.");
    check(&[], &namespace("labels: {@mode: '${MODE}'}")).is_clean();
}
