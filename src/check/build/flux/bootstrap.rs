//! Signs in a repository of what its owner creates before Flux runs, by a script or by hand.

use super::tree::{State, Tree};
use crate::check::build::kustomize::artifact::Artifact;
use crate::check::source::Source;
use crate::prelude::*;

/// Parts of the paths of files that install things.
const INSTALLERS: [&str; 2] = ["helmfile", "bootstrap/"];
/// Parts of the paths of files in which a single line may install something.
const SCRIPTS: [&str; 7] = ["readme", "makefile", "taskfile", "justfile", "talos", "ansible", "scripts/"];
const SCRIPT_ENDINGS: [&str; 3] = [".sh", ".just", ".md"];
/// Too many charts have these words in their names.
const COMMON_WORDS: [&str; 7] = ["kube", "kubernetes", "operator", "stack", "controller", "manager", "system"];
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Bootstrap {
    /// The text of the files that install things.
    installers: String,
    /// The words of the lines that mention CRDs, in any of the files.
    crd_words: HashSet<String>,
    objects: HashSet<ObjectRef>,
    /// Each Namespace in a folder without a kustomization, with its folder at the top of the repository.
    loose_namespaces: Vec<(String, String)>,
}

impl Bootstrap {
    pub fn of(source: &Source, repository: &Artifact) -> Self {
        let mut bootstrap = Self::default();
        for (path, file) in repository.below("") {
            let lower = path.to_lowercase();
            let is_installer = INSTALLERS.iter().any(|part| lower.contains(part)) || lower.ends_with(".tf");
            let is_script = SCRIPTS.iter().any(|part| lower.contains(part))
                || SCRIPT_ENDINGS.iter().any(|ending| lower.ends_with(ending));
            let is_yaml = lower.ends_with(".yaml") || lower.ends_with(".yml");
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            let is_loose = is_yaml && repository.kustomization_in(folder).is_none();
            let is_read = (is_installer || is_script || is_loose) && source.size(file) <= Some(MAX_FILE_BYTES);
            let Some(Ok(text)) = is_read.then(|| source.text(file)) else { continue };
            if is_installer || is_script {
                text.lines().for_each(|line| bootstrap.add_line(line));
            }
            if is_installer {
                bootstrap.objects.extend(objects_in(&text).into_iter().filter(|_| is_yaml));
                bootstrap.installers += &text;
            } else if is_loose && text.contains("Namespace") {
                let top = path.split('/').next().unwrap_or_default();
                let namespaces = objects_in(&text).into_iter().filter(|id| id.kind == Kind::Namespace);
                bootstrap.loose_namespaces.extend(namespaces.map(|id| (id.name, top.to_owned())));
            }
        }
        bootstrap
    }

    fn add_line(&mut self, line: &str) {
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches(['`', '"', '\''])).collect();
        for run in words.windows(3) {
            if let ["create", "namespace" | "ns", name] = run {
                self.objects.insert(ObjectRef::new(Kind::Namespace, "", name));
            }
        }
        let line = line.to_lowercase();
        if line.contains("crd") {
            self.crd_words.extend(line.split(|c: char| !c.is_ascii_alphanumeric()).map(String::from));
        }
    }

    /// Whether the chart, or its CRDs alone, may be installed first. `release` is the name of its HelmRelease.
    pub fn installs_crds(&self, chart: &str, release: &str) -> bool {
        let mut words = chart.split('-').filter(|word| word.len() > 3 && !COMMON_WORDS.contains(word));
        [chart, release].iter().any(|name| self.installers.contains(name))
            || words.any(|word| self.crd_words.contains(word))
    }

    /// A Namespace counts if its top folder is not one that the cluster builds from. Such a file is applied by hand.
    pub fn objects(&self, tree: &Tree) -> impl Iterator<Item = ObjectRef> {
        let folders = tree.units.iter().filter_map(|unit| match &unit.state {
            State::Built { folder, build, .. } => {
                Some(build.inputs.kustomizations.iter().map(|(_, folder)| folder).chain([folder]))
            }
            _ => None,
        });
        let tops: HashSet<_> = folders.flatten().chain(&tree.entries).filter_map(|it| it.split('/').next()).collect();
        let apart = self.loose_namespaces.iter().filter(move |(_, top)| !tops.contains(top.as_str()));
        apart.map(|(name, _)| ObjectRef::new(Kind::Namespace, "", name)).chain(self.objects.iter().cloned())
    }
}

/// The objects of known kinds. For a file that does not parse, the objects before the error.
pub fn objects_in(text: &str) -> Vec<ObjectRef> {
    let mut objects = Vec::new();
    let _ = yaml::documents(text, |document| {
        let group = document.api_version.rsplit_once('/').unwrap_or_default().0;
        let [namespace, name] = ["namespace", "name"].map(|key| document.node.text_at(&["metadata", key]));
        let id = |kind: Kind| ObjectRef::new(kind, if kind.is_namespaced() { namespace } else { "" }, name);
        objects.extend(Kind::find(group, document.kind).map(id));
    });
    objects
}
