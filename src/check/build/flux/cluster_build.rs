//! One cluster's tree as a build: its objects, what building has shown, and the way back to the files.

use super::sources::Sources;
use super::survey::UnlistedObjects;
use super::tree::{State, Tree};
use super::{build_faults, ordering, sparse_checkout, survey, trace, variable_faults};
use crate::catalogue::Catalogue;
use crate::check::build::{Build, Tracer};
use crate::check::objects::{BuiltBy, FileOrigin, InputFile, Objects};
use crate::prelude::*;

struct TreeTracer {
    tree: Tree,
    /// The index of each Kustomization in the tree.
    units: HashMap<ObjectRef, usize>,
    unlisted: UnlistedObjects,
}

pub fn of(tree: Tree, root: &Path, sources: &Sources, catalogue: &Catalogue) -> Build {
    let unlisted = survey::unlisted(&tree);
    let evidence = survey::evidence(&tree, &unlisted, sources.bootstrap());
    let mut findings: Vec<_> = tree.units.iter().filter_map(|unit| build_faults::find(&tree, unit)).collect();
    findings.extend(variable_faults::find(&tree));
    findings.extend(sparse_checkout::find(&tree, sources));
    findings.extend(ordering::find(&tree, sources.bootstrap(), &catalogue.charts));
    findings.extend(build_faults::unlisted_namespaces(&tree, &unlisted, &evidence));
    let mut objects = Objects::default();
    for unit in &tree.units {
        for (position, document) in unit.documents.iter().enumerate() {
            let name = tree.source.shown(document.origin.as_deref().unwrap_or(Path::new("")));
            let origin = FileOrigin::Built(BuiltBy { unit: unit.id.clone(), position });
            objects.add(InputFile::new(&name, document.text.clone(), origin));
        }
    }
    let (notes, units) = (notes(&tree), tree.units.iter().map(|unit| unit.id.clone()).zip(0..).collect());
    let tracer = Box::new(TreeTracer { tree, units, unlisted });
    Build {
        objects,
        findings,
        notes,
        root: Some(root.into()),
        evidence: Some(evidence),
        is_elsewhere: false,
        tracer: Some(tracer),
    }
}

impl Tracer for TreeTracer {
    fn trace(&self, object: &BuiltBy, mut finding: Finding) -> Option<Finding> {
        let Self { tree, units, unlisted } = self;
        let unit = tree.units.get(*units.get(&object.unit)?).filter(|unit| !unit.may_differ())?;
        let mut missing = finding.related.iter().filter(|id| tree.find(id).is_none());
        let place = match missing.find_map(|id| unlisted.get(&(id.kind, id.name.clone()))) {
            Some(omitted) => {
                finding.fix = omitted.fix(tree).into();
                Some(omitted.place(tree))
            }
            None => trace::field(tree, unit, unit.documents.get(object.position)?, &finding.path),
        };
        place.into_iter().for_each(|place| place.locate(&tree.source, &mut finding));
        Some(finding)
    }
}

fn notes(tree: &Tree) -> Vec<String> {
    let mut notes = Vec::new();
    for unit in &tree.units {
        match (&unit.state, &unit.source) {
            (State::OutOfReach(reason), Some(source)) => {
                notes.push(format!("Not built: the {} ({source}), as {reason}.", unit.id))
            }
            (State::OutOfReach(reason), None) => notes.push(format!("Not built: the {}, as {reason}.", unit.id)),
            (State::Built { build, .. }, _) if let Some(how) = build.left_out() => {
                notes.push(format!("{how}: the {}.", unit.id))
            }
            _ if unit.spec["suspend"] == true && unit.is_unbuilt() => {
                notes.push(format!("Not built: the suspended {}.", unit.id))
            }
            _ => {}
        }
    }
    let sets = tree.documents().filter(|document| document.kind == "ResourceSet");
    notes.extend(sets.map(|set| format!("Not built: the {}, whose objects come from templates.", set.shown())));
    let unknown = tree.units.iter().filter(|unit| unit.variables.is_partial).flat_map(|unit| unit.documents.iter());
    let unknown = text::listed(unknown.flat_map(variable_faults::public_undefined));
    notes.extend(
        (!unknown.is_empty())
            .then(|| format!("Not checked: the fields with these variables from outside the repository: {unknown}.")),
    );
    notes
}
