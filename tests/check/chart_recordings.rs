//! Compares the catalogue's charts with what `helm template` rendered. See tests/recordings/README.md.

use std::fs;

use serde_json::{Value, json};
use storage_gate::catalogue::{Catalogue, KnownChart, PredictedObject};
use storage_gate::model::{Class, Kind, Release, text};

use crate::support::repository;

/// Objects that the chart's controller creates later, or that come from a subchart that was not rendered.
const NOT_RENDERED: [(&str, &str); 4] = [
    ("longhorn", "driver.longhorn.io"),
    ("longhorn", "longhorn-static"),
    ("rook-ceph-cluster", ".csi.ceph.com"),
    ("openebs", "csi"),
];

fn modelled(chart: &KnownChart, version: &str, values: &Value) -> Vec<PredictedObject> {
    let release = json!({"metadata": {"name": "store", "namespace": "storage"}, "spec": {"values": values}});
    let release: Release = serde_json::from_value(release).unwrap();
    let install = storage_gate::model::Install::of_release(&release);
    let written = chart.values(&install, Some(version));
    let predicted = chart.makes.iter().flat_map(|template| template.fill(&written));
    predicted.filter(|predicted| predicted.object.kind != Kind::Secret).collect()
}

/// The class in the form of a recording.
fn facts(class: &Class, predicted: &PredictedObject, recorded: &Value) -> Value {
    let parameters = class.parameters.iter().map(|(key, value)| {
        let value = match predicted.unquoted.iter().any(|(path, _)| path.keys().eq(["parameters", key])) {
            true => serde_json::from_str(value).unwrap(),
            false => json!(value.replace("{{ .Release.Namespace }}", "storage")),
        };
        (key.clone(), value)
    });
    let mut facts = json!({
        "kind": "StorageClass",
        "name": class.name(),
        "provisioner": class.provisioner,
        "default": class.is_default(),
        "parameters": Value::Object(parameters.collect()),
        "reclaimPolicy": class.reclaim_policy(),
        "volumeBindingMode": class.binding_mode(),
        // If we wrongly assume that an old version's class allows expansion, that causes no finding.
        "allowVolumeExpansion": class.allow_volume_expansion && recorded["allowVolumeExpansion"] == true,
        "mountOptions": class.mount_options,
    });
    let defaults = [json!(false), json!({}), json!([]), json!("Delete"), json!("Immediate")];
    facts.as_object_mut().unwrap().retain(|_, value| !defaults.contains(value));
    facts
}

fn differences(chart: &KnownChart, version: &str, row: &Value) -> Vec<String> {
    let (all, recorded) = (modelled(chart, version, &row["values"]), row["made"].as_array().unwrap());
    let is_it = |predicted: &PredictedObject, object: &Value| {
        let name = &predicted.object.meta().name;
        object["kind"] == predicted.object.kind.name() && (object["name"] == **name || text::is_placeholder(name))
    };
    let lacking = recorded.iter().filter(|object| !all.iter().any(|predicted| is_it(predicted, object)));
    let mut differences: Vec<_> = lacking.map(|object| format!("lacks {object}")).collect();
    for predicted in &all {
        let name = &predicted.object.meta().name;
        match (recorded.iter().find(|object| is_it(predicted, object)), predicted.object.as_a::<Class>()) {
            (Some(object), Some(class)) if facts(class, predicted, object) != *object => {
                differences.push(format!("has {}\n  for {object}", facts(class, predicted, object)));
            }
            (None, _) if !NOT_RENDERED.iter().any(|(own, part)| *own == chart.name && name.contains(part)) => {
                differences.push(format!("invents {}", predicted.object.reference()));
            }
            _ => {}
        }
    }
    differences
}

#[test]
fn each_chart_that_makes_classes_is_modelled_as_helm_renders_it() {
    let (catalogue, mut wrong) = (Catalogue::with(Vec::new()).unwrap(), String::new());
    for chart in catalogue.charts.all() {
        let Ok(rows) = fs::read_to_string(repository(&format!("tests/recordings/charts/{}.jsonl", chart.name))) else {
            assert!(!chart.has_classes(), "{} has no recording", chart.name);
            continue;
        };
        for row in rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            for version in row["versions"].as_array().unwrap().iter().filter_map(Value::as_str) {
                let differences = differences(chart, version, &row).into_iter();
                wrong.extend(differences.map(|difference| format!("{} {version} {difference}\n", chart.name)));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
