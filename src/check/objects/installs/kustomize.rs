//! An entry of a kustomization's `helmCharts`.

use super::declared::{Declared, Located};
use super::references::text;
use super::remote::Remote;
use crate::model::{Chart, Install, VersionRange};
use crate::prelude::*;

/// What Helm calls a release that was given no name.
pub const UNNAMED_RELEASE: &str = "release-name";

/// `at` is the entry's index, and `namespace` the one that a kustomization gives to all its objects.
pub fn declare(
    owner: usize,
    entry: &Value,
    at: usize,
    namespace: Option<&str>,
    locate: &mut dyn FnMut(&str) -> Located,
) -> Declared {
    let (name, version) = (text(&entry["name"]), &entry["version"]);
    let chart = Chart::at(name, if version.is_null() { Some(VersionRange::ANY) } else { version.as_str() });
    let (release, namespace) = (entry["releaseName"].as_str(), namespace.unwrap_or(text(&entry["namespace"])));
    let install =
        Install::new(ObjectRef::new(Kind::Custom, "", name), release.unwrap_or(UNNAMED_RELEASE), namespace, chart);
    let mut declared = Declared::new(owner, path!["helmCharts", at, "name"], install);
    declared.remote = entry["repo"].as_str().map(|repository| Remote::new(repository, name, version));
    declared.skips_crds = entry["includeCRDs"] != true;
    declared.version = text(&entry["kubeVersion"]).parse().ok();
    declared.api_versions = json::texts(&entry["apiVersions"]).map(String::from).collect();

    let (inline, origin) = (&entry["valuesInline"], declared.at(path!["helmCharts", at, "valuesInline"]));
    let merge = text(&entry["valuesMerge"]);
    if merge == "merge" {
        declared.add(inline, origin.clone());
    }
    if let Some(file) = entry["valuesFile"].as_str().filter(|_| merge != "replace" || inline.is_null()) {
        declared.add_file(file, locate(file));
    }
    if merge != "merge" {
        declared.add(inline, origin);
    }
    for file in items(&entry["additionalValuesFiles"]).iter().map(text) {
        declared.add_file(file, locate(file));
    }
    declared
}
