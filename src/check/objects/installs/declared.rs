//! An install, and the manifests in which it is written.

use super::helm_set::typed;
use super::remote::Remote;
use crate::check::objects::Objects;
use crate::check::source::Source;
use crate::model::{Custom, Install, ValuesOrigin, Version};
use crate::prelude::*;
use crate::rules::chart_objects;

/// Setting an index pads the list up to that index, so a short text with a high index could use a lot of memory.
const MAX_INDEX: usize = 99;
const MAX_DOCUMENTS: usize = 20;

#[derive(Clone)]
pub struct Declared {
    /// The manifest that asks for it.
    pub owner: usize,
    /// The field in which the owner asks for it. A finding that is not about one value points there.
    pub field: FieldPath,
    pub install: Install<'static>,
    /// Where the chart can be fetched.
    pub remote: Option<Remote>,
    /// The name in the chart's own metadata, once that is read.
    pub chart_name: Option<String>,
    /// Why these may not be all the values.
    pub unread: Vec<String>,
    /// The paths in the values that have a YAML anchor, there or below.
    pub anchored: HashSet<FieldPath>,
    pub skips_schema: bool,
    pub skips_crds: bool,
    pub api_versions: Vec<String>,
    /// The Kubernetes version that it renders the chart for, whatever the cluster's is.
    pub version: Option<Version>,
    /// The values files that are not among the objects yet.
    files: Vec<OtherFile>,
}

/// A file that has no object, such as a values file.
#[derive(Clone)]
pub struct OtherFile {
    pub name: String,
    pub text: String,
}

/// The result of looking up a values file by name.
pub enum Located {
    File(OtherFile),
    /// It is among the objects already.
    Manifest(String, ValuesOrigin),
    Unknown,
}

impl OtherFile {
    pub fn read(source: &Source, file: &Path) -> anyhow::Result<Self> {
        Ok(Self { name: source.shown(file), text: source.text(file)? })
    }
}

impl Declared {
    pub fn new(owner: usize, field: FieldPath, install: Install<'static>) -> Self {
        let (remote, unread, anchored, api_versions, version, files) = Default::default();
        Self {
            owner,
            field,
            install,
            remote,
            chart_name: None,
            unread,
            anchored,
            skips_schema: false,
            skips_crds: false,
            api_versions,
            version,
            files,
        }
    }

    pub(super) fn at(&self, field: FieldPath) -> ValuesOrigin {
        ValuesOrigin { document: self.owner, field, ..ValuesOrigin::default() }
    }

    /// Records that there are more values than we can see. In a note, the reason follows the word "as".
    pub fn add_unseen(&mut self, reason: String) {
        self.install.values.add_unseen();
        self.unread.push(reason);
    }

    /// Merges a map, or a string that contains a map, over the values so far.
    pub(super) fn add(&mut self, written: &Value, origin: ValuesOrigin) {
        match written.as_str().map_or_else(|| Some(written.clone()), |text| self.parse(text)) {
            Some(values @ Value::Object(_)) => self.install.values.add(values, origin),
            Some(Value::Null) => {}
            _ => self.add_unseen("some of its values are not a YAML map".into()),
        }
    }

    /// As `--values` of Helm 4 does, which merges all documents of the file.
    pub fn add_file(&mut self, name: &str, file: Located) {
        match file {
            Located::File(OtherFile { name, text }) => {
                let documents = documents(&text);
                if documents.len() > MAX_DOCUMENTS {
                    return self.add_unseen(format!("{} has over {MAX_DOCUMENTS} documents", quoted(&name)));
                }
                for (line, document) in documents {
                    let text = "\n".repeat(line) + document;
                    let origin = self.keep(OtherFile { name: name.clone(), text: text.clone() });
                    self.add(&text.into(), origin);
                }
            }
            Located::Manifest(text, origin) => self.add(&text.into(), origin),
            // A URL can carry credentials.
            Located::Unknown if name.contains("://") => self.add_unseen("a values file is a URL".into()),
            Located::Unknown => self.add_unseen(format!("the values file {} was not read", quoted(name))),
        }
    }

    /// Treats the chart's own `values.yaml` as the user's values too. That is true for a chart in the repository.
    pub fn add_defaults(&mut self, file: OtherFile) {
        if let Some(values) = self.parse(&file.text).filter(Value::is_object) {
            let origin = self.keep(file);
            self.install.values.add_defaults(values, origin);
        }
    }

    /// The origin of the values in this file.
    pub fn keep(&mut self, file: OtherFile) -> ValuesOrigin {
        self.files.push(file);
        ValuesOrigin { file: Some(self.files.len() - 1), ..self.at(FieldPath::default()) }
    }

    fn parse(&mut self, text: &str) -> Option<Value> {
        let Some(root) = yaml::single(text).ok()? else { return Some(Value::Null) };
        note_anchors(&root, &mut self.anchored);
        let mut values = root.to_json();
        // What SOPS has encrypted stays a placeholder.
        values.as_object_mut().and_then(|map| map.remove("sops"));
        Some(values)
    }

    /// As Helm's `--set` does, or with `is_text` its `--set-string`.
    pub(super) fn set(&mut self, target: &str, value: &Value, is_text: bool, origin: ValuesOrigin) {
        let value = value.as_str().filter(|_| !is_text).map_or_else(|| value.clone(), |text| typed(text.into()));
        match FieldPath::from_helm_set(target).filter(is_modest) {
            Some(target) => self.install.values.set(target, value, origin),
            None => self.add_unseen("a parameter has a name that cannot be read as a path".into()),
        }
    }

    /// Gives it this owner, and adds its values files to the objects.
    pub fn attach(&mut self, owner: usize, objects: &mut Objects) {
        let documents: Vec<_> = self.files.drain(..).map(|file| objects.add_other(file, Custom::default())).collect();
        for origin in self.install.values.layers.iter_mut().map(|layer| &mut layer.origin) {
            let own = if origin.document == self.owner { owner } else { origin.document };
            origin.document = origin.file.take().and_then(|file| documents.get(file).copied()).unwrap_or(own);
        }
        self.owner = owner;
    }

    /// The values files that it has read itself, highest priority first.
    pub fn values_files(&self) -> Vec<PathBuf> {
        let files = self.install.values.layers.iter().rev().filter_map(|layer| self.files.get(layer.origin.file?));
        files.map(|file| PathBuf::from(&file.name)).collect()
    }

    /// For notes.
    pub fn shown(&self) -> String {
        let owner = &self.install.owner;
        if owner.kind == Kind::Custom { text::object("the release", "", &owner.name) } else { owner.to_string() }
    }

    /// Whether all its values are in the owner.
    pub fn is_inline(&self) -> bool {
        self.install.values.layers.iter().all(|layer| layer.origin.document == self.owner)
    }

    /// Moves a finding on the install to the manifest and field that have the value.
    pub fn place(&self, finding: Finding, objects: &Objects) -> Option<(usize, Finding)> {
        let path = in_values(&finding.path)?;
        let (layer, value) = (self.install.values.layer_of(&path)?, path.find_in(&self.install.values.merged));
        let adds_quotes = matches!(&finding.fix.edits[..], [Edit::Set { value: Value::String(new), .. }]
            if value.map(Value::to_string).as_ref() == Some(new));
        // Nothing points into a Secret, and a targetPath is written in the release.
        let entry = layer.origin.values_from.filter(|_| layer.origin.is_secret || !layer.target.0.is_empty());
        let (document, field) = match entry {
            Some(at) => (self.owner, path!["spec", "valuesFrom", at]),
            None => (layer.origin.document, layer.field_of(&path)),
        };
        let mut finding = chart_objects::moved(finding, field);
        if let Some(advice) = layer.origin.instead_of_quotes.filter(|_| adds_quotes) {
            finding.fix = advice.into();
        }
        Some((document, self.with_subject(finding, document, objects)))
    }

    /// Like `place`, for any finding. A finding on a value that nothing sets points at the map that should have the
    /// value.
    pub fn place_nearest(&self, finding: Finding, objects: &Objects) -> (usize, Finding) {
        let path = in_values(&finding.path).unwrap_or_default();
        let is_set = |length: &usize| self.install.values.layer_of(&FieldPath(path.0[..*length].to_vec())).is_some();
        let length = (1..=path.0.len()).rev().find(is_set);
        let is_release = self.install.owner.kind == Kind::HelmRelease;
        let placed = length.filter(|length| *length == path.0.len() || !is_release).and_then(|length| {
            let field = path!["spec", "values"].join(FieldPath(path.0[..length].to_vec()));
            self.place(chart_objects::moved(finding.clone(), field), objects)
        });
        placed.unwrap_or_else(|| {
            let field = if is_release { finding.path.clone() } else { self.field.clone() };
            (self.owner, self.with_subject(chart_objects::moved(finding, field), self.owner, objects))
        })
    }

    /// A values file and a kustomization are not objects, so their findings are shown under the release.
    fn with_subject(&self, finding: Finding, document: usize, objects: &Objects) -> Finding {
        let object = &objects.manifests[document].object;
        if !object.meta().name.is_empty() {
            return finding.on(object);
        }
        let mut finding = finding.on(&objects.manifests[self.owner].object);
        finding.subject.name.clone_from(&self.install.owner.name);
        finding
    }

    /// Whether the key `name` at `path` exists for YAML anchors: it has an anchor, or is named like such keys.
    pub fn is_for_anchors(&self, name: &str, path: &FieldPath) -> bool {
        name.starts_with(['.', '_']) || name.starts_with("x-") || self.anchored.contains(path)
    }
}

/// Each with the number of lines before it.
fn documents(text: &str) -> Vec<(usize, &str)> {
    let starts: Vec<_> =
        [0].into_iter().chain(text.match_indices("\n---").map(|(at, _)| at + 1)).chain([text.len()]).collect();
    let mut line = 0;
    let document = |ends: &[usize]| {
        let (own, first) = (&text[ends[0]..ends[1]], line);
        line += own.matches('\n').count();
        (first, own)
    };
    starts.windows(2).map(document).collect()
}

/// Rules give the path of a value as it would be in a HelmRelease.
fn in_values(path: &FieldPath) -> Option<FieldPath> {
    Some(FieldPath(path.0.strip_prefix(&*path!["spec", "values"].0)?.to_vec()))
}

pub fn is_modest(target: &FieldPath) -> bool {
    !target.0.iter().any(|it| matches!(it, Step::Index(at) if *at > MAX_INDEX))
}

pub fn note_anchors(values: &Node<'_>, anchored: &mut HashSet<FieldPath>) {
    values.walk(&mut |path, node| {
        let lengths = (1..=path.0.len()).filter(|_| node.is_anchored);
        anchored.extend(lengths.map(|length| FieldPath(path.0[..length].to_vec())));
    });
}

/// Whether a key of a chart's values is named like a section of storage settings.
pub fn is_storage_section(key: &str) -> bool {
    let key = text::folded(key);
    ["persist", "storage", "volume", "pvc"].iter().any(|word| key.contains(word))
}
