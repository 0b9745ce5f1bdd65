//! What the unbuilt parts of a tree could contain.

use super::document::Document;
use super::tree::{Tree, Unit};
use crate::check::build::evidence::UnbuiltPart;
use crate::model::is_dns_label;
use crate::prelude::*;

pub fn parts(tree: &Tree) -> Vec<UnbuiltPart> {
    let units = tree.units.iter().filter(|unit| unit.is_incomplete() && !unit.spec["kubeConfig"].is_object());
    let sets = tree.documents().filter(|document| document.kind == "ResourceSet");
    units.map(|unit| of_unit(unit, tree)).chain(sets.filter_map(of_resource_set)).collect()
}

fn of_unit(unit: &Unit, tree: &Tree) -> UnbuiltPart {
    let omissions = unit.build().into_iter().flat_map(|build| &build.inputs.omissions);
    let omissions = &Vec::from_iter(omissions.map(|omission| omission.names.clone()))[..];
    let source = unit.source.as_ref().map_or("", |source| &source.name);
    let words = text::folded(&format!("{} {source} {}", unit.id.name, omissions.concat()));
    let url = unit.source.as_ref().and_then(|id| tree.content(id)?["spec"]["url"].as_str()).unwrap_or_default();
    let addresses = if omissions.is_empty() { &[format!("{url} {}", unit.id.name)][..] } else { omissions };
    let has_only_definitions = |address: &String| {
        CONVENTIONS.flux_addresses.iter().any(|own| text::folded(address).contains(own))
            || address.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == "crd" || word == "crds")
    };
    let (mut namespaces, mut kinds) = (BTreeSet::new(), BTreeSet::new());
    match unit.spec["targetNamespace"].as_str() {
        _ if addresses.iter().all(has_only_definitions) => {}
        Some(namespace) => namespaces.extend([namespace.to_owned()]),
        None => kinds.extend(Kind::ALL.iter().filter(|kind| kind.is_flux())),
    }
    // What was left out of the build may rename these objects, or change their namespace.
    let changed = unit.documents.iter().filter(|_| unit.may_differ());
    kinds.extend(changed.filter_map(Document::id).map(|id| id.kind));
    UnbuiltPart { namespaces, kinds, words }
}

/// The Flux Operator creates a ResourceSet's objects from templates, which are YAML or text.
fn of_resource_set(set: &Document) -> Option<UnbuiltPart> {
    let (mut namespaces, mut kinds, mut is_anywhere) =
        (BTreeSet::from([set.namespace.clone()]), BTreeSet::new(), false);
    let mut add = |key: &str, value: &str| match key {
        "kind" => kinds.extend(Kind::ALL.iter().copied().filter(|kind| kind.name() == value)),
        "namespace" | "targetNamespace" if is_dns_label(value) => namespaces.extend([value.to_owned()]),
        "namespace" | "targetNamespace" => is_anywhere = true,
        _ => {}
    };
    yaml::single(&set.text).ok()??.get(&["spec"])?.walk(&mut |field, node| {
        let Some(value) = node.written() else { return };
        add(field.keys().next_back().unwrap_or_default(), value);
        for (key, value) in value.split(['\n', ',', '{', '}']).filter_map(|line| line.split_once(": ")) {
            add(key.trim_start_matches([' ', '-']), value.trim_matches([' ', '"', '\'']));
        }
    });
    kinds.retain(|kind| is_anywhere || !kind.is_namespaced());
    Some(UnbuiltPart { namespaces, kinds, words: text::folded(&set.text) })
}
