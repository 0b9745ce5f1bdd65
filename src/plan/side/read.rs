//! From a build to a [`Side`].

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::item::{Item, Key};
use super::shared::Shared;
use super::{Install, Side};
use crate::catalogue::{Catalogue, UserValues};
use crate::check::build::Build;
use crate::check::build::unit::{Gap, Parent, Unit};
use crate::check::objects::installs::{self, Declared};
use crate::check::objects::{Completeness, InputFile, Manifest};
use crate::model::{Applier, Custom};
use crate::prelude::*;
use crate::rules::shared::chart_claims::ChartClaims;
use crate::view::Lookup;

const COMPARED: [Kind; 4] =
    [Kind::PersistentVolumeClaim, Kind::StatefulSet, Kind::StorageClass, Kind::PersistentVolume];
/// Where a resource of any kind names a PVC.
const MOUNT_FIELDS: [&str; 2] = ["claimName", "existingClaim"];

pub struct Reading<'a> {
    pub build: &'a Build,
    /// The paths on the command line.
    pub paths: &'a [PathBuf],
    pub catalogue: &'a Catalogue,
    /// With `--cluster` or `--stored`.
    pub stored: Option<&'a Store>,
    pub is_before: bool,
}

impl Reading<'_> {
    pub fn side(&self, shared: &Shared<'_>) -> Side {
        let (Build { objects, units, gap, evidence, .. }, mut side) = (self.build, Side::default());
        side.units = units.iter().map(|unit| (unit.applier.id(), unit.clone())).collect();
        side.gap = (!objects.coverage.failures.is_empty()).then(|| Gap::total("a file was not read")).or(gap.clone());
        side.is_whole = evidence.as_ref().is_some_and(|it| !it.is_partial);
        let appliers = self.add_installs(&mut side);
        let unit_of = |index: usize| {
            let of_install = objects.rendering_of(index).and_then(|it| appliers.get(&it.install.owner));
            of_install.cloned().or_else(|| Some(objects.file_of(index).applier.as_ref()?.id()))
        };
        side.filled = objects.files.iter().filter_map(|file| Some(file.applier.as_ref()?.id())).collect();
        side.filled.extend(appliers.values().cloned());

        let is_relevant = |index: usize, it: &Manifest| self.is_applied(index) && is_relevant(&it.object);
        let is_changed = |file: &InputFile| !(file.is_written() && shared.unchanged.contains(file.text.as_str()));
        let may_mount = |file: &InputFile| MOUNT_FIELDS.iter().any(|field| file.text.contains(field));
        let flags = Vec::from_iter(objects.files.iter().map(|file| (is_changed(file), may_mount(file))));
        let needs_tree = |it: &Manifest| match (it.object.as_a::<Custom>(), flags[it.file]) {
            (Some(custom), (_, may_mount)) => {
                may_mount || self.catalogue.charts.resource(&custom.group, &custom.kind).is_some()
            }
            (None, (is_changed, _)) => is_changed,
        };
        let mut trees = objects.trees(|index, it| is_relevant(index, it) && needs_tree(it));
        for (index, Manifest { object, .. }) in
            objects.manifests.iter().enumerate().filter(|(at, it)| is_relevant(*at, it))
        {
            let tree = trees.remove(&index).unwrap_or_default();
            let mut item = Item::new(self.with_replicas(object, &tree, shared), unit_of(index), index);
            item.key.folder = shared.folder(&item.key, || self.folder_of(index));
            let containers = json::descendants(&tree["spec"]).find(|(key, _)| *key == "containers");
            item.program = containers.and_then(|(_, all)| all[0]["image"].as_str()).map(untagged).unwrap_or_default();
            self.note_private(&tree, index, &mut side);
            match object.as_a::<Custom>() {
                Some(custom) if custom.kind == "ResourceSet" => drop(side.resource_sets.insert(item.shown())),
                Some(custom) => {
                    let asks =
                        self.catalogue.charts.resource(&custom.group, &custom.kind).into_iter().flat_map(|it| &it.asks);
                    // An Argo Rollout, a virtual machine and the like. An Application's values are its release's.
                    let volumes = json::descendants(&tree["spec"]).filter(|_| !custom.is_application());
                    let names = volumes.filter(|(key, _)| MOUNT_FIELDS.contains(key)).filter_map(|(_, it)| it.as_str());
                    item.mounts = names.filter(|name| !name.is_empty()).map(String::from).collect();
                    let resource = Custom { tree, ..custom.clone() };
                    let written = UserValues::resource(&resource);
                    item.asked = asks.flat_map(|it| it.fill(&written)).filter(|it| it.instances.is_some()).collect();
                    item.program = if item.asked.is_empty() { item.program } else { custom.kind.clone() };
                }
                None if COMPARED.contains(&object.kind) => item.json = tree,
                None => {}
            }
            side.add(item);
        }
        side.list_disks();
        side
    }

    /// A StatefulSet that has never had `replicas` in its manifest keeps the number that it has in the cluster.
    fn with_replicas(&self, object: &Object, tree: &Value, shared: &Shared<'_>) -> Object {
        let (mut object, stored) = (object.clone(), self.stored.filter(|_| object.kind == Kind::StatefulSet));
        let id = object.reference();
        if let Some(stored) = stored.and_then(|it| it.get(&id)).filter(|_| !shared.scaled_by_files.contains(&id))
            && let (Body::Workload(own), Body::Workload(stored)) = (&mut object.body, &stored.body)
            && tree["spec"]["replicas"].is_null()
        {
            Arc::make_mut(own).replicas = stored.replicas;
        }
        object
    }

    /// A patch is not an object, and a file that its kustomization leaves out is not applied.
    pub(super) fn is_applied(&self, index: usize) -> bool {
        let objects = &self.build.objects;
        let (manifest, file) = (&objects.manifests[index], objects.file_of(index));
        !(manifest.completeness == Completeness::Patch || file.is_unlisted || objects.is_remote(index))
    }

    /// The object's folder, relative to the path that it was found in. `None` unless the object is in a plain file.
    pub(super) fn folder_of(&self, index: usize) -> Option<PathBuf> {
        let file = Some(self.build.objects.file_of(index)).filter(|it| it.is_written() && it.applier.is_none())?;
        let path = Path::new(&file.name);
        let below = self.paths.iter().enumerate().find_map(|(position, root)| {
            let root = root.strip_prefix(".").unwrap_or(root);
            Some(Path::new(&position.to_string()).join(path.strip_prefix(root).ok()?))
        });
        below.as_deref().unwrap_or(path).parent().map(Path::to_owned)
    }

    /// Returns the unit of each install, by the manifest that asks for the install.
    fn add_installs(&self, side: &mut Side) -> HashMap<usize, ObjectRef> {
        let (objects, nothing) = (&self.build.objects, Store::default());
        let rendered: HashMap<_, _> =
            objects.rendered.iter().map(|(it, _)| ((it.owner, &it.field), &it.chart_name)).collect();
        let is_application = |it: &Manifest| it.object.as_a().is_some_and(Custom::is_application);
        let applications = objects.trees(|_, it| !objects.has_applications && is_application(it));
        let mut units = HashMap::new();
        for declared in installs::all(objects, &Lookup::new(&nothing)).iter().filter(|it| self.is_applied(it.owner)) {
            let (install, owner) = (&declared.install, &objects.manifests[declared.owner].object);
            let chart_name = rendered.get(&(declared.owner, &declared.field));
            let is_rendered = chart_name.is_some() && !install.is_remote;
            let applied_by = objects.file_of(declared.owner).applier.as_ref().map(|it| it.id());
            let applier = match (&owner.body, applications.get(&declared.owner)) {
                (Body::Release(release), _) => Some(Applier::of_release(release)),
                (_, Some(application)) => Some(Applier::of_application(application)),
                // Argo CD and kustomize only render a chart.
                _ if owner.kind == Kind::K3sHelmChart || owner.kind_name() == "Chart" => {
                    Some(Applier::Helm(install.record()))
                }
                _ => None,
            };
            let unit = applier.as_ref().map(Applier::id).or(applied_by.clone());
            if let Some((applier, id)) = applier.zip(unit.clone()) {
                let parent = applied_by.filter(|it| *it != id).map_or(Parent::Entry(String::new()), Parent::Unit);
                let gap = (!is_rendered).then(|| Gap::of_chart(true));
                side.units.entry(id.clone()).or_insert(Unit { applier: applier.into(), parent, gap });
                // A chart in a chart repository has the name that it is asked for by.
                let published = || install.chart.name.clone().filter(|_| install.chart.versions.is_some());
                let chart = chart_name.and_then(|it| Option::clone(it)).or_else(published);
                side.charts.extend(chart.map(|name| (id.clone(), name)));
                units.insert(declared.owner, id);
            }
            let item = release_item(declared, unit, is_rendered);
            let settings = (&install.name, &install.chart.name, &install.chart.versions, &*install.values.merged);
            let (namespace, is_local) = (install.namespace.clone(), install.chart.versions.is_none());
            let settings = BuildHasherDefault::<DefaultHasher>::default().hash_one(settings);
            let has_values_files = is_local && owner.as_a().is_some_and(Release::has_values_files);
            side.installs
                .insert(declared.shown(), Install { is_rendered, namespace, is_local, has_values_files, settings });
            if !is_rendered && owner.kind_name() == "Chart" {
                side.gap = Some(Gap::total("the chart was not rendered"));
            }
            let stored = self.stored.filter(|_| self.is_before && !is_rendered && !install.is_remote);
            made_by(&item, stored).into_iter().for_each(|made| side.add(made));
            side.add(item);
        }
        units
    }

    fn note_private(&self, tree: &Value, index: usize, side: &mut Side) {
        let rendering = self.build.objects.rendering_of(index);
        let has_secret = |it: &Declared| it.install.values.layers.iter().any(|layer| layer.origin.is_secret);
        let Some(rendering) = rendering.filter(|it| has_secret(&it.install)) else { return };
        let is_claim = tree["kind"] == Kind::PersistentVolumeClaim.name();
        let claims = if is_claim { &tree["spec"] } else { &tree["spec"]["volumeClaimTemplates"] };
        let mounts = json::descendants(tree).filter(|(key, _)| *key == "claimName").map(|(_, name)| name);
        let shown = [&tree["metadata"]["name"], &tree["metadata"]["namespace"], claims].into_iter().chain(mounts);
        side.private
            .extend(shown.flat_map(json::texts).filter(|text| !rendering.public.allows(text)).map(String::from));
    }
}

fn is_relevant(object: &Object) -> bool {
    COMPARED.contains(&object.kind)
        || Kind::WORKLOADS.contains(&object.kind)
        || (matches!(object.kind, Kind::Namespace | Kind::Custom) && !object.meta().name.is_empty())
}

/// If the chart was not rendered, we use its values in place of its workloads.
fn release_item(declared: &Declared, unit: Option<ObjectRef>, is_rendered: bool) -> Item {
    let (install, values) = (&declared.install, &*declared.install.values.merged);
    let mut object = Object::named(Kind::HelmRecord, &install.name);
    object.set_namespace(&install.namespace);
    let images = json::descendants(values).filter(|(key, _)| *key == "repository").filter_map(|(_, it)| it.as_str());
    let chart = install.chart.name.as_deref().filter(|name| *name != CONVENTIONS.generic_chart.name);
    let program = chart.map_or_else(|| Vec::from_iter(images).join(" "), |name| format!("chart {name}"));
    let mut item = Item { program, is_unrendered: !is_rendered, ..Item::new(object, unit, declared.owner) };
    if !is_rendered {
        let is_own_name = |it: &str| it.replace(' ', "") == "{{.Release.Name}}";
        let own =
            json::descendants(values).any(|(key, it)| key == "existingClaim" && it.as_str().is_some_and(is_own_name));
        let listed = json::descendants(values).filter(|(key, _)| *key == "claimName").filter_map(|(_, it)| it.as_str());
        let existing = ChartClaims::of(values).existing.into_iter().map(|(_, name)| name);
        let all = existing.chain(listed).chain(own.then_some(install.name.as_str()));
        item.mounts =
            BTreeSet::from_iter(all.filter(|name| !is_placeholder(name))).into_iter().map(String::from).collect();
        item.may_mount_more = install.values.unseen.iter().any(|path| path.0.is_empty());
    }
    item
}

/// The stored objects of a release.
fn made_by(release: &Item, stored: Option<&Store>) -> Vec<Item> {
    let Key { namespace, name, .. } = &release.key;
    let of_kind = |kind| stored.map(|store| store.ask(&Query::new(kind, Filter::OfHelmRelease, namespace, name)));
    let all = [Kind::PersistentVolumeClaim, Kind::StatefulSet, Kind::Deployment].map(of_kind);
    let own = all.iter().flatten().flat_map(|it| it.objects()).filter(|it| it.meta().controller().is_none());
    own.map(|object| Item::new(object.clone(), release.unit.clone(), release.manifest)).collect()
}

fn untagged(image: &str) -> String {
    let image = image.split('@').next().unwrap_or(image);
    image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(image, |(name, _)| name).to_owned()
}
