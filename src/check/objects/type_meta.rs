//! An object's `apiVersion` and `kind`. An object with a typo in either is still recognised, so that we can report the
//! typo.

use crate::model::text::{near_miss, sure_miss};
use crate::prelude::*;
use crate::rules::files::invalid_field;
use crate::yaml::Document;

pub struct TypeMeta<'d> {
    pub kind: Kind,
    written_kind: TypeField<'d>,
    api_version: TypeField<'d>,
}

struct TypeField<'d> {
    name: &'static str,
    /// As it is written, which may be a typo for `name`.
    key: &'d str,
    value: &'d str,
}

impl<'d> TypeField<'d> {
    fn read(node: &'d Node<'_>, name: &'static str, value: &'d str) -> Self {
        let mut entries = node.entries().iter();
        match value.is_empty().then(|| entries.find(|entry| near_miss(&entry.key, [name]).is_some())).flatten() {
            Some(typo) => Self { name, key: &typo.key, value: typo.node.written().unwrap_or_default() },
            None => Self { name, key: name, value },
        }
    }

    fn path(&self) -> FieldPath {
        path![self.key.to_owned()]
    }
}

impl<'d> TypeMeta<'d> {
    pub fn of(document: &Document<'d, '_>) -> Option<Self> {
        let written_kind = TypeField::read(document.node, "kind", document.kind);
        let api_version = TypeField::read(document.node, "apiVersion", document.api_version);
        let group = api_version.value.split_once('/').map_or("", |(group, _)| group);
        let has_metadata = || document.node.entries().iter().any(|entry| entry.key.eq_ignore_ascii_case("metadata"));
        let is_meant = |kind: &Kind| {
            let is_named = if written_kind.value.contains(|c: char| c.is_ascii_alphabetic()) {
                is_like(written_kind.value, kind.name())
            } else {
                api_version.value == current_api_version(*kind) && has_fields_of(document.node, *kind)
            };
            // Kustomize's own Kustomization has no spec, and needs no apiVersion.
            let is_kustomizes = *kind == Kind::Kustomization && document.node.get(&["spec"]).is_none();
            kind.is_judged() && is_named && !is_kustomizes && may_mean(api_version.value, *kind)
        };
        let has_both = !document.kind.is_empty() && !document.api_version.is_empty();
        let exact = Kind::find(group, document.kind).filter(|_| has_both);
        let kind = exact.or_else(|| Kind::ALL.iter().copied().find(is_meant).filter(|_| has_metadata()))?;
        Some(Self { kind, written_kind, api_version })
    }

    /// Adds its findings, in place of others on the same fields.
    pub fn check(&self, findings: &mut Vec<Finding>) {
        let kind = self.kind;
        if !kind.is_judged() {
            return;
        }
        // Another version of a workload or a release has other fields, and another group may be a real one.
        let (api_version, current) = (self.api_version.value, current_api_version(kind));
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let is_ours = is_served(api_version, kind)
            || api_version.eq_ignore_ascii_case(&current)
            || (is_storage(kind) && (!group.contains('.') || group == Kind::StorageClass.group()));
        let written = self.written_kind.value;
        let is_sure = is_ours && (written == kind.name() || sure_miss(written, [kind.name()]).is_some());
        let fix = |summary: String, edit: Edit| Fix::new(summary).safely(is_sure.then_some(edit));
        for field in [&self.api_version, &self.written_kind].into_iter().filter(|field| field.key != field.name) {
            findings.retain(|finding| finding.path != field.path());
            let message = format!(
                "The object has no {}: Kubernetes does not accept {} in its place.",
                field.name,
                quoted(field.key)
            );
            let edit = Edit::Move { from: field.path(), to: path![field.name] };
            Findings::new(&invalid_field::RULE, findings).deny(
                field.path(),
                message,
                fix(format!("Write {}.", field.name), edit),
            );
        }
        let mut out = Findings::new(&invalid_field::RULE, findings);
        if !is_served(self.api_version.value, kind) {
            let message = format!("Kubernetes serves no {kind} under apiVersion {}.", quoted(self.api_version.value));
            let edit = Edit::set(self.api_version.path(), &*current);
            out.deny(self.api_version.path(), message, fix(format!("Write apiVersion: {current}"), edit));
        }
        if self.written_kind.value != kind.name() {
            let message = format!("Kubernetes has no kind {}.", quoted(self.written_kind.value));
            let edit = Edit::set(self.written_kind.path(), kind.name());
            out.deny(self.written_kind.path(), message, fix(format!("Write kind: {kind}"), edit));
        }
    }
}

fn is_like(written: &str, known: &str) -> bool {
    written == known || near_miss(written, [known]).is_some()
}

/// For an object without a readable `kind`. Workloads are too much alike to tell apart.
fn has_fields_of(object: &Node<'_>, kind: Kind) -> bool {
    match kind {
        Kind::StorageClass => object.get(&["provisioner"]).is_some(),
        Kind::PersistentVolumeClaim => object.get(&["spec", "resources", "requests", "storage"]).is_some(),
        _ => kind == Kind::HelmRelease,
    }
}

fn is_storage(kind: Kind) -> bool {
    matches!(kind, Kind::StorageClass | Kind::PersistentVolumeClaim | Kind::PersistentVolume)
}

/// Other API groups have kinds with the same names. We do not check those.
fn may_mean(api_version: &str, kind: Kind) -> bool {
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    if is_storage(kind) {
        return !group.contains('.') || is_like(group, Kind::StorageClass.group());
    }
    ["", "v1"].contains(&api_version)
        || ["apps", "batch", "core"].contains(&group)
        || is_like(group, kind.group())
        || is_like(api_version, kind.group())
        || is_like(api_version, &current_api_version(kind))
}

fn current_api_version(kind: Kind) -> String {
    let version = if kind == Kind::HelmRelease { "v2" } else { kind.version().unwrap_or("v1") };
    if kind.group().is_empty() { version.into() } else { format!("{}/{version}", kind.group()) }
}

/// Some clusters in use still serve the beta versions of workloads, snapshots and Flux's kinds.
fn is_served(api_version: &str, kind: Kind) -> bool {
    match api_version.strip_prefix(&current_api_version(kind)) {
        Some("") => true,
        Some("beta1" | "beta2") => !is_storage(kind),
        _ => false,
    }
}
