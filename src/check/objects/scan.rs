//! What one text contains. Texts are scanned in parallel, and then added to the input in their order.

use foldhash::HashSet;
use rayon::prelude::*;

use super::manifest::{FileUse, Manifest};
use super::overrides::Overrides;
use super::secret_sources::SecretSources;
use crate::prelude::*;
use crate::yaml::Document;

#[derive(Default)]
pub struct Scan {
    /// Their file is not numbered yet.
    pub manifests: Vec<Manifest>,
    documents: usize,
    pub objects: usize,
    pub survey: Survey,
    /// The documents before the error were scanned.
    pub error: Option<yaml::Error>,
}

/// What all documents show, including the ones that no rule reads.
#[derive(Default)]
pub struct Survey {
    pub namespaces: HashSet<String>,
    /// Each API group and kind.
    pub kinds: HashSet<(String, String)>,
    pub secret_sources: SecretSources,
    pub overrides: Overrides,
}

impl Survey {
    pub fn append(&mut self, other: Self) {
        self.namespaces.extend(other.namespaces);
        self.kinds.extend(other.kinds);
        self.secret_sources.append(other.secret_sources);
        self.overrides.append(other.overrides);
    }
}

impl Scan {
    pub fn of(text: &str, file_use: FileUse) -> Self {
        Self::of_pieces(text, file_use).unwrap_or_else(|| {
            let mut scan = Self::default();
            let parsed = yaml::documents(text, |document| scan.add(&document, file_use));
            Self { error: parsed.err(), ..scan }
        })
    }

    /// `None` if the text is small, or has an error that only reading it whole can confirm.
    fn of_pieces(text: &str, file_use: FileUse) -> Option<Self> {
        let pieces = Some(yaml::pieces(text)).filter(|pieces| pieces.len() > 1)?;
        let scans = pieces.par_iter().map(|piece| {
            let mut scan = Self::default();
            yaml::documents_of(piece, text, |document| scan.add(&document, file_use)).ok().map(|()| scan)
        });
        let scans = scans.collect::<Option<Vec<_>>>()?;
        let manifests = Vec::with_capacity(scans.iter().map(|scan| scan.manifests.len()).sum());
        Some(scans.into_iter().fold(Self { manifests, ..Self::default() }, Self::followed_by))
    }

    fn followed_by(mut self, next: Self) -> Self {
        let renumbered = |manifest: Manifest| Manifest { document: self.documents + manifest.document, ..manifest };
        self.manifests.extend(next.manifests.into_iter().map(renumbered));
        self.documents += next.documents;
        self.objects += next.objects;
        self.survey.append(next.survey);
        self
    }

    fn add(&mut self, document: &Document<'_, '_>, file_use: FileUse) {
        self.documents += 1;
        let manifest = Manifest::read(document, file_use, self.documents);
        let kind = manifest.as_ref().map(|manifest| manifest.object.kind);
        self.survey.secret_sources.note(document, kind.filter(|kind| *kind != Kind::Custom));
        if manifest.is_some() || !(document.kind.is_empty() || document.api_version.is_empty()) {
            self.objects += 1;
            if kind.is_none_or(Kind::is_namespaced) {
                self.survey.namespaces.insert(document.node.text_at(&["metadata", "namespace"]).into());
            }
            if let Some((group, _)) = document.api_version.split_once('/') {
                self.survey.kinds.insert((group.into(), document.kind.into()));
            }
        }
        if let Some(spec) = document.node.get(&["spec"]).filter(|_| document.kind == Kind::Kustomization.name()) {
            self.survey.overrides.add(spec, &|_| None);
        }
        self.manifests.extend(manifest);
    }
}
