//! Turns one cluster's tree into a build: its objects, the findings of the build, and a tracer back to the files.

use super::sources::Sources;
use super::survey::UnlistedObjects;
use super::tree::{self, State, Tree};
use super::{build_faults, ordering, sparse_checkout, survey, trace, variable_faults};
use crate::catalogue::Catalogue;
use crate::check::build::unit::{ClusterName, Gap, Parent, Unit};
use crate::check::build::{Build, Tracer};
use crate::check::objects::{BuiltBy, FileOrigin, InputFile, Objects};
use crate::model::{Applier, Kustomization, Meta};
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
    let (mut objects, applying) = (Objects::default(), Arc::from_iter(tree.units.iter().map(|it| as_unit(&tree, it))));
    for (unit, Unit { applier, .. }) in tree.units.iter().zip(applying.iter()) {
        for (position, document) in unit.documents.iter().enumerate() {
            let name = tree.source.shown(document.origin.as_deref().unwrap_or(Path::new("")));
            let origin = FileOrigin::Built(BuiltBy { unit: unit.id.clone(), position });
            let applier = Some(Arc::clone(applier));
            objects.add(InputFile { applier, ..InputFile::new(&name, document.text.clone(), origin) });
        }
    }
    let (notes, units) = (notes(&tree), tree.units.iter().map(|unit| unit.id.clone()).zip(0..).collect());
    let cluster = ClusterName::of(tree.entries.clone());
    let tracer = Box::new(TreeTracer { tree, units, unlisted });
    Build {
        objects,
        findings,
        notes,
        root: Some(root.into()),
        evidence: Some(evidence),
        tracer: Some(tracer),
        cluster,
        units: applying,
        ..Build::default()
    }
}

fn as_unit(tree: &Tree, unit: &tree::Unit) -> Unit {
    let definition = tree.find(&unit.id);
    let written = definition.and_then(|(_, document)| document.object()?.as_a().cloned());
    let kustomization = written.unwrap_or_else(|| {
        Kustomization::of_bootstrap(Meta::from_json(&json!({"name": unit.id.name, "namespace": unit.id.namespace})))
    });
    let parent = match tree.parent_of(unit) {
        Some(parent) => Parent::Unit(parent.id.clone()),
        None => Parent::Entry(unit.id.name.clone()),
    };
    let gap = match &unit.state {
        _ if unit.documents.iter().any(|it| it.failure.is_some()) => {
            Some(Gap::total("Flux cannot fill in its variables"))
        }
        State::Built { build, .. } => build.gap(),
        State::MissingPath(_) | State::NotCheckedOut => Some(Gap::total("its path is not in its source")),
        State::OutOfReach(reason) => Some(Gap::total(*reason)),
    };
    Unit { applier: Applier::Kustomization(kustomization.into()).into(), parent, gap }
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
        (!unknown.is_empty()).then(|| {
            format!("Not checked: the fields that use these variables from outside the repository: {unknown}.")
        }),
    );
    notes
}
