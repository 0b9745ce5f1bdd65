//! The commands that we print. Each is one line, loses no data, and does no harm when it is run twice or much later.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::edit::{self, Edit};
use super::repair::{Change, Repair};
use crate::model::program::{self, ClusterFlags};
use crate::model::{Kind, ObjectRef, text};
use crate::path;

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    line: String,
    /// The same change as data, if `doctor --fix` may apply it.
    pub repair: Option<Arc<Repair>>,
    /// The Flux object that this command fetches and reconciles. That object needs no retry afterwards.
    pub refetches: Option<Box<ObjectRef>>,
}

impl Command {
    fn of(program: &str) -> Self {
        Self { line: program.to_owned(), repair: None, refetches: None }
    }

    fn with_cluster_flags(self, context_flag: &str) -> Self {
        let ClusterFlags { kubeconfig, context } = program::cluster_flags();
        let flags = [("--kubeconfig", kubeconfig), (context_flag, context)];
        self.with(flags.into_iter().filter_map(|(flag, value)| Some([flag, value.as_deref()?])).flatten())
    }

    /// Appends arguments, and quotes them for a shell.
    pub fn with<'a>(mut self, arguments: impl IntoIterator<Item = &'a str>) -> Self {
        self.line.extend(arguments.into_iter().map(|argument| format!(" {}", text::shell(argument))));
        self
    }

    pub fn in_namespace(self, namespace: &str) -> Self {
        self.with(["-n", namespace].into_iter().filter(|_| !namespace.is_empty()))
    }

    pub fn kubectl<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of("kubectl").with_cluster_flags("--context").with(arguments)
    }

    /// `storage-gate VERB`.
    pub fn our(verb: &str) -> Self {
        Self::of(&program::command(verb)).with_cluster_flags("--context")
    }

    /// `storage-gate VERB KIND/NAME ARGUMENTS -n NAMESPACE`.
    pub fn ours<'a>(verb: &str, id: &ObjectRef, arguments: impl IntoIterator<Item = &'a str>) -> Self {
        let command = Self::of(&program::command(verb)).with([&*format!("{}/{}", id.kind.word(), id.name)]);
        command.with(arguments).in_namespace(&id.namespace).with_cluster_flags("--context")
    }

    /// `kubectl VERB KIND NAME -n NAMESPACE`.
    pub fn on(verb: &str, id: &ObjectRef) -> Self {
        Self::kubectl(verb.split(' ')).with([&*id.kind.word(), &id.name]).in_namespace(&id.namespace)
    }

    pub fn helm(verb: &str, release: &ObjectRef) -> Self {
        let helm = Self::of("helm").with_cluster_flags("--kube-context");
        helm.with(verb.split(' ')).with([&*release.name]).in_namespace(&release.namespace)
    }

    /// `flux VERB KIND NAME -n NAMESPACE`. The few kinds that `flux` has no word for are described instead.
    pub fn flux(verb: &str, id: &ObjectRef) -> Self {
        let kind = match id.kind {
            Kind::HelmRelease => "hr",
            Kind::Kustomization => "kustomization",
            Kind::GitRepository => "source git",
            Kind::HelmRepository => "source helm",
            Kind::OCIRepository => "source oci",
            Kind::Bucket => "source bucket",
            Kind::HelmChart => "source chart",
            _ => return Self::on("describe", id),
        };
        let flux = Self::of("flux").with_cluster_flags("--context");
        flux.with([verb]).with(kind.split(' ')).with([&*id.name]).in_namespace(&id.namespace)
    }

    /// Fetches the source first, so that a change in the repository is seen.
    pub fn refetch(id: &ObjectRef) -> Self {
        Self { refetches: Some(Box::new(id.clone())), ..Self::flux("reconcile", id).with(["--with-source"]) }
    }

    /// A repair that needs more than one harmless step, so only `doctor --fix` can apply it.
    pub fn repairing(repair: Repair) -> Self {
        Self::ours("doctor", &repair.subject, ["--fix"]).meaning(repair)
    }

    pub fn meaning(self, repair: Repair) -> Self {
        Self { repair: Some(Arc::new(repair)), ..self }
    }

    /// The same line, for a change that the user has to choose.
    pub fn as_example(self) -> Self {
        Self { repair: None, ..self }
    }

    /// Uses kubectl if one command is enough. A move needs the stored value, which we do not print.
    pub fn patch(id: &ObjectRef, edits: Vec<Edit>) -> Self {
        let repair = Repair::new(id, Change::Patch(edits.clone()));
        if edits.iter().any(|edit| matches!(edit, Edit::Move { .. })) {
            return Self::repairing(repair);
        }
        let mark = match &edits[..] {
            [Edit::Set { path, value: Value::String(value) }] => edit::mark_at(path).zip(Some(value)),
            _ => None,
        };
        let command = match mark {
            Some(((map, key), value)) => {
                let verb = if map == "labels" { "label" } else { "annotate" };
                Self::kubectl([verb, &id.kind.word(), &id.name, &format!("{key}={value}"), "--overwrite"])
            }
            None => Self::patch_each(id.kind, [&*id.name], &edit::merge_patch(&edits, &Value::Null)),
        };
        command.in_namespace(&id.namespace).meaning(repair)
    }

    /// The patch is YAML where it can be, as Helm prints a warning with a backslash before each double quote.
    pub fn patch_each<'a>(kind: Kind, names: impl IntoIterator<Item = &'a str>, patch: &Value) -> Self {
        let written = match patch.as_object().filter(|map| map.len() == 1) {
            Some(map) => entries(map),
            None => patch.to_string(),
        };
        let merge = ["--type", "merge"].into_iter().filter(|_| kind.is_optional());
        Self::kubectl(["patch", &kind.word()]).with(names).with(merge).with(["-p", &written])
    }

    pub fn annotate(id: &ObjectRef, key: &str, value: &str) -> Self {
        Self::patch(id, vec![Edit::set(path!["metadata", "annotations", key.to_owned()], value)])
    }

    pub fn retain(volume: &str) -> Self {
        let retain = Edit::set(path!["spec", "persistentVolumeReclaimPolicy"], "Retain");
        Self::patch(&ObjectRef::new(Kind::PersistentVolume, "", volume), vec![retain])
    }

    pub fn create_namespace(name: &str) -> Self {
        let id = ObjectRef::new(Kind::Namespace, "", name);
        Self::on("create", &id).meaning(Repair::new(&id, Change::CreateNamespace))
    }

    pub fn as_str(&self) -> &str {
        &self.line
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}

/// A map's entries as YAML on one line.
fn entries(map: &serde_json::Map<String, Value>) -> String {
    let is_size = |word: &str| word.ends_with('i') && crate::model::Size::new(word).bytes().is_some();
    let entries = map.iter().map(|(key, value)| match value {
        Value::Object(inner) => format!("{}: {{{}}}", text::yaml(key), entries(inner)),
        Value::String(word) if is_size(word) => format!("{}: {word}", text::yaml(key)),
        Value::String(word) => format!("{}: {}", text::yaml(key), text::yaml(word)),
        other => format!("{}: {other}", text::yaml(key)),
    });
    entries.collect::<Vec<_>>().join(", ")
}
