//! One object of the input, and how complete it is.

use super::named_classes;
use super::schema::{self, Extent};
use super::type_meta::TypeMeta;
use crate::model::{Custom, DEFAULT_SNAPSHOT_MARKER, KUSTOMIZE};
use crate::prelude::*;
use crate::rules::files::invalid_field;
use crate::yaml::{Document, Mismatch};

pub struct Manifest {
    pub object: Object,
    pub file: usize,
    /// Which document of the file it is.
    pub document: usize,
    pub completeness: Completeness,
    /// What was found in its text, or in its chart.
    pub findings: Vec<Finding>,
    /// Findings from its chart on values that are written in another manifest, each with that manifest's index.
    pub placed_findings: Vec<(usize, Finding)>,
    /// The fields that it sets, if it may be a patch.
    pub fields: Vec<FieldPath>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Completeness {
    Complete,
    /// A required field is missing, and nothing suggests that it is a patch.
    Incomplete,
    Patch,
    /// A field that rules read has a placeholder or the wrong type.
    Unclear,
}

/// How a kustomization uses the file of a manifest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileUse {
    /// A kustomization names it as a patch.
    Patch,
    /// The file is among patches, so an incomplete object in it counts as a patch.
    LikelyPatch,
    /// A kustomization names it as a resource.
    Resource,
    Unknown,
}

impl Manifest {
    pub fn read(document: &Document<'_, '_>, file_use: FileUse, position: usize) -> Option<Self> {
        let Some(type_meta) = TypeMeta::of(document) else { return Self::custom(document, file_use, position) };
        let (kind, node) = (type_meta.kind, document.node);
        let decoded = yaml::decode(kind, node);
        let is_undecodable = decoded.is_none();
        let (object, mismatch) = decoded.or_else(|| Some((only_metadata(kind, node)?, None)))?;
        let completeness = match missing_fields(&object, node) {
            _ if file_use == FileUse::Patch || has_directive(node) => Completeness::Patch,
            _ if is_undecodable => Completeness::Unclear,
            MissingFields::None if mismatch.is_some() || is_unclear(kind, node) => Completeness::Unclear,
            MissingFields::None => Completeness::Complete,
            MissingFields::Many if file_use != FileUse::Resource => Completeness::Patch,
            _ if file_use == FileUse::LikelyPatch => Completeness::Patch,
            _ => Completeness::Incomplete,
        };
        let extent = match completeness {
            Completeness::Patch | Completeness::Incomplete => Extent::Fragment,
            _ if file_use == FileUse::Unknown => Extent::Whole,
            _ => Extent::Base,
        };
        let mut findings = schema::check(&object, node, extent);
        type_meta.check(&mut findings);
        if let Some(mismatch) = mismatch.filter(|_| kind.is_judged() || kind == Kind::Pod) {
            report_mismatch(node, mismatch, &mut findings);
        }
        let mut fields = Vec::new();
        if matches!(completeness, Completeness::Patch | Completeness::Incomplete) {
            node.walk(&mut |path, _| fields.push(path.clone()));
        }
        Some(Self { completeness, findings, fields, ..Self::of(object, 0, position) })
    }

    pub fn of(object: Object, file: usize, document: usize) -> Self {
        let (findings, placed_findings, fields) = Default::default();
        Self { object, file, document, completeness: Completeness::Complete, findings, placed_findings, fields }
    }

    /// An operator's resource, or a kustomization. A kustomization need not have `apiVersion` or `kind`.
    fn custom(document: &Document<'_, '_>, file_use: FileUse, position: usize) -> Option<Self> {
        let node = document.node;
        let generates =
            || ["configMapGenerator", "secretGenerator", "helmCharts"].iter().any(|key| node.entry(key).is_some());
        let (group, kind) = match (document.api_version.split_once('/').map_or("", |(group, _)| group), document.kind) {
            ("" | KUSTOMIZE, "" | "Kustomization") if generates() => (KUSTOMIZE, "Kustomization"),
            (KUSTOMIZE, kind) if generates() => (KUSTOMIZE, kind),
            (group, kind) if group.contains('.') && !group.ends_with(".k8s.io") && !kind.is_empty() => (group, kind),
            _ => return None,
        };
        let metadata = yaml::decode(Kind::Custom, node)?.0.meta().clone();
        let named_classes = named_classes::of(group, node);
        let custom = Custom { metadata, group: group.into(), kind: kind.into(), named_classes, ..Custom::default() };
        let mut manifest = Self::of(custom.into(), 0, position);
        if file_use == FileUse::Patch || (group != KUSTOMIZE && has_directive(node)) {
            manifest.completeness = Completeness::Patch;
            node.walk(&mut |path, _| manifest.fields.push(path.clone()));
        }
        Some(manifest)
    }
}

/// An object whose fields cannot be decoded is still checked as text, and counts as present.
fn only_metadata(kind: Kind, node: &Node<'_>) -> Option<Object> {
    let [name, namespace] = ["name", "namespace"].map(|key| node.text_at(&["metadata", key]));
    Object::decode(kind, serde_json::json!({"metadata": {"name": name, "namespace": namespace}})).ok()
}

fn has_directive(node: &Node<'_>) -> bool {
    let directs = |key: &str| key == "$patch" || key == "$retainKeys" || key.starts_with("$setElementOrder/");
    node.entries().iter().any(|entry| directs(&entry.key) || has_directive(&entry.node))
        || node.items().iter().any(has_directive)
}

enum MissingFields {
    None,
    /// One missing field, which a person may simply have forgotten.
    One,
    Many,
}

fn missing_fields(object: &Object, node: &Node<'_>) -> MissingFields {
    let lacks = |keys: &[&str]| node.get(keys).is_none();
    let of_two = |size: &[&str]| match (lacks(&["spec", "accessModes"]), lacks(size)) {
        (false, false) => MissingFields::None,
        (true, true) => MissingFields::Many,
        _ => MissingFields::One,
    };
    let pod = |keys: &[&str]| {
        let containers = node.get(keys).and_then(|pod| pod.get(&["containers"])).map_or(&[][..], Node::items);
        if containers.iter().any(|container| container.get(&["image"]).is_some()) {
            MissingFields::None
        } else {
            MissingFields::Many
        }
    };
    match object.kind {
        Kind::StorageClass if lacks(&["provisioner"]) => {
            let only_marks = node.entries().len() <= 3 && !lacks(&["metadata", "annotations"]);
            if only_marks { MissingFields::Many } else { MissingFields::One }
        }
        Kind::PersistentVolumeClaim => of_two(&["spec", "resources", "requests", "storage"]),
        Kind::PersistentVolume => of_two(&["spec", "capacity"]),
        Kind::HelmRelease
            if object.as_a().is_none_or(|it: &Release| it.source().is_none() && it.own_source().is_none()) =>
        {
            MissingFields::Many
        }
        Kind::Pod => pod(&["spec"]),
        Kind::CronJob => pod(&["spec", "jobTemplate", "spec", "template", "spec"]),
        kind if Kind::WORKLOADS.contains(&kind) => pod(&["spec", "template", "spec"]),
        _ => MissingFields::None,
    }
}

/// Whether a placeholder is in a field that affects the findings on other fields or other objects.
fn is_unclear(kind: Kind, node: &Node<'_>) -> bool {
    let fields: &[&[&str]] = match kind {
        Kind::StorageClass => &[&["provisioner"]],
        Kind::PersistentVolumeClaim => &[&["spec", "accessModes"], &["spec", "volumeMode"]],
        Kind::PersistentVolume => &[
            &["metadata", "labels"],
            &["spec", "accessModes"],
            &["spec", "claimRef"],
            &["spec", "storageClassName"],
            &["spec", "volumeMode"],
        ],
        Kind::HelmRepository => &[&["spec", "type"]],
        Kind::VolumeSnapshotClass => &[&["driver"], &["metadata", "annotations", DEFAULT_SNAPSHOT_MARKER]],
        _ => &[],
    };
    fields.iter().filter_map(|keys| node.get(keys)).any(|field| field.any_text(&is_placeholder))
}

fn report_mismatch(root: &Node<'_>, mismatch: Mismatch, findings: &mut Vec<Finding>) {
    let mut found = None;
    root.walk(&mut |path, node| {
        if found.is_none() && node.span == mismatch.span {
            found = Some((path.clone(), node.type_name()));
        }
    });
    let is_explained = |path: &FieldPath| findings.iter().any(|known| path.0.starts_with(&known.path.0));
    if let Some((path, actual)) = found.filter(|(path, _)| !is_explained(path)) {
        let message = format!("{path} is {actual}, but the API server accepts only {} there.", mismatch.expected);
        Findings::new(&invalid_field::RULE, findings).deny(path, message, format!("Make it {}.", mismatch.expected));
    }
}
