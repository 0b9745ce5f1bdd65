//! The encodings, line ends and layouts in which people and tools save files.

use serde_json::{Value, json};

use crate::support::{CLASS, Checked, Finding, Folder, INDENTED, check};

fn without_places(checked: Checked) -> Vec<Finding> {
    assert_eq!(checked.output.code, Some(1), "{checked:#?}");
    checked.findings.into_iter().map(|finding| Finding { line: 0, ..finding }).collect()
}

fn class() -> Value {
    json!({
        "apiVersion": "storage.k8s.io/v1",
        "kind": "StorageClass",
        "metadata": {"name": "gp3"},
        "provisioner": "ebs.csi.aws.com",
        "parameters": {"type": "gp3", "reclaimPolicy": "Retain"},
    })
}

#[test]
fn every_form_gives_the_same_finding_on_the_right_line() {
    let (plain, class) = (format!("{CLASS}{INDENTED}"), class());
    let mut bare = class.clone();
    bare.as_object_mut().unwrap().retain(|key, _| key != "kind" && key != "apiVersion");
    let pretty = serde_json::to_string_pretty(&class).unwrap();
    let other = r#"{"apiVersion":"v1","kind":"ConfigMap","data":{"a":"\ud83d\ude00 \/ é"}}"#;
    let merged = "apiVersion: v1\nkind: List\nbase: &base {type: gp2, reclaimPolicy: Retain}\nitems:\n- apiVersion: \
        storage.k8s.io/v1\n  kind: StorageClass\n  metadata: {name: &name gp3}\n  provisioner: ebs.csi.aws.com\n  \
        parameters: {<<: *base, type: *name}\n";
    let forms = [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.trim_end().to_owned(),
        format!("\u{feff}{plain}"),
        format!("# é 💾\n{}", plain.replace('\n', "  # why\n\n")),
        format!("%YAML 1.1\n---\n# nothing\n---\n---\n{plain}...\n---\n"),
        format!("a: 1\n...\n\u{feff}{plain}"),
        format!("\u{feff}a: 1\n---\n\u{feff}{plain}"),
        format!("{}\n{class}", other.replace('é', "\u{7f}\u{92}\u{ffff}")),
        plain.replace("Retain", ">-\n    Retain").replace("type", "'type'"),
        merged.to_owned(),
        class.to_string(),
        pretty.replace("  ", "\t"),
        format!("\u{feff}{}", pretty.replace('\n', "\r\n")),
        format!("{other}\n{pretty}\n{other}"),
        format!("[{other},\n{class}]"),
        format!(r#"{{"apiVersion":"v1","items":[{other},{class}],"kind":"List"}}"#),
        format!(r#"{{"kind":"StorageClassList","apiVersion":"storage.k8s.io/v1","items":[{bare}]}}"#),
        format!(r#"{{"apiVersion":"storage.k8s.io/v1","items":[{bare}],"kind":"StorageClassList"}}"#),
        format!("kind: List\nitems:\n- {{kind: List, items: [{class}]}}"),
    ];
    let expected = without_places(check(&[], &plain));
    assert_eq!(expected.len(), 1);
    for form in forms {
        let checked = check(&[], &form);
        let lines = form.replace("\r\n", "\n").replace('\r', "\n");
        let line = lines.lines().position(|line| line.contains("reclaimPolicy")).unwrap() + 1;
        assert_eq!(checked.finds("misplaced-field", "reclaimPolicy").line, line, "{form}");
        assert_eq!(without_places(checked), expected, "{form}");
    }
}

#[test]
fn a_file_that_does_not_parse_is_named_and_the_others_are_checked() {
    let folder = Folder::with(&[
        ("a.yaml", &format!("{CLASS}parameters:\n  a: \"{{{{ .PVCName }}}}\"\n   b: \"{{{{ .PVName }}}}\"\n")),
        ("b.yaml", &format!("{CLASS}{INDENTED}")),
        ("c.yaml", "metadata:\n\tname: tab\nkind: Pod\n"),
    ]);
    folder.write("d.yaml", CLASS.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    let checked = folder.check(&[".", "missing.yaml"]);
    checked.cannot_read(&["a.yaml:7:", "c.yaml:2:", "tab", "error: d.yaml:1:1", "missing.yaml: No such file"]);
    assert_eq!(checked.finds("misplaced-field", "reclaimPolicy").file, "b.yaml");
}

#[test]
fn documents_before_a_syntax_error_are_still_checked() {
    let checked = check(&[], &format!("{CLASS}{INDENTED}---\nkey: [unclosed\n"));
    checked.cannot_read(&["<stdin>:9:"]).finds("misplaced-field", "reclaimPolicy");
}

#[test]
fn the_encodings_that_kubectl_reads_are_read() {
    let text = format!("# café\n{CLASS}{INDENTED}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| u8::try_from(c).unwrap()).collect();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1] {
        let folder = Folder::with(&[]);
        folder.write("class.yaml", bytes);
        let checked = folder.check(&["."]);
        assert_eq!((checked.finds("misplaced-field", "reclaimPolicy").line, checked.output.code), (8, Some(1)));
    }
}

#[test]
fn a_pasted_no_break_space_and_a_lost_kind_are_named() {
    check(&[], &CLASS.replacen(": ", ":\u{a0}", 1)).cannot_read(&["<stdin>:2:", "no-break space"]);
    check(&[], &CLASS.replace("kind: StorageClass\n", "")).finds("invalid-field", "Write kind: StorageClass");
}
