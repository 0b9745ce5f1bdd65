//! The result of a build: the objects, each with its origin. YAML trees are dropped as soon as they are read. The few
//! that are needed later are parsed again.

mod coverage;
mod file;
pub mod installs;
mod manifest;
pub mod named_classes;
pub mod open_names;
mod overrides;
mod scan;
mod schema;
mod secret_sources;
mod template_syntax;
mod type_meta;

pub use self::coverage::{Coverage, Releases, Skip, may_have_application};
pub use self::file::{BuiltBy, FileOrigin, InputFile, Rendering};
use self::installs::{Declared, OtherFile};
pub use self::manifest::{Completeness, FileUse, Manifest};
use self::open_names::Namespaces;
pub use self::overrides::Overrides;
pub use self::scan::{Scan, Survey};
use crate::model::Custom;
use crate::output::Failure;
use crate::prelude::*;

/// The fields that patches set, by the kind and name of their target.
pub type PatchedFields<'a> = HashMap<(Kind, &'a str, &'a FieldPath), Namespaces>;

#[derive(Default)]
pub struct Objects {
    pub files: Vec<InputFile>,
    /// In the order of their files, then of their documents.
    pub manifests: Vec<Manifest>,
    /// The manifest that stands for a values file, by the kustomization and the name that it gives the file.
    pub values_files: HashMap<(usize, String), usize>,
    /// The installs that the build has followed. The others are read from the manifests.
    pub installs: Vec<Arc<Declared>>,
    /// The installs whose charts were rendered, with the output.
    pub rendered: Vec<(Arc<Declared>, Arc<str>)>,
    /// Whether the build has followed Argo CD's Applications.
    pub has_applications: bool,
    pub survey: Survey,
    pub coverage: Coverage,
}

impl Objects {
    pub fn add(&mut self, file: InputFile) {
        let scan = Scan::of(&file.text, file.file_use);
        self.add_scanned(file, scan);
    }

    pub fn add_scanned(&mut self, mut file: InputFile, scan: Scan) {
        let (index, first, objects) = (self.files.len(), self.manifests.len(), scan.objects);
        let manifests = scan.manifests.into_iter().map(|manifest| Manifest { file: index, ..manifest });
        match first {
            // `collect` reuses the memory of the scan, which matters for one large file.
            0 => self.manifests = manifests.collect(),
            _ => self.manifests.extend(manifests),
        }
        self.survey.append(scan.survey);
        let is_rendered = matches!(file.origin, FileOrigin::Rendered(_));
        match scan.error {
            Some(error) if !is_rendered && template_syntax::explains(&error, &file.text) => {
                self.manifests.truncate(first);
                self.coverage.skip_template(&file.name, &file.text);
                return self.fail_if_piped(&file);
            }
            Some(error) => {
                let position = Cursor::new(&file.text).advance_to(error.offset);
                let is_other =
                    matches!(file.origin, FileOrigin::Found) && objects == 0 && !looks_like_manifest(&file.text);
                if is_other || file.is_unlisted {
                    self.manifests.truncate(first);
                    let reason = if is_other { "is not a manifest" } else { "that no kustomization lists" };
                    let place = format!("{}:{}", file.name, position.line);
                    self.coverage
                        .notes
                        .push(format!("Skipped a file that does not parse and {reason}: {place}: {error}."));
                    return self.coverage.skip(Skip::BrokenOther);
                }
                self.coverage.add_unread(&file.name, Some(&file.text));
                self.coverage.failures.push(Failure {
                    file: file.name.clone(),
                    position: Some(position),
                    cause: error.cause,
                });
            }
            None if objects == 0 && !is_rendered => {
                self.coverage.skip(Skip::NoObject);
                return self.fail_if_piped(&file);
            }
            None => {}
        }
        self.coverage.objects += objects;
        self.coverage.files += usize::from(objects > 0 && !is_rendered);
        // No finding points into a file without manifests, so drop its text. Keep the text that a program has built.
        if self.manifests.len() == first && file.is_written() {
            file.text = String::new();
        }
        self.files.push(file);
    }

    /// Adds a file that is not an object, such as a values file, so that findings can point into it. Returns its
    /// manifest.
    pub fn add_other(&mut self, OtherFile { name, text }: OtherFile, subject: Custom) -> usize {
        self.manifests.push(Manifest::of(subject.into(), self.files.len(), 1));
        self.files.push(InputFile::new(&name, text, FileOrigin::Named));
        self.manifests.len() - 1
    }

    fn fail_if_piped(&mut self, file: &InputFile) {
        if matches!(file.origin, FileOrigin::Piped) {
            self.coverage
                .fail(&file.name, &"there is no Kubernetes object to check; did the command that writes it fail?");
        }
    }

    /// Gives this namespace to the objects without one, from the manifest `first` on.
    pub fn place_in(&mut self, namespace: &str, first: usize) {
        for manifest in self.manifests.iter_mut().skip(first) {
            if manifest.object.kind.is_namespaced() && manifest.object.meta().namespace.is_empty() {
                manifest.object.set_namespace(namespace);
            }
        }
    }

    /// What is not reported as missing, and why.
    pub fn unknown_notes(&self) -> Vec<String> {
        let objects = self.manifests.iter().map(|manifest| &manifest.object);
        let mut unnamed = BTreeMap::<_, BTreeSet<_>>::new();
        for object in objects.filter(|object| is_placeholder(&object.meta().name)) {
            unnamed.entry(object.kind).or_default().insert(quoted(&object.meta().name));
        }
        let of_names = unnamed.into_iter().map(|(kind, names)| {
            format!("No {kind} is reported as missing if its name could match {}.", Vec::from_iter(names).join(", "))
        });
        self.coverage.unread_notes().chain(of_names).collect()
    }

    /// An incomplete object is a patch if the input also has the complete object, unless a kustomization says
    /// otherwise.
    pub fn recognise_patches(&mut self) {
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

    pub fn patched_fields(&self) -> PatchedFields<'_> {
        let patches = self.manifests.iter().filter(|manifest| manifest.completeness == Completeness::Patch);
        Namespaces::by_key(patches.flat_map(|patch| {
            let (kind, meta) = (patch.object.kind, patch.object.meta());
            patch.fields.iter().map(move |field| ((kind, meta.name.as_str(), field), meta.namespace.as_str()))
        }))
    }

    /// Visits the trees of these manifests, given in ascending order.
    pub fn revisit(&self, manifests: &[usize], mut visit: impl FnMut(usize, &Node<'_>)) {
        for group in manifests.chunk_by(|a, b| self.manifests[*a].file == self.manifests[*b].file) {
            let (mut wanted, mut documents) = (group.iter().peekable(), 0);
            // The first parse has already reported any error, and the error comes after every manifest.
            let _ = yaml::documents(&self.file_of(group[0]).text, |document| {
                documents += 1;
                if let Some(index) = wanted.next_if(|index| self.manifests[**index].document == documents) {
                    visit(*index, document.node);
                }
            });
        }
    }

    /// The manifests that `is_wanted` picks, as JSON.
    pub fn trees(&self, is_wanted: impl Fn(usize, &Manifest) -> bool) -> HashMap<usize, Value> {
        let wanted = self.manifests.iter().enumerate().filter(|(index, manifest)| is_wanted(*index, manifest));
        let mut trees = HashMap::new();
        self.revisit(&Vec::from_iter(wanted.map(|(index, _)| index)), |index, root| {
            drop(trees.insert(index, root.to_json()))
        });
        trees
    }

    /// The HelmReleases that no chart rendered.
    pub fn releases(&self) -> impl Iterator<Item = (usize, &Release)> + Clone {
        let all = self.manifests.iter().enumerate().filter_map(|(index, it)| Some((index, it.object.as_a()?)));
        all.filter(|(index, _)| self.rendering_of(*index).is_none())
    }

    pub fn file_of(&self, manifest: usize) -> &InputFile {
        &self.files[self.manifests[manifest].file]
    }

    pub fn rendering_of(&self, manifest: usize) -> Option<&Rendering> {
        if let FileOrigin::Rendered(rendering) = &self.file_of(manifest).origin { Some(rendering) } else { None }
    }

    /// Whether a chart rendered the object for another cluster.
    pub fn is_remote(&self, manifest: usize) -> bool {
        self.rendering_of(manifest).is_some_and(|rendering| rendering.install.install.is_remote)
    }
}

/// Two of the three keys are enough, because the typo that broke the file may be in the third.
fn looks_like_manifest(text: &str) -> bool {
    // UTF-16 without a byte order mark has a NUL beside each letter.
    let text = text.replace(['\0', '"', '\'', ' '], "").to_lowercase();
    ["apiversion:", "kind:", "metadata:"].into_iter().filter(|key| text.contains(key)).count() >= 2
}
