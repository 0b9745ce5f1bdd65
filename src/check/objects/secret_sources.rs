//! Signs that something in the input creates a Secret or ConfigMap once it is applied. We use them for the charts and
//! operators that the catalogue does not know.

use foldhash::HashSet;

use crate::prelude::*;
use crate::yaml::Document;

#[derive(Default)]
pub struct SecretSources {
    /// The words of documents that may ask for a Secret or ConfigMap by name.
    words: HashSet<String>,
    /// The names of custom resources. Operators name what they create after these.
    stems: HashSet<String>,
    /// The namespaces in which a chart is installed, or a role may create Secrets or ConfigMaps. Empty means all
    /// namespaces.
    namespaces: HashSet<String>,
}

impl SecretSources {
    pub fn note(&mut self, document: &Document<'_, '_>, kind: Option<Kind>) {
        let node = document.node;
        let group = document.api_version.split_once('/').map_or("", |(group, _)| group);
        let namespace = node.text_at(&["metadata", "namespace"]);
        match kind {
            Some(Kind::HelmRelease | Kind::K3sHelmChart) => {
                let target = Some(node.text_at(&["spec", "targetNamespace"])).filter(|target| !target.is_empty());
                self.namespaces.insert(target.unwrap_or(namespace).into());
            }
            Some(Kind::Secret | Kind::ConfigMap) if is_copied(node) => self.add_words(node.get(&["metadata", "name"])),
            Some(kind) if Kind::WORKLOADS.contains(&kind) => self.add_arguments(node),
            Some(_) => {}
            None if group == "rbac.authorization.k8s.io" => {
                let may_create = node.get(&["rules"]).is_some_and(|rules| rules.items().iter().any(grants_creation));
                self.namespaces.extend(may_create.then(|| if document.kind == "Role" { namespace } else { "" }.into()));
            }
            // The name and labels of a Service are often those of the application's ConfigMap.
            None if !document.kind.is_empty() && (!group.contains('.') || group == "networking.k8s.io") => {
                self.add_words(node.get(&["metadata", "annotations"]));
                self.add_words(node.get(&["spec", "tls"]));
            }
            None => {
                self.stems.insert(node.text_at(&["metadata", "name"]).into());
                self.add_words(Some(node));
            }
        }
    }

    pub fn append(&mut self, other: Self) {
        self.words.extend(other.words);
        self.stems.extend(other.stems);
        self.namespaces.extend(other.namespaces);
    }

    pub fn may_make(&self, namespace: &str, name: &str) -> bool {
        let mut stems = name.match_indices('-').flat_map(|(dash, _)| [&name[..dash], &name[dash + 1..]]);
        self.words.contains(name)
            || stems.any(|stem| self.stems.contains(stem))
            || [namespace, ""].iter().any(|namespace| self.namespaces.contains(*namespace))
            || (namespace.is_empty() && !self.namespaces.is_empty())
    }

    fn add_arguments(&mut self, node: &Node<'_>) {
        for entry in node.entries() {
            match &*entry.key {
                "command" | "args" | "value" => self.add_words(Some(&entry.node)),
                "volumes" | "volumeMounts" | "metadata" => {}
                _ => self.add_arguments(&entry.node),
            }
        }
        node.items().iter().for_each(|item| self.add_arguments(item));
    }

    fn add_words(&mut self, node: Option<&Node<'_>>) {
        let Some(node) = node else { return };
        let words = node.written().unwrap_or_default().split(|c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c));
        for word in words {
            if !self.words.contains(word) {
                self.words.insert(word.into());
            }
        }
        let below = node.entries().iter().map(|entry| &entry.node).chain(node.items());
        below.for_each(|node| self.add_words(Some(node)));
    }
}

/// Whether a tool copies it to other namespaces.
fn is_copied(object: &Node<'_>) -> bool {
    let annotations = object.get(&["metadata", "annotations"]).map_or(&[][..], Node::entries);
    annotations.iter().any(|entry| CONVENTIONS.copy_annotations.iter().any(|tool| entry.key.starts_with(tool)))
}

fn grants_creation(rule: &Node<'_>) -> bool {
    let lists =
        |key, words: [&str; 3]| rule.get(&[key]).is_some_and(|list| list.any_text(&|word| words.contains(&word)));
    lists("resources", ["secrets", "configmaps", "*"]) && lists("verbs", ["create", "patch", "*"])
}
