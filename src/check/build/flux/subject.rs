//! What a finding of the build is about: a Kustomization, or one of its objects.

use super::document::Document;
use super::trace;
use super::tree::{Tree, Unit};
use crate::check::build::BuildFinding;
use crate::check::location::Place;
use crate::prelude::*;

/// If more Kustomizations than this have the same fault, there is one cause, such as a tool that we do not see. One
/// finding is then enough.
const MAX_APART: usize = 2;

#[derive(Clone, Copy)]
pub struct Subject<'t> {
    tree: &'t Tree,
    unit: &'t Unit,
    document: Option<&'t Document>,
}

impl<'t> Subject<'t> {
    pub fn kustomization(tree: &'t Tree, unit: &'t Unit) -> Self {
        Self { tree, unit, document: None }
    }

    pub fn object(tree: &'t Tree, unit: &'t Unit, document: &'t Document) -> Self {
        Self { tree, unit, document: Some(document) }
    }

    /// Locates the finding at its field in the subject.
    pub fn at_field(self, finding: Finding) -> Option<BuildFinding> {
        let written = self.document.map(|document| (self.unit, document)).or_else(|| self.tree.find(&self.unit.id));
        let place = written.and_then(|(unit, document)| trace::field(self.tree, unit, document, &finding.path));
        self.at(place, finding)
    }

    /// `None` if Flux does not apply the subject, or may apply something else.
    pub fn at(self, place: Option<Place>, mut finding: Finding) -> Option<BuildFinding> {
        let Self { tree, unit, document } = self;
        if unit.spec["suspend"] == true || (document.is_some() && unit.may_differ()) {
            return None;
        }
        finding.subject = unit.id.clone();
        if let Some(document) = document {
            let kind = document.id().map_or(Kind::Custom, |id| id.kind);
            finding.subject = ObjectRef::new(kind, &document.namespace, &document.name);
            finding.custom_kind = (kind == Kind::Custom).then(|| document.kind.as_str().into());
        }
        place.into_iter().for_each(|place| place.locate(&tree.source, &mut finding));
        let definition = tree.find(&unit.id).map(|(_, definition)| definition);
        let exempting = [definition, document].map(|it| it.and_then(Document::meta).unwrap_or_default()).into();
        Some(BuildFinding { finding, exempting })
    }
}

/// Takes the same fault in several Kustomizations. If there are many, only the first finding stays, and it names the
/// other Kustomizations.
pub fn one_for_many(mut faults: Vec<(&Unit, BuildFinding)>) -> Vec<BuildFinding> {
    if faults.len() > MAX_APART {
        let others = text::listed(faults.drain(1..).map(|(unit, _)| unit.id.name.as_str()));
        faults[0].1.finding.message += &format!(" These Kustomizations have the same fault: {others}.");
    }
    faults.into_iter().map(|(_, fault)| fault).collect()
}
