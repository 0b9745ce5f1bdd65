//! An unknown object does not count as missing. If a rule knows less about the cluster, it must not report more.

use serde_json::Value;
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Object, Severity, Version};
use storage_gate::rules::{self, Context, Finding, Stage};
use storage_gate::view::Store;

use crate::object;

/// A class that cannot provision is denied unless we know that it has static PVs. Otherwise `check` could never deny
/// a class.
const DENIED_WITHOUT_PROOF: [(&str, Kind); 1] = [("driver-requirement", Kind::PersistentVolume)];

fn objects(text: &str) -> Vec<Object> {
    let documents: Vec<Value> = serde_saphyr::from_multiple(text).unwrap();
    let decode = |document: &Value| {
        let group = document["apiVersion"].as_str()?.split_once('/').map_or("", |(group, _)| group);
        Some(object(Kind::find(group, document["kind"].as_str()?)?, document))
    };
    documents.iter().filter_map(decode).collect()
}

fn findings(subject: &Object, all: &[Object], unknown: Option<Kind>, config: &Config) -> Vec<Finding> {
    let mut store: Store = all.iter().filter(|object| Some(object.kind) != unknown).cloned().collect();
    Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, Some(*kind) != unknown));
    rules::evaluate(subject, &Context::new(&store, &config.catalogue, Version::CURRENT, Stage::File))
}

#[test]
fn hiding_a_kind_adds_no_denial_and_states_no_absence() {
    let config = Config::parse("").unwrap();
    let files = ["cases", "cases/drivers"]
        .map(|folder| std::fs::read_dir(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    let files = files.into_iter().flatten().map(|file| file.unwrap().path());
    let cases = files
        .filter(|file| file.extension().is_some_and(|ending| ending == "yaml"))
        .map(|file| std::fs::read_to_string(file).unwrap());
    let of_objects =
        rules::FAMILIES.iter().filter(|family| !family.title.contains("only")).flat_map(|family| family.rules());
    let examples = of_objects.flat_map(|rule| [rule.example.bad(), rule.example.good()]);

    let mut compared = 0;
    for all in cases.chain(examples).map(|text| objects(&text)) {
        for (subject, hidden) in all.iter().flat_map(|subject| Kind::ALL.iter().map(move |kind| (subject, *kind))) {
            let known = findings(subject, &all, None, &config);
            for finding in findings(subject, &all, Some(hidden), &config) {
                let is_backed = |other: &Finding| other.rule == finding.rule && other.severity >= finding.severity;
                let is_excused = DENIED_WITHOUT_PROOF.contains(&(finding.rule.id, hidden));
                // A warning is allowed if only an unknown PV or namespace label could make it wrong.
                let may_be_served =
                    finding.severity == Severity::Warn && [Kind::PersistentVolume, Kind::Namespace].contains(&hidden);
                assert!(known.iter().any(is_backed) || is_excused || may_be_served, "without {hidden}: {finding:#?}");
                assert!(hidden != Kind::StorageClass || !finding.message.contains("no StorageClass"), "{finding:#?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn a_clone_is_not_denied_while_a_volume_that_would_take_it_may_exist() {
    let all = objects(
        "
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp3}, provisioner: example.com/nas}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: source}, spec: {storageClassName: gp3, resources: {requests: {storage: 20Gi}}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec: {storageClassName: gp3, resources: {requests: {storage: 10Gi}}, dataSource: {kind: PersistentVolumeClaim, name: source}}
",
    );
    let config = Config::parse("").unwrap();
    for (hidden, expected) in
        [(None, "deny"), (Some(Kind::PersistentVolume), "warn"), (Some(Kind::StorageClass), "warn")]
    {
        let found = findings(&all[2], &all, hidden, &config);
        crate::assert_verdict(&format!("{hidden:?}"), &found, &format!("{expected} impossible-restore needs 20Gi"));
    }
}
