//! The fields that are set by the `patches` of Kustomize's and Flux's Kustomizations. The values of these fields in a
//! base do not count.

use crate::model::is_dns_subdomain;
use crate::prelude::*;

/// A target's kind and name, each empty for any, and a JSON pointer.
type Override = (String, String, String);

/// The fields of a workload that decide where its app's data goes, and who may write there.
const POD_FIELDS: [&str; 13] = [
    "affinity",
    "annotations",
    "args",
    "command",
    "env",
    "envFrom",
    "initContainers",
    "nodeName",
    "nodeSelector",
    "securityContext",
    "volumeClaimTemplates",
    "volumeMounts",
    "volumes",
];

#[derive(Default)]
pub struct Overrides {
    set: HashSet<Override>,
    /// The names of the HelmReleases whose values are patched.
    releases: HashSet<String>,
    /// The targets in which one of `POD_FIELDS` is patched.
    pods: HashSet<(String, String)>,
}

/// The kind and name of each target that selects the object.
fn selecting(object: &Object) -> impl Iterator<Item = (String, String)> {
    let (kind, name) = (object.kind.name(), object.meta().name.as_str());
    [(kind, name), (kind, ""), ("", name), ("", "")].into_iter().map(|(kind, name)| (kind.into(), name.into()))
}

impl Overrides {
    /// `read` gives the text of a patch that is a file.
    pub fn add(&mut self, kustomization: &Node<'_>, read: &dyn Fn(&str) -> Option<String>) {
        let lists = ["patches", "patchesJson6902"].into_iter().filter_map(|field| kustomization.get(&[field]));
        for entry in lists.flat_map(Node::items) {
            let Some(text) = read(entry.text_at(&["path"])).or_else(|| Some(entry.get(&["patch"])?.written()?.into()))
            else {
                continue;
            };
            let Ok(Some(patch)) = yaml::single(&text) else { continue };
            let (kind, name) = match entry.get(&["target"]) {
                Some(target) => (target.text_at(&["kind"]), target.text_at(&["name"])),
                None => (patch.text_at(&["kind"]), patch.text_at(&["metadata", "name"])),
            };
            // A target's name may be a regular expression.
            let name = if is_dns_subdomain(name) { name } else { "" };
            for pointer in pointers(&patch) {
                if pointer.starts_with("/spec/values") && ["", Kind::HelmRelease.name()].contains(&kind) {
                    self.releases.insert(name.into());
                }
                if pointer.starts_with("/spec/") && pointer.split('/').any(|key| POD_FIELDS.contains(&key)) {
                    self.pods.insert((kind.into(), name.into()));
                }
                self.set.insert((kind.into(), name.into(), pointer));
            }
            // A parent gives its children their patches.
            patch.get(&["spec"]).into_iter().for_each(|spec| self.add(spec, &|_| None));
        }
    }

    pub fn append(&mut self, other: Self) {
        self.set.extend(other.set);
        self.releases.extend(other.releases);
        self.pods.extend(other.pods);
    }

    /// Whether a patch may set the field, or one of its parents.
    pub fn covers(&self, object: &Object, field: &FieldPath) -> bool {
        !self.set.is_empty()
            && (1..=field.0.len())
                .map(|length| FieldPath(field.0[..length].into()).pointer())
                .any(|pointer| selecting(object).any(|(kind, name)| self.set.contains(&(kind, name, pointer.clone()))))
    }

    pub fn changes_pod_of(&self, object: &Object) -> bool {
        selecting(object).any(|target| self.pods.contains(&target))
    }

    pub fn changes_values_of(&self, release: &str) -> bool {
        self.releases.contains(release) || self.releases.contains("")
    }
}

/// What a JSON patch or a strategic merge patch sets.
fn pointers(patch: &Node<'_>) -> Vec<String> {
    let operations = patch.items().iter().filter(|operation| operation.text_at(&["op"]) != "test");
    let mut pointers: Vec<_> = operations.map(|operation| operation.text_at(&["path"]).to_owned()).collect();
    if patch.is_map() {
        patch.walk(&mut |path, node| {
            let is_merged = node.is_map() || node.items().iter().any(Node::is_map);
            let identifies =
                ["apiVersion", "kind"].iter().any(|key| path.starts_with(key)) || path.keys().last() == Some("name");
            pointers.extend((!is_merged && !identifies).then(|| path.pointer()));
        });
    }
    pointers
}
