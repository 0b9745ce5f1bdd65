//! The catalogue's charts against what `helm template` rendered. tests/recordings/README.md describes the files.

use std::fs;

use serde_json::{Value, json};
use storage_gate::catalogue::{Catalogue, Made, Maker};
use storage_gate::model::{Class, Kind, Release, text};

use crate::support::repository;

/// What the chart's controller makes later, or a subchart that was not rendered.
const NOT_RENDERED: [(&str, &str); 4] = [
    ("longhorn", "driver.longhorn.io"),
    ("longhorn", "longhorn-static"),
    ("rook-ceph-cluster", ".csi.ceph.com"),
    ("openebs", "csi"),
];

fn modelled(maker: &Maker, version: &str, values: &Value) -> Vec<Made> {
    let release = json!({"metadata": {"name": "store", "namespace": "storage"}, "spec": {"values": values}});
    let release: Release = serde_json::from_value(release).unwrap();
    let written = maker.values(&release, Some(version));
    let made = maker.makes.iter().flat_map(|template| template.fill(&written));
    made.filter(|made| made.object.kind != Kind::Secret).collect()
}

/// The class in the form of a recording.
fn facts(class: &Class, made: &Made, recorded: &Value) -> Value {
    let parameters = class.parameters.iter().map(|(key, value)| {
        let value = match made.unquoted.iter().any(|(path, _)| path.keys().eq(["parameters", key])) {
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
        // To take an old version's class for expandable causes no finding.
        "allowVolumeExpansion": class.allow_volume_expansion && recorded["allowVolumeExpansion"] == true,
        "mountOptions": class.mount_options,
    });
    let defaults = [json!(false), json!({}), json!([]), json!("Delete"), json!("Immediate")];
    facts.as_object_mut().unwrap().retain(|_, value| !defaults.contains(value));
    facts
}

fn differences(maker: &Maker, version: &str, row: &Value) -> Vec<String> {
    let (all, recorded) = (modelled(maker, version, &row["values"]), row["made"].as_array().unwrap());
    let is_it = |made: &Made, object: &Value| {
        let name = &made.object.meta().name;
        object["kind"] == made.object.kind.name() && (object["name"] == **name || text::is_placeholder(name))
    };
    let lacking = recorded.iter().filter(|object| !all.iter().any(|made| is_it(made, object)));
    let mut differences: Vec<_> = lacking.map(|object| format!("lacks {object}")).collect();
    for made in &all {
        let name = &made.object.meta().name;
        match (recorded.iter().find(|object| is_it(made, object)), made.object.as_a::<Class>()) {
            (Some(object), Some(class)) if facts(class, made, object) != *object => {
                differences.push(format!("has {}\n  for {object}", facts(class, made, object)));
            }
            (None, _) if !NOT_RENDERED.iter().any(|(chart, part)| *chart == maker.name && name.contains(part)) => {
                differences.push(format!("invents {}", made.object.reference()));
            }
            _ => {}
        }
    }
    differences
}

#[test]
fn each_chart_that_makes_classes_is_modelled_as_helm_renders_it() {
    let (catalogue, mut wrong) = (Catalogue::with(Vec::new()).unwrap(), String::new());
    for maker in catalogue.makers.all() {
        let Ok(rows) = fs::read_to_string(repository(&format!("tests/recordings/charts/{}.jsonl", maker.name))) else {
            assert!(!maker.has_classes(), "{} has no recording", maker.name);
            continue;
        };
        for row in rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            for version in row["versions"].as_array().unwrap().iter().filter_map(Value::as_str) {
                let differences = differences(maker, version, &row).into_iter();
                wrong.extend(differences.map(|difference| format!("{} {version} {difference}\n", maker.name)));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
