//! `doctor`'s text for each file of tests/recordings.

use std::fs;

use serde_json::{Value, json};

use super::diagnosis::diagnose;
use super::facts::Facts;
use super::output;
use super::problem::Diagnosis;
use crate::engine::Config;
use crate::model::{Kind, ObjectRef, Severity, Version, unix_seconds};

/// The objects of a recording, such as `csi/secret-missing`.
pub fn objects(name: &str) -> Vec<Value> {
    let file = format!("{}/tests/recordings/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let mut list: Value = serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    serde_json::from_value(list["items"].take()).unwrap()
}

pub fn facts(objects: &[Value]) -> Facts {
    facts_about(None, objects)
}

pub fn facts_about(focus: Option<ObjectRef>, objects: &[Value]) -> Facts {
    let mut facts = Facts::new(Version::CURRENT, None);
    facts.pods.focus = focus;
    Kind::listed()
        .chain([Kind::Secret, Kind::ConfigMap, Kind::HelmChartConfig])
        .for_each(|kind| facts.cluster.store.set_complete(kind, true));
    for object in objects {
        let (kind, json) = (object["kind"].as_str().unwrap(), object.to_string());
        let group = object["apiVersion"].as_str().unwrap().split_once('/').map_or("", |(group, _)| group);
        assert!(match (kind, Kind::find(group, kind)) {
            ("Event", _) => facts.events.add(&json),
            ("VolumeAttachment", _) => serde_json::from_str(&json).map(|read| facts.attachments.push(read)).is_ok(),
            ("Application", _) => facts.add(Kind::Application, &json),
            ("HelmChartConfig", _) => facts.add(Kind::HelmChartConfig, &json),
            (_, None) => true,
            (_, Some(kind)) => facts.add(kind, &json),
        });
    }
    facts.add_competing_bare_pods();
    facts
}

/// `age` seconds after the last object was created.
pub fn time(objects: &[Value], age: i64) -> i64 {
    let created = objects.iter().filter_map(|object| unix_seconds(object["metadata"]["creationTimestamp"].as_str()?));
    created.max().unwrap_or_default() + age
}

pub fn diagnosis(objects: &[Value], age: i64) -> Diagnosis {
    diagnose(&facts(objects), &Config::parse("").unwrap(), time(objects, age))
}

pub fn text_of(diagnosis: &Diagnosis) -> String {
    let mut text = anstream::StripStream::new(Vec::new());
    output::write_text(diagnosis, &mut text).unwrap();
    String::from_utf8(text.into_inner()).unwrap()
}

pub fn report(objects: &[Value], age: i64) -> String {
    text_of(&diagnosis(objects, age))
}

#[test]
fn the_text_for_each_recording_is_as_reviewed() {
    for folder in ["argocd", "csi", "flux", "flux-conditions"] {
        let files = fs::read_dir(format!("{}/tests/recordings/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        files.sort();
        let reports = files.iter().map(|file| {
            let name = file.file_stem().unwrap().display();
            format!("# {name}\n{}\n", report(&objects(&format!("{folder}/{name}")), 180))
        });
        insta::assert_snapshot!(folder, reports.collect::<String>());
    }
}

#[test]
fn each_csi_recording_has_its_true_root_and_no_other() {
    let released = "pvc-59892630-1ced-4c5d-8602-dc0b4969fca5";
    for (recording, rule, kind, name) in [
        ("capacity-exhausted-late", "provisioning-failed", Kind::PersistentVolumeClaim, "data"),
        ("clone-source-stuck", "missing-secret", Kind::StorageClass, "clone-source-stuck"),
        ("delete-claim-in-use", "deletion-blocked", Kind::PersistentVolumeClaim, "data"),
        ("grow-refused", "resize-stalls", Kind::PersistentVolumeClaim, "data"),
        ("late-nodename", "node-name-skips-binding", Kind::Deployment, "app"),
        ("no-csidriver-object-driver-error", "provisioning-failed", Kind::PersistentVolumeClaim, "data"),
        ("provisioner-stopped", "claim-pending", Kind::PersistentVolumeClaim, "data"),
        ("quota-statefulset", "exceeds-quota", Kind::StatefulSet, "app"),
        ("released-same-name", "volume-cannot-bind", Kind::PersistentVolume, released),
        ("restore-ref-kind-slip", "misspelt-data-source", Kind::PersistentVolumeClaim, "data"),
        ("restore-snapclass-missing", "snapshot-class-not-found", Kind::VolumeSnapshot, "nightly"),
        ("restore-two-default-snapclasses", "no-default-snapshot-class", Kind::VolumeSnapshot, "nightly"),
        ("secret-missing", "missing-secret", Kind::StorageClass, "secret-missing"),
        ("secret-red-herring", "data-source-unavailable", Kind::PersistentVolumeClaim, "data"),
        ("topology-key-on-no-node", "unknown-topology-key", Kind::StorageClass, "topology-key-on-no-node"),
    ] {
        let problems = diagnosis(&objects(&format!("csi/{recording}")), 180).problems;
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Deny);
        let roots: Vec<_> = errors.map(|error| (error.rule.id, error.subject.kind, &*error.subject.name)).collect();
        assert_eq!(roots, [(rule, kind, name)], "{recording}");
    }
    for age in [180, 86_400] {
        assert!(report(&objects("csi/grow-awaits-node"), age).starts_with("Nothing is stuck.\n"));
    }
}

#[test]
fn a_release_that_timed_out_only_needs_a_reset_once_its_claim_has_bound() {
    let mut list = objects("flux/release-retrying");
    let metadata = json!({"namespace": "release-retrying", "name": "app-data", "annotations": {"meta.helm.sh/release-name": "app"}});
    list.extend([
        json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "gp2"}, "provisioner": "ebs.csi.aws.com"}),
        json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "status": {"phase": "Bound"}}),
    ]);
    insta::assert_snapshot!("bound", report(&list, 180));
}
