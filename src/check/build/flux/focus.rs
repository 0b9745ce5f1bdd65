//! Chooses the Kustomizations that must be built to see what a change does: the changed ones, the ones that they refer
//! to, and the ones that refer to them. For the others, we only read the files.

use rayon::prelude::*;

use super::document::Document;
use super::sketch::Sketch;
use super::tree::{Tree, Unit};
use crate::catalogue::Catalogue;
use crate::prelude::*;

/// With more changed objects we build everything, because each changed object is compared with each Kustomization.
const MAX_CHANGED: usize = 500;

pub struct Focus<'a> {
    pub(super) wanted: HashSet<ObjectRef>,
    catalogue: &'a Catalogue,
    /// Whether a file of a chart in the repository has changed.
    changes_chart: bool,
}

/// What the changed objects and the built Flux objects need from the Kustomizations that are not built yet.
struct Needs {
    changed: Vec<Sketch>,
    /// The PVCs that only one of the two revisions names.
    claims: HashSet<String>,
    /// Flux objects, each with the names that it refers to and that no built Kustomization supplies.
    lacking: Vec<Sketch>,
}

impl<'a> Focus<'a> {
    pub fn new(catalogue: &'a Catalogue, changes_chart: bool) -> Self {
        Self { wanted: HashSet::new(), catalogue, changes_chart }
    }

    /// Takes the clusters of both revisions, as built so far. Returns whether more must be built.
    pub(super) fn widen(&mut self, revisions: &[&[Tree]]) -> bool {
        let (&[before, after], known) = (revisions, self.wanted.len()) else { return false };
        for tree in before.iter().chain(after) {
            let own = |all: &'_ [Tree]| all.iter().position(|it| it.entries == tree.entries);
            if own(before).zip(own(after)).is_none() {
                self.wanted.extend(tree.units.iter().map(|unit| unit.id.clone()));
            }
        }
        for new in after {
            before.iter().filter(|old| old.entries == new.entries).for_each(|old| self.widen_cluster(old, new));
        }
        self.wanted.len() > known
    }

    fn widen_cluster(&mut self, old: &Tree, new: &Tree) {
        let [old_units, new_units] =
            [old, new].map(|tree| HashMap::<_, _>::from_iter(tree.units.iter().map(|it| (&it.id, it))));
        let is_same = |id: &ObjectRef| {
            let Some((one, other)) = old_units.get(id).zip(new_units.get(id)) else { return false };
            let outline = |unit: &Unit| unit.build().map(|build| build.outline.clone());
            (&one.spec, &one.variables, outline(one)) == (&other.spec, &other.variables, outline(other))
                && old.lineage(one).map(|it| &it.id).eq(new.lineage(other).map(|it| &it.id))
        };
        let changed = old_units.keys().chain(new_units.keys()).filter(|id| !is_same(id));
        self.wanted.extend(changed.map(|id| (*id).clone()));

        let needs = Needs::of(old, new, self.catalogue);
        let is_outlined =
            |unit: &&Unit| unit.build().is_some_and(|it| it.outline.is_some()) && !self.wanted.contains(&unit.id);
        let is_needed = |unit: &&Unit| {
            let sketch = Sketch::of_unit(unit, &new.source, self.catalogue);
            sketch.matters_to_all
                || sketch.has_values_in_git
                || (self.changes_chart && sketch.has_chart_in_git)
                || needs.include(&sketch)
        };
        let needed: Vec<_> =
            new.units.par_iter().filter(is_outlined).filter(is_needed).map(|it| it.id.clone()).collect();
        self.wanted.extend(needed);
    }
}

impl Needs {
    fn of(old: &Tree, new: &Tree, catalogue: &Catalogue) -> Self {
        let sketch = |document: &Document| {
            let mut sketch = Sketch::default();
            sketch.add(&document.text, catalogue);
            sketch
        };
        // A change to a Kustomization shows in the objects that it applies.
        let is_object = |it: &Document| it.id().is_none_or(|id| id.kind != Kind::Kustomization);
        let only_in = |own: &Tree, other: &Tree| {
            let others: HashSet<_> = other.applied().map(|(unit, it)| (&unit.id, &it.text)).collect();
            let own = own.applied().filter(|(unit, it)| is_object(it) && !others.contains(&(&unit.id, &it.text)));
            Vec::from_iter(own.take(MAX_CHANGED + 1).map(|(_, document)| sketch(document)))
        };
        let (removed, added) = (only_in(old, new), only_in(new, old));
        let uses = |all: &[Sketch]| {
            let of = |it: &Sketch| {
                Vec::from_iter(it.claims.iter().map(|claim| (it.defines.iter().next().cloned(), claim.clone())))
            };
            HashSet::<_>::from_iter(all.iter().flat_map(of))
        };
        let claims = uses(&removed).symmetric_difference(&uses(&added)).map(|(_, claim)| claim.clone()).collect();

        let lacks = |(tree, document): (&Tree, &Document)| {
            let mut sketch = sketch(document);
            let is_supplied = |name: &String| {
                let mut kinds = Kind::ALL.iter().filter(|kind| supplies(**kind));
                kinds.any(|kind| {
                    sketch.namespaces.iter().any(|it| tree.find(&ObjectRef::new(*kind, it, name)).is_some())
                })
            };
            sketch.references = sketch.references.iter().filter(|name| !is_supplied(name)).cloned().collect();
            sketch
        };
        let of_flux =
            |tree| Tree::documents(tree).filter(|it| it.group.ends_with(".fluxcd.io")).map(move |it| (tree, it));
        let known: HashSet<_> = new.documents().map(|it| &it.text).collect();
        let both: Vec<_> = of_flux(new).chain(of_flux(old).filter(|(_, it)| !known.contains(&it.text))).collect();
        Self {
            changed: removed.into_iter().chain(added).collect(),
            claims,
            lacking: both.into_par_iter().map(lacks).collect(),
        }
    }

    fn include(&self, unit: &Sketch) -> bool {
        let defines_for = |user: &Sketch, is_wanted: fn(Kind) -> bool| {
            let is_near = user.shares_namespace(unit);
            unit.defines.iter().any(|(kind, name)| {
                is_wanted(*kind) && (is_near || !kind.is_namespaced()) && user.references.contains(name)
            })
        };
        let involves = |changed: &Sketch| {
            let is_near = changed.shares_namespace(unit);
            let is_named = |(kind, name): &(Kind, String)| match kind {
                Kind::Namespace => unit.may_be_in(name),
                // A release's chart names its PVCs after the release.
                Kind::HelmRelease if is_near && unit.claims.iter().any(|claim| text::extends(claim, name)) => true,
                _ => (is_near || !kind.is_namespaced()) && unit.references.contains(name),
            };
            changed.defines.iter().any(is_named)
                || defines_for(changed, |kind| kind != Kind::Namespace)
                || (is_near && unit.has_other_names)
                || (is_near
                    && changed.claims.iter().any(|claim| self.claims.contains(claim) && unit.claims.contains(claim)))
        };
        self.changed.len() > MAX_CHANGED
            || self.changed.iter().any(involves)
            || self.lacking.iter().any(|user| defines_for(user, supplies))
    }
}

/// Whether a Kustomization or a HelmRelease takes files, variables or values from such an object.
fn supplies(kind: Kind) -> bool {
    matches!(kind, Kind::ConfigMap | Kind::Secret) || Kind::flux_source(kind.name()) == Some(kind)
}
