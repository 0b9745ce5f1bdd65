//! Much of a cluster is created outside its repository. So an object that is not in the repository is not always
//! missing. This module has the evidence that an object really is missing.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::check::objects::{FileOrigin, Objects};
use crate::model::Class;
use crate::prelude::*;
use crate::view::Answer;

#[derive(Default)]
pub struct Evidence {
    /// Whether the build is only a part of a cluster. Then only a typo or a wrong namespace counts as evidence.
    pub is_partial: bool,
    pub unbuilt: Vec<UnbuiltPart>,
    /// What the repository depends on but does not contain, such as its own source.
    pub created_elsewhere: HashSet<ObjectRef>,
    /// The kinds and names of objects in files that their folder's kustomization does not list.
    pub unlisted: HashSet<(Kind, String)>,
    /// How many files use each StorageClass, and how many Kustomizations each Namespace.
    pub uses: HashMap<Kind, HashMap<String, usize>>,
}

/// Something that could not be built.
pub struct UnbuiltPart {
    /// The namespaces in which it could have any object.
    pub namespaces: BTreeSet<String>,
    /// The kinds that it could have anywhere.
    pub kinds: BTreeSet<Kind>,
    /// Its names and addresses, folded.
    pub words: String,
}

impl Evidence {
    /// Counts the files that use each StorageClass. What a chart renders only repeats its values.
    pub fn count_classes(&mut self, objects: &Objects) {
        static CLASS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?m)^[^#\n]*?torageClass(?:Name)?"?: *["']?([a-z0-9][a-z0-9.-]*)"#).expect("valid")
        });
        let written = objects.files.iter().filter(|file| !matches!(file.origin, FileOrigin::Rendered(_)));
        let mut all = HashSet::new();
        for file in written {
            let lines = file.text.split([',', '\n']).filter(|line| line.contains("torageClass"));
            all.extend(lines.filter_map(|line| Some((CLASS.captures(line)?.get(1)?.as_str(), &file.name))));
        }
        let uses = self.uses.entry(Kind::StorageClass).or_default();
        all.into_iter().for_each(|(name, _)| *uses.entry(name.to_owned()).or_default() += 1);
    }

    /// The view of an input that the user says is the whole cluster. Answers about unbuilt parts stay incomplete.
    pub fn doubting<'a>(&'a self, files: &'a dyn View) -> impl View + 'a {
        Doubting { evidence: self, files }
    }

    fn may_be_unbuilt(&self, kind: Kind, namespace: &str) -> bool {
        let is_in = |own: &String| kind.is_namespaced() && (own == namespace || namespace.is_empty());
        self.unbuilt.iter().any(|part| part.kinds.contains(&kind) || part.namespaces.iter().any(is_in))
    }

    /// Set `may_lack_classes` if a chart that was not rendered may create classes.
    pub fn over<'a>(&'a self, files: &'a dyn View, may_lack_classes: bool) -> impl View + 'a {
        Evidenced { evidence: self, files, may_lack_classes }
    }

    /// Whether only the repository supplies the kind, and every part that could have it in this namespace was built.
    fn is_closed(&self, kind: Kind, namespace: &str) -> bool {
        (kind.is_flux() || kind == Kind::PersistentVolumeClaim || Kind::WORKLOADS.contains(&kind))
            && kind != Kind::ExternalArtifact
            && !self.is_partial
            && !self.may_be_unbuilt(kind, namespace)
    }

    fn uses(&self, kind: Kind) -> impl Iterator<Item = (&str, usize)> {
        self.uses.get(&kind).into_iter().flatten().map(|(name, count)| (name.as_str(), *count))
    }

    fn is_missing(&self, kind: Kind, namespace: &str, name: &str, files: &dyn View, may_lack_classes: bool) -> bool {
        if text::is_placeholder(name) || self.created_elsewhere.contains(&ObjectRef::new(kind, namespace, name)) {
            return false;
        }
        let filter = if kind.is_namespaced() { Filter::InNamespace } else { Filter::All };
        let made = files.ask_for_advice(&Query::new(kind, filter, namespace, ""));
        let own_uses = self.uses.get(&kind).and_then(|uses| uses.get(name)).copied().unwrap_or(1);
        let mut commoner: Vec<_> =
            self.uses(kind).filter(|(_, count)| *count > own_uses).map(|(name, _)| name).collect();
        commoner.sort_unstable();
        let generated = self.created_elsewhere.iter().filter(|id| (id.kind, &*id.namespace) == (kind, namespace));
        // A static PV's class needs no StorageClass.
        let of_volumes = (kind == Kind::StorageClass)
            .then(|| files.ask_for_advice(&Query::all(Kind::PersistentVolume)).summary(class_names));
        let of_volumes = of_volumes.as_deref().into_iter().flatten().map(String::as_str);
        let others = made.names().chain(commoner).chain(generated.map(|id| id.name.as_str())).chain(of_volumes);
        // Names that differ only in a number are siblings, not typos.
        let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit() || c == '-', "");
        let is_typo = text::near_miss(
            name,
            others.filter(|other| letters(other) != letters(name) || text::folded(other) == text::folded(name)),
        )
        .is_some();
        if self.is_partial {
            let is_elsewhere = || !files.ask_for_advice(&Query::new(kind, Filter::Name, "", name)).objects().is_empty();
            return is_typo || (kind.is_flux() && is_elsewhere());
        }
        let is_stray = !self.unbuilt.iter().any(|part| part.kinds.contains(&kind))
            && match kind {
                Kind::Namespace => {
                    let stem = text::folded(name.split('-').next().unwrap_or(name));
                    own_uses == 1
                        && !self.unbuilt.iter().any(|part| part.words.contains(&stem) || part.namespaces.contains(name))
                }
                Kind::StorageClass => {
                    let is_made = |used: &str| made.names().any(|own| own == used);
                    let mut other_uses = self.uses(kind).filter(|(used, _)| *used != name).peekable();
                    let is_odd_one =
                        own_uses == 1 && other_uses.peek().is_some() && other_uses.all(|(used, _)| is_made(used));
                    (is_odd_one || (!may_lack_classes && installs_all_storage(name, &made, files)))
                        && !CONVENTIONS.platform_classes.iter().any(|start| name.starts_with(start))
                        && !self.unbuilt.iter().any(|part| part.words.contains(&text::folded(name)))
                }
                _ => false,
            };
        is_typo || is_stray || self.is_closed(kind, namespace) || self.unlisted.contains(&(kind, name.to_owned()))
    }
}

/// A repository that installs a storage system also creates its classes. That is not true if the repository only adds a
/// class for a driver that is installed elsewhere. Such a driver's own class is often named after the driver.
fn installs_all_storage(missing: &str, classes: &Answer, files: &dyn View) -> bool {
    let provisioners = || classes.iter::<Class>().map(|class| class.provisioner.as_str());
    let drivers = files.ask_for_advice(&Query::all(Kind::CSIDriver));
    let is_installed = |name: &str| {
        drivers.names().any(|own| own == name) || (name.contains('/') && !name.starts_with("kubernetes.io/"))
    };
    provisioners().any(is_installed) && !provisioners().any(|name| name.split(['.', '/']).any(|word| word == missing))
}

fn class_names(volumes: &[Object]) -> BTreeSet<String> {
    volumes.iter().filter_map(Object::as_a::<Volume>).map(|volume| volume.class_name().to_owned()).collect()
}

struct Evidenced<'a> {
    may_lack_classes: bool,
    evidence: &'a Evidence,
    files: &'a dyn View,
}

impl View for Evidenced<'_> {
    fn ask(&self, query: &Query<'_>) -> Answer {
        let (mut answer, Self { evidence, files, may_lack_classes }) = (self.files.ask(query), self);
        let is_missing = |kind, namespace: &str| {
            let made = files.ask(&Query::key(kind, namespace, &query.name));
            made.objects().is_empty()
                && !made.is_unknown
                && evidence.is_missing(kind, namespace, &query.name, *files, *may_lack_classes)
        };
        answer.complete |= match query.filter {
            Filter::Key => is_missing(query.kind, &query.namespace),
            // A static PV could use the name of a class that does not exist, but hardly a misspelt name.
            Filter::FreeOfClass => !query.name.is_empty() && is_missing(Kind::StorageClass, ""),
            Filter::ReservedFor => true,
            _ => query.kind.is_namespaced() && evidence.is_closed(query.kind, &query.namespace),
        };
        answer
    }

    fn ask_for_advice(&self, query: &Query<'_>) -> Answer {
        self.files.ask_for_advice(query)
    }
}

struct Doubting<'a> {
    evidence: &'a Evidence,
    files: &'a dyn View,
}

impl View for Doubting<'_> {
    fn ask(&self, query: &Query<'_>) -> Answer {
        let mut answer = self.files.ask(query);
        answer.complete &= !self.evidence.may_be_unbuilt(query.kind, &query.namespace);
        answer
    }

    fn ask_for_advice(&self, query: &Query<'_>) -> Answer {
        self.files.ask_for_advice(query)
    }
}
