//! The StorageClasses that a resource names, for operators that the catalogue does not know.

use crate::model::is_dns_subdomain;
use crate::prelude::*;

/// A policy only mentions classes. The resources of Argo CD and Flux contain a chart's values.
const OTHER_GROUPS: [&str; 5] = ["kyverno.io", "gatekeeper.sh", "policy.", "fluxcd.io", "argoproj.io"];
/// A class beside one of these keys is used for a PVC. Anywhere else, the operator may be about to create the class.
const CLAIM_WORDS: [&str; 4] = ["size", "resources", "accessmode", "capacity"];

/// Each with its field.
pub fn of(group: &str, resource: &Node<'_>) -> Vec<(FieldPath, String)> {
    let (mut found, mut off) = (Vec::new(), Vec::<FieldPath>::new());
    if OTHER_GROUPS.iter().any(|other| group.contains(other)) {
        return found;
    }
    resource.walk(&mut |path, section| {
        off.extend((section.text_at(&["enabled"]) == "false").then(|| path.clone()));
        for key in ["storageClassName", "storageClass"] {
            let name = section.text_at(&[key]);
            let is_of_claim =
                |key: &str| key == "storage" || CLAIM_WORDS.iter().any(|word| text::folded(key).contains(word));
            if is_dns_subdomain(name)
                && section.entries().iter().any(|entry| is_of_claim(&entry.key))
                && section.get(&["volumeName"]).is_none()
                && !path.starts_with("status")
                && !off.iter().any(|above| path.0.starts_with(&above.0))
            {
                found.push((path.join(path![key]), name.to_owned()));
            }
        }
    });
    found
}

/// The same for the YAML in a ConfigMap, from which OpenShift's monitoring takes its claim templates.
pub fn in_config(config_map: &Node<'_>) -> Vec<(FieldPath, String)> {
    let of_entry = |entry: &yaml::Entry<'_>| {
        let root = entry.node.written().and_then(|text| yaml::single(text).ok()?);
        let at = path!["data", entry.key.to_string()];
        Vec::from_iter(root.iter().flat_map(|root| of("", root)).map(|(path, name)| (at.join(path), name)))
    };
    config_map.get(&["data"]).into_iter().flat_map(Node::entries).flat_map(of_entry).collect()
}
