//! Findings that `--fix` does not fix, although their rule has a safe fix.

use super::{FILE, becomes, fixed, read, release, stays};
use crate::support::{CLASS, Folder, INDENTED, claim, gate};
use rig::command::Run;

#[test]
fn what_an_anchor_shares_stays() {
    let values = release("app");
    for text in [
        "    podLabels: &a {port: 80}\n    other: *a\n",
        "    other: &a {port: 80}\n    podLabels: *a\n",
        "    other: &a 80\n    podLabels: {port: *a}\n",
        "    podLabels: {port: &a 80}\n    other: *a\n",
        "    other: &a {port: 80}\n    podLabels: {<<: *a}\n",
        "    podLabels: {port: !!int 80}\n",
    ] {
        stays(&format!("{values}{text}"), "value-not-text").notes(&["Not fixed: input.yaml:", "an anchor, an alias"]);
    }
    let item = format!("{CLASS}{INDENTED}").replace('\n', "\n  ");
    stays(&format!("kind: List\nitems: &all\n- {item}\ncopy: *all\n"), "misplaced-field").notes(&["an anchor"]);
    let head = format!("{values}    other: &a {{app: shop}}\n");
    becomes(&head, "    podLabels: {<<: *a, port: 80}\n", "    podLabels: {<<: *a, port: \"80\"}\n");
}

#[test]
fn variables_ciphers_and_repeated_keys_stay() {
    stays(&format!("{CLASS}parameters:\n  throughtput: ${{SPEED}}\n"), "unknown-parameter").notes(&["a variable"]);
    let policy = "parameters:\n  reclaimPolicy: ${POLICY}\nreclaimPolicy: Retain\n";
    stays(&format!("{CLASS}{policy}"), "misplaced-field").notes(&["a variable"]);
    stays(&format!("{CLASS}{INDENTED}sops: {{mac: x}}\n"), "misplaced-field").notes(&["SOPS"]);
    stays(&format!("{CLASS}{INDENTED}  reclaimPolicy: Delete\n"), "misplaced-field").notes(&["more than once"]);
}

#[test]
fn a_file_stays_wherever_sops_has_its_record() {
    let class = format!("{CLASS}{INDENTED}");
    let json = serde_saphyr::from_str::<serde_json::Value>(&class).unwrap();
    for text in [
        format!("kind: List\nitems:\n- {json}\nsops:\n  mac: x\n"),
        format!("{:#}", serde_json::json!({"kind": "List", "items": [json], "sops": {"mac": "x"}})),
        format!("{class}---\napiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nsops: {{mac: x}}\n"),
    ] {
        stays(&text, "misplaced-field").notes(&["SOPS checksum"]);
    }
}

#[test]
fn no_line_leaves_a_block_of_a_template_engine() {
    for (start, end) in [("#@ if data.values.keep:", "#@ end"), ("# {{ if .keep }}", "# {{ end }}")] {
        let block = |line: &str| format!("parameters:\n  type: gp3\n  {start}\n  {line}\n  {end}\n");
        stays(&format!("{CLASS}{}", block("reclaimPolicy: Retain")), "misplaced-field").notes(&["a template"]);
        becomes(CLASS, &block("iops: 3000"), &block("iops: \"3000\""));
    }
}

#[test]
fn a_template_and_a_broken_file_stay() {
    let template = format!("{CLASS}{INDENTED}---\n{{{{- if .Values.more }}}}\n");
    assert_eq!(fixed(&template, &[]).0, template);
    stays(&format!("{CLASS}{INDENTED}---\na: [\n"), "misplaced-field").cannot_read(&["a part of it does not parse"]);
}

#[test]
fn an_exempted_finding_stays() {
    let text = CLASS.replace("gp3}", "gp3, annotations: {storage-gate.dev/ignore: misplaced-field}}") + INDENTED;
    let (after, checked) = fixed(&text, &[]);
    assert_eq!(after, text);
    checked.is_clean();
}

#[test]
fn a_key_that_a_patch_names_stays() {
    let base = format!("{CLASS}{INDENTED}");
    let patches = "resources: [input.yaml]\npatches:\n- target: {kind: StorageClass}\n  \
        patch: '[{op: remove, path: /parameters/reclaimPolicy}]'\n- path: patch.yaml\n";
    let patch = CLASS.replace("provisioner: ebs.csi.aws.com\n", "parameters: {volumeBindingMode: Immediate}\n");
    let folder = Folder::with(&[(FILE, &base), ("kustomization.yaml", patches), ("patch.yaml", &patch)]);
    folder
        .check(&["--fix", "."])
        .notes(&["input.yaml:7: misplaced-field: a patch and", "patch.yaml:4: misplaced-field"]);
    assert_eq!((read(&folder, FILE), read(&folder, "patch.yaml")), (base, patch));
}

#[test]
fn stored_files_and_stored_claims_stay() {
    let class = format!("{CLASS}{INDENTED}");
    let stored = claim("data", "ReadWriteOnce") + "  storageClassName: gp3\n";
    let restore = format!("{stored}  dataSource: {{kind: VolumeSnapshot, name: a}}\n");
    let folder = Folder::with(&[("stored/class.yaml", &class), ("stored/claim.yaml", &stored), (FILE, &restore)]);
    let checked = folder.check(&["--fix", "--stored", "stored", FILE, "stored/class.yaml"]);
    checked.notes(&["dropped-data-source: the object already exists and may contain data"]);
    assert!(checked.rules().contains(&"misplaced-field"), "{checked:#?}");
    assert_eq!((read(&folder, "stored/class.yaml"), read(&folder, FILE)), (class, restore));
}

#[test]
fn standard_input_and_flux_are_refused() {
    for (args, words) in [
        (&["-"][..], "cannot read standard input or a pipe"),
        (&[".", "--stored", "-"], "cannot read standard input or a pipe"),
        (&["--flux", "."], "without --flux"),
    ] {
        let folder = Folder::with(&[]);
        let output = gate().current_dir(folder.0.path()).args(["check", "--fix"]).args(args).run().fails_with(&[words]);
        assert_eq!(output.code, Some(2));
    }
}
