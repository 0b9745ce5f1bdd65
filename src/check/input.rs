//! The objects of all inputs. Trees are dropped as they are read; the few that are needed again are parsed again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Display;
use std::path::PathBuf;

use super::disclosure::PublicText;
use super::evidence::Evidence;
use super::gaps::Gaps;
use super::layout::FileUse;
use super::makers::Makers;
use super::manifest::{Completeness, Manifest};
use super::namespaces::Namespaces;
use super::overrides::Overrides;
use super::scan::Scan;
use super::template_syntax;
use crate::model::text::{counted, is_placeholder, quoted};
use crate::model::{FieldPath, Kind, Release};
use crate::output::{Failure, Record};
use crate::rules::Finding;
use crate::yaml::{self, Cursor, Node};

/// A file, standard input, or what a chart renders.
pub struct InputFile {
    pub(super) name: String,
    pub(super) text: String,
    pub(super) folder: PathBuf,
    /// The file that `--fix` may write, without symbolic links.
    pub(super) editable: Option<PathBuf>,
    pub(super) file_use: FileUse,
    /// It was found beside a kustomization that leaves it out, so it is probably never applied.
    pub(super) is_unlisted: bool,
    pub(super) origin: FileOrigin,
}

pub(super) enum FileOrigin {
    /// A file on the command line.
    Named,
    /// A file in a folder, which may be anything.
    Found,
    /// Another program's output, which is empty when that program has failed.
    Piped,
    Rendered(Rendering),
}

pub(super) struct Rendering {
    /// The index of the HelmRelease.
    pub release: usize,
    pub public: PublicText,
}

impl InputFile {
    pub fn new(name: &str, text: String) -> Self {
        Self {
            name: name.into(),
            text,
            folder: PathBuf::new(),
            editable: None,
            file_use: FileUse::Unknown,
            is_unlisted: false,
            origin: FileOrigin::Named,
        }
    }

    /// An object that kustomize has built, which is whole as it stands.
    pub(super) fn built(name: &str, text: String) -> Self {
        Self { file_use: FileUse::Resource, ..Self::new(name, text) }
    }
}

/// The fields that patches set, by the kind and name of their target.
pub(super) type PatchedFields<'a> = HashMap<(Kind, &'a str, &'a FieldPath), Namespaces>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Skip {
    Template,
    NoObject,
    BrokenOther,
    OtherFormat,
}

#[derive(Default)]
pub struct Input {
    pub(super) files: Vec<InputFile>,
    /// In the order of their files, then of their documents.
    pub manifests: Vec<Manifest>,
    /// The namespaces, and the API groups and kinds, of all objects, read by rules or not.
    pub(super) namespaces: HashSet<String>,
    pub(super) kinds: HashSet<(String, String)>,
    pub(super) makers: Makers,
    /// What its charts, operators and generators make, each placed at the document that asks for it.
    pub(super) made: Vec<Manifest>,
    /// The API groups whose CRDs its charts can bring.
    pub(super) made_groups: HashSet<String>,
    pub(super) gaps: Gaps,
    pub(super) overrides: Overrides,
    /// The `kustomization.yaml` files, without symbolic links.
    pub(super) kustomizations: Vec<PathBuf>,
    pub(super) absent_files: Vec<(Finding, Record)>,
    pub(super) failures: Vec<Failure>,
    pub(super) notes: Vec<String>,
    pub(super) checked_files: usize,
    pub(super) objects: usize,
    /// Kinds of which an applied object may keep stored metadata that changes what lists of them say.
    pub(super) uncertain_kinds: HashSet<Kind>,
    /// The manifests that update a stored object, by index, as they are written.
    pub(super) updates: HashMap<usize, serde_json::Value>,
    /// Those that Flux does not apply over their stored object, which has taken their place.
    pub(super) unapplied: HashSet<usize>,
    /// Only for a repository that was built: what shows that something is missing from it.
    pub(super) evidence: Option<Evidence>,
    skipped: BTreeMap<Skip, usize>,
}

impl Input {
    pub fn add(&mut self, file: InputFile) {
        let scan = Scan::of(&file.text, file.file_use);
        self.add_scanned(file, scan);
    }

    pub(super) fn add_scanned(&mut self, mut file: InputFile, scan: Scan) {
        let (index, first, objects) = (self.files.len(), self.manifests.len(), scan.objects);
        self.manifests.extend(scan.manifests.into_iter().map(|manifest| Manifest { file: index, ..manifest }));
        self.namespaces.extend(scan.namespaces);
        self.kinds.extend(scan.kinds);
        self.makers.append(scan.makers);
        self.overrides.append(scan.overrides);
        let is_rendered = matches!(file.origin, FileOrigin::Rendered(_));
        match scan.error {
            Some(error) if !is_rendered && template_syntax::explains(&error, &file.text) => {
                self.manifests.truncate(first);
                self.skip_template(&file.name, &file.text);
                return self.fail_if_piped(&file);
            }
            Some(error) => {
                let position = Cursor::new(&file.text).advance_to(error.offset);
                let is_other =
                    matches!(file.origin, FileOrigin::Found) && objects == 0 && !looks_like_manifest(&file.text);
                if is_other || file.is_unlisted {
                    self.manifests.truncate(first);
                    let reason = if is_other { "is no manifest" } else { "that no kustomization lists" };
                    let place = format!("{}:{}", file.name, position.line);
                    self.notes.push(format!("Skipped a file that does not parse and {reason}: {place}: {error}."));
                    return self.skip(Skip::BrokenOther);
                }
                self.gaps.add(&file.name, Some(&file.text));
                self.failures.push(Failure { file: file.name.clone(), position: Some(position), cause: error.cause });
            }
            None if objects == 0 && !is_rendered => {
                self.skip(Skip::NoObject);
                return self.fail_if_piped(&file);
            }
            None => {}
        }
        self.objects += objects;
        self.checked_files += usize::from(objects > 0 && !is_rendered);
        if self.manifests.len() == first {
            file.text = String::new();
        }
        self.files.push(file);
    }

    fn fail_if_piped(&mut self, file: &InputFile) {
        if matches!(file.origin, FileOrigin::Piped) {
            self.fail(&file.name, &"there is no Kubernetes object to check; did the command that writes it fail?");
        }
    }

    /// Whether it has what its Kustomizations apply.
    pub(super) fn is_built(&self) -> bool {
        self.evidence.is_some()
    }

    pub(super) fn skip(&mut self, reason: Skip) {
        *self.skipped.entry(reason).or_default() += 1;
    }

    pub(super) fn fail(&mut self, file: &str, cause: &dyn Display) {
        self.gaps.add(file, None);
        self.failures.push(Failure { file: file.into(), position: None, cause: cause.to_string() });
    }

    pub(super) fn skip_template(&mut self, file: &str, text: &str) {
        self.gaps.add(file, Some(text));
        self.skip(Skip::Template);
    }

    /// What is not reported as missing, and why.
    pub(super) fn gap_notes(&self) -> Vec<String> {
        let objects = self.manifests.iter().map(|manifest| &manifest.object);
        let mut unnamed = BTreeMap::<_, BTreeSet<_>>::new();
        for object in objects.filter(|object| is_placeholder(&object.meta().name)) {
            unnamed.entry(object.kind).or_default().insert(quoted(&object.meta().name));
        }
        let of_names = unnamed.into_iter().map(|(kind, names)| {
            format!("No {kind} is reported as missing under a name that fits {}.", Vec::from_iter(names).join(", "))
        });
        self.gaps.notes().chain(of_names).collect()
    }

    /// An incomplete object is a patch if the input also has it whole, unless a kustomization says otherwise.
    pub(super) fn recognise_patches(&mut self) {
        let key = |manifest: &Manifest| (manifest.object.kind, manifest.object.meta().name.clone());
        if self.manifests.iter().all(|manifest| manifest.completeness != Completeness::Incomplete) {
            return;
        }
        let whole = self
            .manifests
            .iter()
            .filter(|manifest| matches!(manifest.completeness, Completeness::Complete | Completeness::Unclear));
        let whole =
            Namespaces::by_key(whole.map(|manifest| (key(manifest), manifest.object.meta().namespace.as_str())));
        for manifest in self.manifests.iter_mut().filter(|manifest| manifest.completeness == Completeness::Incomplete) {
            let namespace = &manifest.object.meta().namespace;
            let has_base = whole.get(&key(manifest)).is_some_and(|namespaces| namespaces.may_include(namespace));
            if has_base && self.files[manifest.file].file_use != FileUse::Resource {
                manifest.completeness = Completeness::Patch;
            }
        }
    }

    pub(super) fn patched_fields(&self) -> PatchedFields<'_> {
        let patches = self.manifests.iter().filter(|manifest| manifest.completeness == Completeness::Patch);
        Namespaces::by_key(patches.flat_map(|patch| {
            let (kind, meta) = (patch.object.kind, patch.object.meta());
            patch.fields.iter().map(move |field| ((kind, meta.name.as_str(), field), meta.namespace.as_str()))
        }))
    }

    /// Visits the trees of these manifests, given in ascending order.
    pub(super) fn revisit(&self, manifests: &[usize], mut visit: impl FnMut(usize, &Node<'_>)) {
        for group in manifests.chunk_by(|a, b| self.manifests[*a].file == self.manifests[*b].file) {
            let (mut wanted, mut documents) = (group.iter().peekable(), 0);
            // An error was reported by the first reading, and comes after every manifest.
            let _ = yaml::documents(&self.file_of(group[0]).text, |document| {
                documents += 1;
                if let Some(index) = wanted.next_if(|index| self.manifests[**index].document == documents) {
                    visit(*index, document.node);
                }
            });
        }
    }

    pub(super) fn file_of(&self, manifest: usize) -> &InputFile {
        &self.files[self.manifests[manifest].file]
    }

    pub(super) fn rendering_of(&self, manifest: usize) -> Option<&Rendering> {
        if let FileOrigin::Rendered(rendering) = &self.file_of(manifest).origin { Some(rendering) } else { None }
    }

    /// Whether a chart rendered the object for another cluster.
    pub(super) fn is_remote(&self, manifest: usize) -> bool {
        let release = self.rendering_of(manifest).and_then(|rendering| self.manifests[rendering.release].object.as_a());
        release.is_some_and(Release::is_remote)
    }

    pub(super) fn all_notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        let reasons = self.skipped.iter().map(|(reason, count)| match reason {
            Skip::Template => counted(*count, "unrendered template"),
            Skip::NoObject => format!("{count} with no Kubernetes object"),
            Skip::BrokenOther => format!("{count} named above"),
            Skip::OtherFormat => format!("{count} not named .yaml, .yml or .json"),
        });
        if !self.skipped.is_empty() {
            let files = counted(self.skipped.values().sum(), "file");
            notes.push(format!("Skipped {files}: {}.", reasons.collect::<Vec<_>>().join(", ")));
        }
        notes
    }
}

/// Two of the three keys will do, as the slip that broke the file may be in the third.
fn looks_like_manifest(text: &str) -> bool {
    // UTF-16 without a byte order mark has a NUL beside each letter.
    let text = text.replace(['\0', '"', '\'', ' '], "").to_lowercase();
    ["apiversion:", "kind:", "metadata:"].into_iter().filter(|key| text.contains(key)).count() >= 2
}
