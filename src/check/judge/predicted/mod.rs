//! What the input's charts, operators and generators will create, according to the catalogue.

mod applications;
mod provisioners;
mod unrendered;

use self::provisioners::Provisioners;
use self::unrendered::Unrendered;
use super::before::Before;
use crate::catalogue::{BringsCrds, Catalogue, PredictedObject, Template, UserValues};
use crate::check::objects::installs::{self, Declared};
use crate::check::objects::{Completeness, Manifest, Objects, named_classes};
use crate::model::{Class, Custom, Install};
use crate::prelude::*;
use crate::rules::{self, Context};
use crate::view::Lookup;

#[derive(Default)]
pub struct Predicted {
    /// Each is placed at the document that asks for it.
    pub manifests: Vec<Manifest>,
    /// The API groups that rules ask about and whose CRDs a chart installs.
    pub crd_groups: Vec<&'static str>,
    /// The operators' resources, with the fields that the rules read.
    pub resources: HashMap<usize, Object>,
    pub notes: Vec<String>,
    /// Sorted: the namespaces that have installs, all of which were rendered.
    pub rendered_in: Vec<String>,
    /// For each manifest, its installs whose values the rules cannot see in the manifest's own object.
    apart: HashMap<usize, Vec<Arc<Declared>>>,
    /// For each manifest, what its charts render. Only set if all of its charts were rendered.
    outputs: HashMap<usize, Vec<Arc<str>>>,
    provisioners: Provisioners,
    unrendered: Unrendered,
}

impl Predicted {
    pub fn of(objects: &Objects, before: &Before, catalogue: &Catalogue) -> Self {
        let (mut all, nothing) = (Self::default(), Store::default());
        let declared = installs::all(objects, &Lookup::new(before.stored().map_or(&nothing, |stored| &stored.store)));
        let known = |install: &Install<'_>| catalogue.charts.chart(install.chart.name.as_ref()?);
        let local = || declared.iter().filter(|it| !it.install.is_remote);
        let names: HashSet<_> = local().filter_map(|it| it.install.chart.name.as_deref()).collect();
        let groups = CONVENTIONS.switched_kinds.iter().filter_map(|kind| Some(kind.crd.split_once('.')?.1));
        let is_brought =
            |group: &&str| names.iter().any(|name| catalogue.charts.brings_crds(name, group) == BringsCrds::Yes);
        all.crd_groups = groups.filter(is_brought).collect();

        let entries: HashSet<_> = local().filter_map(|it| Some(&known(&it.install)?.name)).collect();
        let fill = |templates: &[Template], written: &UserValues<'_>| -> Vec<PredictedObject> {
            let own =
                templates.iter().filter(|it| it.unless_chart.as_ref().is_none_or(|other| !entries.contains(other)));
            own.flat_map(|template| template.fill(written)).collect()
        };
        let rendered: HashMap<_, _> =
            objects.rendered.iter().map(|(it, output)| ((it.owner, &it.field), output)).collect();
        let namespaces = |is_rendered: bool| -> BTreeSet<_> {
            let own = local().filter(|it| rendered.contains_key(&(it.owner, &it.field)) == is_rendered);
            own.flat_map(|it| [&it.install.namespace, &it.install.owner.namespace]).collect()
        };
        all.rendered_in = namespaces(true).difference(&namespaces(false)).map(|it| it.to_string()).collect();
        objects
            .rendered
            .iter()
            .for_each(|(it, output)| all.outputs.entry(it.owner).or_default().push(Arc::clone(output)));
        local()
            .filter(|it| !rendered.contains_key(&(it.owner, &it.field)))
            .for_each(|it| drop(all.outputs.remove(&it.owner)));
        let is_rendered = |index: &usize| objects.rendering_of(*index).is_some();
        let of_charts: HashSet<_> = (0..objects.manifests.len())
            .filter(is_rendered)
            .map(|it| objects.manifests[it].object.reference())
            .collect();
        for Declared { owner, install, field, .. } in local().map(Arc::as_ref) {
            let (chart, manifest, mut predicted) = (known(install), &objects.manifests[*owner], Vec::new());
            if let Some(chart) = chart {
                let written = chart.values(install, install.chart.versions.as_deref());
                all.provisioners.0.extend(chart.provisioner(&written));
                predicted = fill(&chart.makes, &written);
            }
            let output = rendered.get(&(*owner, field));
            let mut unrendered = Unrendered::default();
            let unrendered = if output.is_some() { &mut unrendered } else { &mut all.unrendered };
            let (hinted, note) = unrendered.add(install, chart, &manifest.object, before, catalogue);
            predicted.extend(hinted.into_iter().map(PredictedObject::named));
            match output {
                Some(output) => predicted
                    .retain(|it| comes_later(&it.object, output) && !of_charts.contains(&it.object.reference())),
                None => all.notes.extend(note),
            }
            all.add(manifest, predicted, before);
        }

        let resource =
            |it: &Manifest| it.object.as_a().and_then(|it: &Custom| catalogue.charts.resource(&it.group, &it.kind));
        let mut trees = objects.trees(|index, it| objects.rendering_of(index).is_none() && resource(it).is_some());
        for (index, manifest) in objects.manifests.iter().enumerate().filter(|(_, it)| it.object.kind == Kind::Custom) {
            let mut object = manifest.object.clone();
            if let (Some(tree), Some(resource), Body::Custom(custom)) =
                (trees.remove(&index), resource(manifest), &mut object.body)
            {
                Arc::make_mut(custom).tree = tree;
                all.add(manifest, fill(&resource.makes, &UserValues::resource(custom)), before);
                all.resources.insert(index, object);
            }
        }
        let is_config = |index: &usize| {
            let object = &objects.manifests[*index].object;
            object.kind == Kind::ConfigMap
                && CONVENTIONS.claim_config_maps.contains(&object.meta().name)
                && !is_rendered(index)
        };
        objects.revisit(&Vec::from_iter((0..objects.manifests.len()).filter(is_config)), |index, root| {
            let (metadata, named_classes) =
                (objects.manifests[index].object.meta().clone(), named_classes::in_config(root));
            all.resources.insert(index, Custom { metadata, named_classes, ..Custom::default() }.into());
        });
        all.manifests.extend(applications::of(objects));
        for it in declared {
            let owner = &objects.manifests[it.owner];
            if owner.object.kind != Kind::HelmRelease || owner.completeness == Completeness::Patch || !it.is_inline() {
                all.apart.entry(it.owner).or_default().push(it);
            }
        }
        // The same provisioner may also run under a second name, outside the input or from its own Deployment.
        let is_provisioner = |it: &Object| Kind::WORKLOADS.contains(&it.kind) && it.meta().name.contains("provisioner");
        if !matches!(before, Before::Nothing)
            || objects.manifests.iter().any(|manifest| is_provisioner(&manifest.object))
        {
            all.provisioners.0.clear();
        }
        all
    }

    /// If several objects have the same name, the first counts, unless some version of the chart makes another the
    /// default class.
    fn add(&mut self, owner: &Manifest, mut predicted: Vec<PredictedObject>, before: &Before) {
        let mut seen = HashSet::new();
        let may_be_default = |predicted: &PredictedObject| {
            !predicted.fits_version && predicted.object.as_a().is_some_and(Class::is_default)
        };
        predicted.sort_by_key(|predicted| !may_be_default(predicted));
        for predicted in predicted {
            let (is_exact, mut object) = (predicted.is_exact && !may_be_default(&predicted), predicted.object);
            // If the input is not a whole cluster, its charts may be for several clusters, each with its own default
            // class.
            if matches!(before, Before::Unknown) {
                object.meta_mut().annotations.clear();
            }
            // A stored object wins, because this same chart version created it. Only the keys of a Secret or ConfigMap
            // follow the input at once.
            let is_stored = !matches!(object.kind, Kind::Secret | Kind::ConfigMap) && before.has(&object);
            if !is_stored && seen.insert(object.reference()) {
                let completeness = if is_exact { owner.completeness } else { Completeness::Unclear };
                self.manifests.push(Manifest { completeness, ..Manifest::of(object, owner.file, owner.document) });
            }
        }
    }

    pub fn may_lack_classes(&self) -> bool {
        self.unrendered.has_unnamed
    }

    /// Whether the manifest installs a chart in another cluster.
    pub fn is_remote(&self, owner: usize) -> bool {
        self.apart.get(&owner).into_iter().flatten().any(|declared| declared.install.is_remote)
    }

    /// The manifest's own findings and those on its installs, each with its subject and the manifest that it is on.
    pub fn findings(
        &self,
        objects: &Objects,
        owner: usize,
        mut own: Vec<Finding>,
        cx: &Context<'_>,
    ) -> Vec<(usize, Finding)> {
        let manifest = &objects.manifests[owner];
        if let Some(class) = manifest.object.as_a() {
            self.provisioners.check(class, cx.catalogue, &mut own);
        }
        own.iter_mut().for_each(|finding| self.unrendered.soften(finding));
        let applies = |rule: &Rule| manifest.completeness != Completeness::Patch || rule.has(Trait::AppliesToFragment);
        let mut placed = Vec::new();
        for declared in self.apart.get(&owner).into_iter().flatten() {
            let findings = rules::evaluate_install(applies, &declared.install, cx);
            let fields: HashSet<_> = findings.iter().map(|finding| (finding.rule.id, &finding.path)).collect();
            own.retain(|finding| !fields.contains(&(finding.rule.id, &finding.path)));
            placed.extend(findings.into_iter().filter_map(|finding| declared.place(finding, objects)));
        }
        let all = own.into_iter().map(|finding| (owner, finding.on(&manifest.object))).chain(placed);
        all.filter(|(_, finding)| !self.is_overruled(owner, finding)).collect()
    }

    /// Whether a rule on the values reports a missing class, but the chart renders its PVCs with another class.
    fn is_overruled(&self, owner: usize, finding: &Finding) -> bool {
        let class = finding
            .related
            .first()
            .filter(|id| id.kind == Kind::StorageClass && finding.effect == Effect::ClaimPending);
        let outputs = self.outputs.get(&owner).zip(class);
        outputs.is_some_and(|(all, class)| {
            all.iter().all(|it| it.contains("storageClassName: ") && !it.contains(&class.name))
        })
    }
}

/// Whether an object that we expect from a chart, but that the chart does not render, may be created later by the
/// chart's pods. For example, Longhorn's manager registers its driver, and creates its class from text in a ConfigMap.
fn comes_later(object: &Object, output: &str) -> bool {
    match object.kind {
        Kind::CSIDriver | Kind::Secret | Kind::ConfigMap => true,
        Kind::StorageClass => output.contains("\n    kind: StorageClass\n") && output.contains("kind: ConfigMap"),
        _ => false,
    }
}
