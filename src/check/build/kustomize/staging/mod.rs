//! Copies what one build needs into a temporary folder. kustomize can fetch URLs, run plugins and read any file, so it
//! never sees the repository: it gets only fields that are known here, and only names that are made up here.

mod charts;
mod fields;

use std::fs;
use std::io::Read;

use serde_json::Map;

use super::artifact::{Artifact, join};
use super::{overlay, targets};
use crate::check::build::KUSTOMIZATIONS;
use crate::check::build::helm::{Checked, Helm};
use crate::check::location::Place;
use crate::check::source::Source;
use crate::prelude::*;
use crate::rules::disclosure::file_name;

const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 50;

/// Why a build fails.
#[derive(Clone, Default)]
pub struct BuildError {
    pub cause: String,
    /// The text of the field that the cause quotes, and that may therefore be shown.
    pub quotes: Option<String>,
    /// Without a file, the fault is in the Flux Kustomization.
    pub file: Option<PathBuf>,
    pub field: FieldPath,
    /// Where the file does not parse.
    pub line: Option<usize>,
    /// Whether it may come from something that was left out of the build.
    pub is_doubtful: bool,
}

impl BuildError {
    /// Any text of a broken file may be a Secret's, so the excerpt has only a value that the cause quotes too.
    pub fn place(&self, source: &Source) -> Option<Place> {
        let file = self.file.as_deref().filter(|file| source.is_file(file))?;
        let at_line = Place::of_line(source, file, |number, _| Some(number) == self.line);
        let place = at_line.unwrap_or_else(|| Place::of_field(source, file, &self.field));
        let value =
            yaml::single(&place.text).ok().flatten().and_then(|root| Some(root.at(&self.field)?.written()?.to_owned()));
        Some(if value.is_some() && value == self.quotes { place } else { place.without_text() })
    }
}

/// The inputs of a build.
#[derive(Clone, Default)]
pub struct Inputs {
    /// By the number in their staged names.
    pub files: Vec<PathBuf>,
    /// Kustomizations, patches and generators' files, which can change a field, in the order in which they do.
    pub editors: Vec<PathBuf>,
    /// Each kustomization, with its folder in the artifact.
    pub kustomizations: Vec<(PathBuf, String)>,
    pub omissions: Vec<Omission>,
    /// Whether a transformer or a component was left out. Either could change any object.
    pub lacks_transformer: bool,
    pub charts: Vec<ListedChart>,
    /// Whether one of those was not rendered.
    pub lacks_chart: bool,
}

/// An entry of `helmCharts`.
#[derive(Clone)]
pub struct ListedChart {
    pub kustomization: PathBuf,
    pub checked: Checked,
    /// The number of the staged file with what it renders.
    pub staged: Option<usize>,
}

/// Something that was left out of a build.
#[derive(Clone, PartialEq)]
pub struct Omission {
    pub description: String,
    /// Its name or address, and the folder that names it.
    pub names: String,
}

pub struct Staging<'a> {
    source: &'a Source,
    artifact: &'a Artifact,
    root: &'a Path,
    folders: HashMap<String, String>,
    /// Whether a patch of an object that is not there does nothing, where kustomize would fail.
    pub is_lenient: bool,
    pub helm: Option<&'a Helm<'a>>,
    /// The namespace that the outermost kustomization so far sets.
    namespace: Option<String>,
    pub inputs: Inputs,
}

/// A kustomization that is being staged.
struct Site<'s> {
    folder: &'s str,
    file: Option<&'s Path>,
    staged: PathBuf,
    depth: usize,
}

impl Site<'_> {
    fn fault(&self, field: &FieldPath, cause: impl ToString) -> BuildError {
        BuildError {
            cause: cause.to_string(),
            file: self.file.map(Path::to_owned),
            field: field.clone(),
            ..BuildError::default()
        }
    }
}

pub fn staged_name(number: usize) -> String {
    format!("staged-{number}")
}

impl<'a> Staging<'a> {
    pub fn new(source: &'a Source, artifact: &'a Artifact, root: &'a Path) -> Self {
        let (folders, helm, namespace, inputs) = Default::default();
        Self { source, artifact, root, folders, is_lenient: false, helm, namespace, inputs }
    }

    /// Stages a folder as a Flux Kustomization with this spec changes it, and returns the folder to build.
    pub fn stage(&mut self, folder: &str, spec: &Value) -> Result<PathBuf, BuildError> {
        let file = self.artifact.kustomization_in(folder);
        let site = Site { folder, file, staged: self.root.join("top"), depth: 0 };
        let own = match file {
            Some(file) => overlay::as_flux_reads(parse(self.source, file)?),
            None => Map::from_iter([("resources".into(), self.manifests_in(folder).into())]),
        };
        self.namespace = spec["targetNamespace"].as_str().map(String::from);
        let mut staged = self.fields(&site, own)?;
        let of_flux = Site { file: None, ..site };
        let mut components = Vec::new();
        for (index, component) in items(&spec["components"]).iter().enumerate() {
            let name = component.as_str().unwrap_or_default();
            if spec["ignoreMissingComponents"] != true
                || join(folder, name).is_some_and(|it| self.artifact.is_folder(&it) || self.artifact.is_unknown(&it))
            {
                components.extend(self.component(&of_flux, name, &path!["spec", "components", index])?);
            }
        }
        overlay::apply(&mut staged, spec, components);
        self.write(&of_flux, staged).map(|()| of_flux.staged)
    }

    /// The kustomization that Flux generates for a folder that has none.
    fn manifests_in(&self, folder: &str) -> Vec<String> {
        let has_own = |below: &&str| join(folder, below).and_then(|it| self.artifact.kustomization_in(&it)).is_some();
        let files =
            self.artifact.below(folder).map(|(path, _)| (path, path.ends_with(".yaml") || path.ends_with(".yml")));
        let listed =
            files.chain(self.artifact.unknown_below(folder).map(|path| (path, true))).filter_map(|(path, is_taken)| {
                let own = path.match_indices('/').filter_map(|(end, _)| path.get(..end)).find(has_own);
                own.or(is_taken.then_some(path)).map(|path| format!("./{path}"))
            });
        let mut seen = HashSet::new();
        listed.filter(|path| seen.insert(path.clone())).collect()
    }

    fn component(&mut self, site: &Site<'_>, name: &str, at: &FieldPath) -> Result<Option<Value>, BuildError> {
        let staged = self.resource(site, name, at)?;
        self.inputs.lacks_transformer |= staged.is_none();
        Ok(staged)
    }

    fn is_unknown(&self, site: &Site<'_>, name: &str) -> bool {
        join(site.folder, name).is_some_and(|path| self.artifact.is_unknown(&path))
    }

    /// A file or a folder. `None` for one that is not on this machine.
    fn resource(&mut self, site: &Site<'_>, name: &str, at: &FieldPath) -> Result<Option<Value>, BuildError> {
        let path = join(site.folder, name).filter(|_| !name.starts_with('/') && !name.is_empty());
        match path.filter(|path| self.artifact.is_folder(path)) {
            _ if self.is_unknown(site, name) && !is_remote(name) => {
                self.omit(
                    site,
                    &format!("the files of {} that are missing from this checkout", text::quoted(name)),
                    name,
                );
                Ok(None)
            }
            Some(folder) => self.folder(site, &folder, name, at).map(|staged| Some(format!("../{staged}").into())),
            None if is_remote(name) => {
                // A URL can carry credentials.
                let shown =
                    file_name(name.split('?').next().unwrap_or_default()).rsplit('@').next().unwrap_or_default();
                self.omit(site, &format!("the remote base {}", text::quoted(shown)), shown);
                Ok(None)
            }
            None => self.copy(file_name(name), site, name, at).map(Some),
        }
    }

    fn folder(&mut self, from: &Site<'_>, folder: &str, name: &str, at: &FieldPath) -> Result<String, BuildError> {
        if let Some(staged) = self.folders.get(folder) {
            return Ok(staged.clone());
        }
        let file = self.artifact.kustomization_in(folder);
        let cause = || format!("the folder {} has no kustomization.yaml", text::quoted(name));
        let file = file.ok_or_else(|| BuildError { quotes: Some(name.into()), ..from.fault(at, cause()) })?;
        if from.depth >= MAX_DEPTH {
            return Err(from.fault(at, format!("kustomizations are nested more than {MAX_DEPTH} deep")));
        }
        let staged = self.register(from, Some(file), at)?;
        self.folders.insert(folder.to_owned(), staged.clone());
        let site = Site { folder, file: Some(file), staged: self.root.join(&staged), depth: from.depth + 1 };
        let outer = self.namespace.clone();
        let fields = self.fields(&site, parse(self.source, file)?)?;
        self.namespace = outer;
        self.write(&site, fields).map(|()| staged)
    }

    fn editor(&mut self, site: &Site<'_>, name: &str, at: &FieldPath) -> Result<Value, BuildError> {
        self.editor_shown_as(file_name(name), site, name, at)
    }

    fn editor_shown_as(
        &mut self,
        shown: &str,
        site: &Site<'_>,
        name: &str,
        at: &FieldPath,
    ) -> Result<Value, BuildError> {
        if is_remote(name) || self.is_unknown(site, name) {
            self.omit(site, "a file from elsewhere", "");
            return Err(BuildError { is_doubtful: true, ..site.fault(at, "the file is not in this checkout") });
        }
        let staged = self.copy(shown, site, name, at)?;
        self.inputs.editors.extend(self.inputs.files.last().cloned());
        Ok(staged)
    }

    fn copy(&mut self, shown: &str, site: &Site<'_>, name: &str, at: &FieldPath) -> Result<Value, BuildError> {
        let path = join(site.folder, name).filter(|_| !name.starts_with('/'));
        let Some(file) = path.as_ref().and_then(|path| self.artifact.file(path)) else {
            let near = path.as_ref().and_then(|path| self.artifact.near_miss(path));
            let place = if path.is_some() { "not in the source" } else { "outside the source" };
            let hint = near.map(|near| format!(", which has {}", text::quoted(&near))).unwrap_or_default();
            let fault = site.fault(at, format!("{} is {place}{hint}", text::quoted(shown)));
            return Err(BuildError { quotes: Some(shown.into()), ..fault });
        };
        yaml::ensure_size(self.source.size(file).unwrap_or_default()).map_err(|error| site.fault(at, error))?;
        let mut content = Vec::new();
        self.source
            .open(file)
            .and_then(|mut it| it.read_to_end(&mut content))
            .map_err(|error| site.fault(at, error))?;
        self.put(site, Some(file), &content, at)
    }

    fn put(
        &mut self,
        site: &Site<'_>,
        origin: Option<&Path>,
        content: &[u8],
        at: &FieldPath,
    ) -> Result<Value, BuildError> {
        let name = self.register(site, origin, at)?;
        fs::write(site.staged.join(&name), content).map_err(|error| site.fault(at, error))?;
        Ok(name.into())
    }

    fn register(&mut self, site: &Site<'_>, file: Option<&Path>, at: &FieldPath) -> Result<String, BuildError> {
        let number = self.inputs.files.len();
        self.inputs.files.push(file.map(Path::to_owned).unwrap_or_default());
        (number < MAX_FILES)
            .then(|| staged_name(number))
            .ok_or_else(|| site.fault(at, format!("it has over {MAX_FILES} files")))
    }

    fn write(&self, site: &Site<'_>, mut kustomization: Map<String, Value>) -> Result<(), BuildError> {
        if self.is_lenient {
            targets::give_to_patches(&mut kustomization, &site.staged);
        }
        let text = yaml::from_json(&Value::Object(kustomization));
        fs::write(site.staged.join(KUSTOMIZATIONS[0]), text).map_err(|error| site.fault(&path![], error))
    }

    fn omit(&mut self, site: &Site<'_>, what: &str, name: &str) {
        let folder = if site.folder.is_empty() { "." } else { site.folder };
        let description = format!("{} in {}", text::printable(what), text::quoted(folder));
        let omission = Omission { description, names: format!("{name} {folder}") };
        if !self.inputs.omissions.contains(&omission) {
            self.inputs.omissions.push(omission);
        }
    }
}

fn is_remote(name: &str) -> bool {
    name.contains("://") || ["git@", "git::", "github.com/", "github.com:"].iter().any(|start| name.starts_with(start))
}

fn parse(source: &Source, file: &Path) -> Result<Map<String, Value>, BuildError> {
    let fault = |cause: String, line| BuildError { cause, file: Some(file.to_owned()), line, ..BuildError::default() };
    let text = source.text(file).map_err(|error| fault(error.to_string(), None))?;
    let line_of = |offset| Some(yaml::Cursor::new(&text).advance_to(offset).line);
    match yaml::single(&text).map_err(|error| fault(error.cause, line_of(error.offset)))?.map(|root| root.to_json()) {
        Some(Value::Object(fields)) => Ok(fields),
        Some(_) => Err(fault("the kustomization is not a map".into(), None)),
        None => Ok(Map::new()),
    }
}
