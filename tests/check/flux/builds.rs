//! Compares our builds with what kustomize-controller sent to the API server for the same repositories.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use storage_gate::check::source::Source;
use storage_gate::check::{FileOrigin, Repository};

use super::check;
use crate::memory::CONFIG;
use crate::support::repository;
use rig::tools;

fn recording(name: &str) -> PathBuf {
    repository(&format!("tests/recordings/flux-builds/{name}")).into()
}

/// Removes the labels and empty fields that the controller adds.
fn trim(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|key, field| {
            trim(field);
            let is_label = ["name", "namespace"].iter().any(|it| *key == format!("kustomize.toolkit.fluxcd.io/{it}"));
            !is_label && !field.is_null() && field.as_object().is_none_or(|map| !map.is_empty())
        }),
        Value::Array(items) => items.iter_mut().for_each(trim),
        _ => {}
    }
}

fn objects(stream: &str) -> Vec<Value> {
    let mut objects: Vec<Value> = serde_saphyr::from_multiple(stream).unwrap();
    objects.iter_mut().for_each(trim);
    objects.sort_by_key(|object| format!("{} {}", object["kind"], object["metadata"]["name"]));
    objects
}

fn build(root: &Path) -> String {
    let path = env::join_paths(tools::kubectl().parent()).unwrap();
    let repository = Repository { root: Some(root.into()), ..Repository::default() };
    let clusters = storage_gate::check::build_flux(
        &repository,
        &Source::default(),
        &[root.join("cluster")],
        &path,
        &CONFIG.catalogue,
    )
    .unwrap();
    let files = &clusters.builds[0].objects.files;
    let unit = |origin: &FileOrigin| if let FileOrigin::Built(by) = origin { Some(by.unit.clone()) } else { None };
    // The recordings do not have the entry's own objects.
    let applied = files.iter().filter(|file| unit(&file.origin) != unit(&files[0].origin));
    Vec::from_iter(applied.map(|file| &*file.text)).join("---\n")
}

#[test]
fn they_are_equal() {
    for name in [
        "default-exclusions",
        "generated",
        "overlay",
        "parent-patches-children",
        "substitution",
        "substitution-quoted-number",
        "substitution-without-variables",
    ] {
        let recorded = fs::read_to_string(recording(&format!("{name}.built.yaml"))).unwrap();
        assert_eq!(objects(&build(&recording(name))), objects(&recorded), "{name}");
    }
}

#[test]
fn they_fail_where_the_controller_failed() {
    for (name, rule, words) in [
        ("generated-with-stray-values", "build-failed", "missing Resource metadata"),
        ("sourceignore-drops-default-exclusions", "build-failed", "reads every YAML file in it as a manifest"),
        ("substitution-quoted-number", "variable-changes-type", "this is a number"),
    ] {
        assert_eq!(check(&recording(name), &[]).finds(rule, words).severity, "deny");
    }
}
