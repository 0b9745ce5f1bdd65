//! Runs the rows of tests/fixtures/drivers. Each catalogue entry whose result depends on the driver's release has one.

use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Object, Severity, Version};

use crate::{assert_verdict, claim, class, cluster, findings, object, yaml};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    why: String,
    provisioner: String,
    parameters: Option<Value>,
    /// More fields of the class.
    class: Option<Value>,
    /// The spec of a PVC. If it is set, the row checks this PVC.
    claim: Option<Value>,
    /// The spec of a hand-written PV. If it is set, the row checks this PV. By default the PV is ReadWriteOnce,
    /// and its CSI driver is `provisioner`.
    volume: Option<Value>,
    kubernetes: Option<Version>,
    /// `deny`, `warn` or `allow`.
    expect: String,
    rule: Option<String>,
    mention: Option<String>,
}

fn with(mut base: Value, patch: Value) -> Value {
    json_patch::merge(&mut base, &patch);
    base
}

fn volume(driver: &str, spec: &Value) -> Object {
    let base = json!({"accessModes": ["ReadWriteOnce"], "csi": {"driver": driver, "volumeHandle": "share"}});
    object(Kind::PersistentVolume, &json!({"metadata": {"name": "share"}, "spec": with(base, spec.clone())}))
}

fn mistake(row: &Row, config: &Config) -> Option<String> {
    let class = with(class(&row.provisioner, ""), json!({"parameters": row.parameters}));
    let class = object(Kind::StorageClass, &with(class, row.class.clone().unwrap_or(json!({}))));
    let claim =
        row.claim.as_ref().map(|spec| with(claim("resources: {requests: {storage: 10Gi}}"), json!({"spec": spec})));
    let subject = claim.map_or(class.clone(), |claim| object(Kind::PersistentVolumeClaim, &claim));
    let subject = row.volume.as_ref().map_or(subject, |spec| volume(&row.provisioner, spec));
    let found = findings(&subject, &cluster([class]), config, row.kubernetes.unwrap_or(Version::CURRENT).minor);

    let worst = found.iter().map(|finding| finding.severity).max();
    let is_named = found.iter().any(|finding| {
        Some(finding.severity) == worst
            && row.rule.as_deref() == Some(finding.rule.id)
            && row.mention.as_ref().is_some_and(|words| format!("{} {}", finding.message, finding.fix).contains(words))
    });
    let is_right = match row.expect.as_str() {
        "allow" => found.is_empty(),
        verdict => worst == Some(Severity::deny_if(verdict == "deny")) && is_named,
    };
    let found: Vec<_> = found.iter().map(|finding| (finding.severity, finding.rule.id, &finding.message)).collect();
    (!is_right).then(|| format!("{}, {}: expected {}, found {found:?}\n", row.provisioner, row.why, row.expect))
}

#[test]
fn only_what_every_release_refuses_is_denied() {
    let config = Config::parse("").unwrap();
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/drivers")).unwrap();
    let parse = |text: String| serde_saphyr::from_str::<Vec<Row>>(&text).unwrap();
    let rows: Vec<_> = files.flat_map(|file| parse(fs::read_to_string(file.unwrap().path()).unwrap())).collect();
    let wrong: String = rows.iter().filter_map(|row| mistake(row, &config)).collect();
    assert!(!rows.is_empty() && wrong.is_empty(), "{wrong}");
}

#[test]
fn the_worked_example_of_the_docs_is_true() {
    let page = include_str!("../../docs/configuration.md").split("### An example").nth(1).unwrap();
    let config = Config::parse(page.split("```").nth(1).unwrap().strip_prefix("yaml").unwrap()).unwrap();
    let rows: Vec<_> = page.lines().filter(|line| line.starts_with("| `{")).collect();
    assert_eq!(rows.len(), 6);
    for row in rows {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        let class =
            object(Kind::StorageClass, &with(class("nas.example.com", ""), json!({"parameters": yaml(cells[1])})));
        let claim = (!cells[2].is_empty()).then(|| with(claim(""), json!({"spec": yaml(cells[2])})));
        let subject = claim.map_or(class.clone(), |claim| object(Kind::PersistentVolumeClaim, &claim));
        let found = findings(&subject, &cluster([class]), &config, 34);
        assert_verdict(row, &found, &format!("{} {} {}", cells[3], found[0].rule.id, cells[4]));
    }
}
