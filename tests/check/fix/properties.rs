//! Seeded property tests: objects with known mistakes in any layout, and damaged files.

use std::fs;

use fastrand::Rng;
use proptest::prelude::*;
use serde_json::{Value, json};
use storage_gate::check::{self, Fixed, Options};
use storage_gate::output::Report;

use super::{FILE, read};
use crate::memory::CONFIG;
use crate::properties::{damaged, damaged_case, runs};
use crate::support::Folder;

/// Returns the text after `--fix`. Asserts that a second run changes nothing.
fn run_fix(text: &str) -> (String, Report) {
    let folder = Folder::with(&[(FILE, text)]);
    let options = Options { paths: vec![folder.0.path().join(FILE)], ..Options::default() };
    let run = || check::run_with_fixes(&options, &CONFIG, &mut Fixed::default()).unwrap();
    let (report, once) = (run(), read(&folder, FILE));
    assert_eq!(run().findings, report.findings);
    assert_eq!(fs::read_to_string(&options.paths[0]).unwrap(), once);
    assert!(!report.notes.iter().any(|note| note.contains("rounds")), "{report:#?}");
    (once, report)
}

/// An object with some mistakes, and the same object without them.
fn object(rng: &mut Rng, name: String) -> (Value, Value) {
    let zones = json!([{"matchLabelExpressions": [{"key": "topology.kubernetes.io/zone", "values": ["a", "b"]}]}]);
    let same = |wrong, right, value: Value| (wrong, value.clone(), right, value);
    let (mut bad, mistakes) = if rng.bool() {
        let mistakes = vec![
            same("parameters/type", "parameters/type", json!("gp3")),
            same("parameters/reclaimPolicy", "reclaimPolicy", json!("Retain")),
            same("parameters/mountOptions", "mountOptions", json!(["noatime", "discard"])),
            same("parameters/allowedTopologies", "allowedTopologies", zones),
            same("labels", "metadata/labels", json!({"app": "shop", "tier": "db"})),
            ("parameters/allowVolumeExpansion", json!("true"), "allowVolumeExpansion", json!(true)),
            ("metadata/volumeBindingMode", json!("immediate"), "volumeBindingMode", json!("Immediate")),
            ("parameters/throughtput", json!(250), "parameters/throughput", json!("250")),
            ("parameters/encrypted", json!("True"), "parameters/encrypted", json!("true")),
        ];
        (json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "provisioner": "ebs.csi.aws.com"}), mistakes)
    } else {
        let mistakes = vec![
            same("spec/nfs/mountOptions", "spec/mountOptions", json!(["hard"])),
            same("labels", "metadata/labels", json!({"tier": "gold"})),
            ("spec/reclaimPolicy", json!("retain"), "spec/persistentVolumeReclaimPolicy", json!("Retain")),
        ];
        let nfs = json!({"server": "nas.example.com", "path": "/shop"});
        let spec = json!({"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "nfs": nfs});
        (json!({"apiVersion": "v1", "kind": "PersistentVolume", "spec": spec}), mistakes)
    };
    bad["metadata"] = json!({"name": name});
    let mut good = bad.clone();
    for (wrong, written, right, meant) in mistakes.into_iter().filter(|_| rng.bool()) {
        *wrong.split('/').fold(&mut bad, |map, key| &mut map[key]) = written;
        *right.split('/').fold(&mut good, |map, key| &mut map[key]) = meant;
    }
    (bad, good)
}

/// Writes a tree in a random layout, with numbered comments.
struct Writer {
    rng: Rng,
    is_json: bool,
    comments: usize,
}

impl Writer {
    fn comment(&mut self, lead: &str) -> String {
        if self.is_json || self.rng.u8(..4) > 0 {
            return String::new();
        }
        self.comments += 1;
        format!("{lead}# note {}.", self.comments)
    }

    fn scalar(&mut self, value: &Value) -> String {
        match (value.as_str().filter(|_| !self.is_json), self.rng.u8(..4)) {
            (Some(text), 0) => format!("'{text}'"),
            (Some(text), 1..3) if !text.eq_ignore_ascii_case("true") => text.into(),
            _ => value.to_string(),
        }
    }

    /// The keys of a map in any order, or `None` for each item of a list.
    fn children<'v>(&mut self, value: &'v Value) -> Vec<(Option<String>, &'v Value)> {
        let entries = value.as_object().into_iter().flatten();
        let mut children: Vec<_> = entries.map(|(key, value)| (Some(self.scalar(&json!(key))), value)).collect();
        self.rng.shuffle(&mut children);
        children.extend(value.as_array().into_iter().flatten().map(|item| (None, item)));
        children
    }

    /// On one line if there is no `indent`.
    fn flow(&mut self, value: &Value, indent: Option<usize>) -> String {
        let (children, indent) = (self.children(value), indent.filter(|_| self.rng.u8(..4) > 0));
        let Some(last) = children.len().checked_sub(1) else { return self.scalar(value) };
        let line = |more: usize| indent.map_or(String::new(), |indent| format!("\n{}", " ".repeat(indent + more)));
        let mut text = String::from(if value.is_array() { "[" } else { "{" });
        for (index, (key, child)) in children.into_iter().enumerate() {
            text += &indent.map(|_| self.comment(&line(2))).unwrap_or_default();
            text += &(line(2) + &key.map(|key| key + ": ").unwrap_or_default());
            text += &self.flow(child, indent.map(|indent| indent + 2));
            text += if index < last || (!self.is_json && self.rng.bool()) { "," } else { "" };
            text += &indent.map(|_| self.comment(" ")).unwrap_or_default();
        }
        text + &line(0) + if value.is_array() { "]" } else { "}" }
    }

    /// Each line of the result starts with a newline.
    fn block(&mut self, value: &Value, indent: usize) -> String {
        let (line, mut text) = (format!("\n{}", " ".repeat(indent)), String::new());
        for (key, child) in self.children(value) {
            text += if self.rng.u8(..10) == 0 { "\n" } else { "" };
            text += &(self.comment(&line) + &line + &key.as_ref().map_or("-".into(), |key| format!("{key}:")));
            if (child.is_object() || child.is_array()) && self.rng.u8(..4) > 0 {
                let step = self.rng.usize(usize::from(child.is_object())..3) * 2;
                text += &(self.comment(" ") + &self.block(child, indent + step));
            } else {
                text += &format!(" {}{}", self.flow(child, Some(indent + 2)), self.comment("  "));
            }
        }
        text
    }
}

struct Case {
    text: String,
    expected: Vec<Value>,
    is_json: bool,
    comments: usize,
}

fn case(seed: u64) -> Case {
    let mut rng = Rng::with_seed(seed);
    let mut writer = Writer { rng: rng.fork(), is_json: rng.u8(..5) == 0, comments: 0 };
    let (mut text, mut expected) = (String::new(), Vec::new());
    for index in 0..if writer.is_json { 1 } else { rng.usize(1..3) } {
        let (mut bad, mut good) = object(&mut rng, format!("o{index}"));
        if rng.u8(..4) == 0 {
            [bad, good] = [bad, good].map(|item| json!({"apiVersion": "v1", "kind": "List", "items": [item]}));
        }
        text += if index > 0 { "\n---\n" } else { "" };
        text += &if writer.is_json || rng.u8(..5) == 0 {
            writer.flow(&bad, Some(0))
        } else {
            writer.block(&bad, 0)[1..].into()
        };
        expected.push(good);
    }
    text += if rng.bool() { "\n" } else { "" };
    let text = if rng.bool() { text.replace('\n', "\r\n") } else { text };
    Case { text, expected, is_json: writer.is_json, comments: writer.comments }
}

proptest! {
    #![proptest_config(runs(300))]

    #[test]
    fn known_mistakes_are_fixed_in_any_layout(seed: u64) {
        let Case { text, expected, is_json, comments } = case(seed);
        let (after, report) = run_fix(&text);
        let shown = format!("{text}\nbecame\n{after}\n{:?}", report.notes);
        if report.findings.is_empty() {
            prop_assert_eq!(serde_saphyr::from_multiple::<Value>(&after).unwrap(), expected, "{}", shown);
        } else {
            // `--fix` cannot move a comment or several lines into a map that is on one line.
            let declined = report.notes.iter().filter(|note| note.contains("cannot be edited safely")).count();
            prop_assert!(declined > 0 && text.contains('{'), "{}", shown);
        }
        prop_assert!(!report.notes.iter().any(|note| note.contains("would not parse to the intended")), "{}", shown);
        prop_assert!((1..=comments).all(|index| after.matches(&format!("# note {index}.")).count() == 1), "{}", shown);
        prop_assert!(!is_json || serde_json::from_str::<Value>(&after).is_ok(), "{}", shown);
        let line_ends = if text.contains('\r') { after.matches('\n').count() } else { 0 };
        prop_assert_eq!(after.matches("\r\n").count(), line_ends, "{}", shown);
    }

    #[test]
    fn a_damaged_file_settles_and_still_parses(
        text in prop_oneof![1 => damaged_case(), 4 => damaged(any::<u64>().prop_map(|seed| case(seed).text))],
    ) {
        let (after, report) = run_fix(&text);
        prop_assert!(after == text || report.failures.is_empty(), "{}\nbecame\n{}", text, after);
        let comments = |text: &str| text.matches(" # note").count();
        prop_assert!(after.matches("# note").count() >= comments(&text), "{}\nbecame\n{}", text, after);
    }
}
