//! What one installation of Argo CD deploys, as one build for each of its clusters.

use super::application::{Application, Part};
use super::destinations::{Destinations, LOCAL};
use super::sources::{build_fails, other_revision, plugin_of};
use super::traversal::{Tree, Unit};
use crate::check::build::assembly::Assembly;
use crate::check::build::evidence::{Evidence, UnbuiltPart};
use crate::check::build::kustomize::KustomizeBuild;
use crate::check::build::unit::{self, ClusterName, Gap, Parent};
use crate::check::build::{Build, BuildFinding};
use crate::check::location::Place;
use crate::check::objects::installs::argocd;
use crate::check::objects::installs::references::text;
use crate::check::objects::{FileOrigin, FileUse, InputFile};
use crate::check::source::Source;
use crate::model::Applier;
use crate::prelude::*;

struct Cluster<'a> {
    source: &'a Source,
    assembly: Assembly,
    unbuilt: Vec<UnbuiltPart>,
    /// The Applications that were built from a checkout that may not be at their revision.
    pinned: Vec<String>,
    /// For each plugin, the Applications that were built with kustomize in place of the plugin.
    without_plugin: BTreeMap<String, Vec<String>>,
}

pub fn all(source: &Source, trees: &[Tree], destinations: &Destinations) -> Vec<Build> {
    let mut clusters = BTreeMap::new();
    for tree in trees {
        if tree.start.is_applied {
            let unit = ObjectRef::new(Kind::Custom, "", &source.shown(&tree.start.path));
            clusters.entry(LOCAL.to_owned()).or_insert_with(|| Cluster::new(source)).add_part(
                &tree.start.part,
                None,
                &unit,
            );
        }
        for unit in &tree.units {
            let name = destinations.name_of(&unit.application.tree["spec"]["destination"]);
            clusters.entry(name).or_insert_with(|| Cluster::new(source)).add(unit);
        }
    }
    let stored = destinations.name_of_stored();
    let lacks_applications = trees.iter().any(|tree| !tree.notes.is_empty());
    let (units, entries) = (Arc::from_iter(trees.iter().flat_map(|tree| units(source, tree))), trees.iter());
    let entries = ClusterName::of(entries.map(|tree| entry_of(source, tree))).entries;
    let gap = trees.iter().filter_map(|tree| tree.start.part.gap()).max_by_key(|gap| gap.is_total);
    let finish = |(name, cluster): (String, Cluster<'_>)| Build {
        is_elsewhere: name != stored,
        cluster: ClusterName { entries: entries.clone(), destination: name },
        units: Arc::clone(&units),
        gap: gap.clone(),
        ..cluster.finish(lacks_applications)
    };
    clusters.into_iter().map(finish).collect()
}

/// A chart is one start for each of its values files, so the values file names the entry.
fn entry_of(source: &Source, tree: &Tree) -> String {
    let values =
        if let Part::Entry(named) = &tree.start.part { named.checked.declared.values_files() } else { Vec::new() };
    source.shown(values.first().unwrap_or(&tree.start.path))
}

fn units<'t>(source: &Source, tree: &'t Tree) -> impl Iterator<Item = unit::Unit> + use<'t> {
    let of_application = |Unit { application, parts }: &'t Unit| {
        // A change in the checkout reaches the Application only once that revision has the change.
        let pinned =
            other_revision(application).map(|it| Gap::partial(format!("it follows the revision {}", quoted(it))));
        let gap = pinned.into_iter().chain(parts.iter().filter_map(Part::gap)).max_by_key(|gap| gap.is_total);
        (application, Applier::of_application(&application.tree), gap)
    };
    let of_set = |(set, is_whole): &'t (Application, bool)| {
        (set, Applier::of_set(&set.tree), (!is_whole).then(|| Gap::total("one of its generators cannot be run")))
    };
    let entry = entry_of(source, tree);
    let all = tree.units.iter().map(of_application).chain(tree.sets.iter().map(of_set));
    all.map(move |(own, applier, gap)| {
        let parent = own.parent.clone().map_or_else(|| Parent::Entry(entry.clone()), Parent::Unit);
        unit::Unit { applier: applier.into(), parent, gap }
    })
}

impl<'a> Cluster<'a> {
    fn new(source: &'a Source) -> Self {
        let mut build = Build::default();
        build.objects.has_applications = true;
        Self {
            source,
            assembly: Assembly::new(source, build),
            unbuilt: Vec::new(),
            pinned: Vec::new(),
            without_plugin: BTreeMap::new(),
        }
    }

    fn add(&mut self, Unit { application, parts }: &Unit) {
        let (id, namespace) = (application.id(), text(&application.tree["spec"]["destination"]["namespace"]));
        let objects = &self.assembly.build.objects;
        let (first, first_file) = (objects.manifests.len(), objects.files.len());
        let is_whole =
            parts.iter().map(|part| self.add_part(part, Some(application), &id)).fold(true, |all, own| all & own);
        let objects = &mut self.assembly.build.objects;
        let applier = Arc::new(Applier::of_application(&application.tree));
        let plugin = argocd::sources(&application.tree["spec"]).into_iter().find_map(|(_, source)| plugin_of(source));
        let plugin = plugin.filter(|_| parts.iter().any(|part| matches!(part, Part::Kustomized(_))));
        for file in objects.files.iter_mut().skip(first_file) {
            (file.applier, file.may_differ) = (Some(Arc::clone(&applier)), plugin.is_some());
        }
        plugin
            .iter()
            .for_each(|plugin| self.without_plugin.entry(plugin.clone()).or_default().push(application.name().into()));
        let is_whole = is_whole && plugin.is_none();
        if !namespace.is_empty() {
            objects.place_in(namespace, first);
            objects.survey.namespaces.insert(namespace.into());
        }
        if !is_whole {
            let words = text::folded(&format!("{} {}", application.name(), application.tree["spec"]["source"]["path"]));
            // For a chart that was not rendered, the chart's name and values are better evidence.
            let is_storage = plugin.is_none()
                && parts.iter().any(|part| !matches!(part, Part::Chart(_)))
                && CONVENTIONS.storage_chart_words.iter().any(|word| words.contains(word));
            let kinds = is_storage.then_some([Kind::StorageClass, Kind::CSIDriver]).into_iter().flatten().collect();
            self.unbuilt.push(UnbuiltPart { namespaces: [namespace.to_owned()].into(), kinds, words });
        }
        let is_from_checkout = parts.iter().any(|part| !matches!(part, Part::Unbuilt(_)));
        self.pinned
            .extend((other_revision(application).is_some() && is_from_checkout).then(|| application.name().into()));
    }

    /// Returns whether all the part's objects were added. A part without an Application is applied by hand.
    fn add_part(&mut self, part: &Part, application: Option<&Application>, unit: &ObjectRef) -> bool {
        let shown = application.map_or_else(|| quoted(&unit.name), |it| format!("the {}", it.shown()));
        let objects = &mut self.assembly.build.objects;
        match part {
            Part::Files(files) => {
                for (file, text) in files {
                    let name = self.source.shown(file);
                    let folder = file.parent().map(Path::to_owned).unwrap_or_default();
                    let file = InputFile::new(&name, text.clone(), FileOrigin::Found);
                    objects.add(InputFile { folder, file_use: FileUse::Resource, ..file });
                }
                true
            }
            Part::Kustomized(build) => {
                self.assembly.build.notes.extend(build.left_out().map(|how| format!("{how}: {shown}.")));
                self.add_kustomized(build, application, unit)
            }
            Part::Chart(checked) => {
                let Some(application) = application else { return false };
                let owner = objects.manifests.len();
                // Put a copy of the Application in the cluster that it deploys to, as the owner of the chart's
                // findings.
                self.assembly.add(
                    yaml::from_json(&application.tree),
                    application.name(),
                    Arc::clone(&application.trace),
                    unit,
                );
                let objects = &mut self.assembly.build.objects;
                objects.coverage.objects = objects.coverage.objects.saturating_sub(1);
                if objects.manifests.len() > owner {
                    let declared = checked.add_to(owner, objects);
                    objects.installs.push(declared);
                }
                checked.output.is_some()
            }
            Part::Entry(named) => {
                named.add_to(objects);
                true
            }
            Part::Unbuilt(why) => {
                self.assembly.build.notes.push(format!("Not built: {shown}, as {why}."));
                false
            }
            Part::Fault(finding) => {
                self.add_fault((**finding).clone(), None, application, unit);
                false
            }
        }
    }

    fn add_kustomized(&mut self, build: &KustomizeBuild, application: Option<&Application>, unit: &ObjectRef) -> bool {
        let has_edits =
            |it: &&Application| argocd::sources(&it.tree["spec"]).iter().any(|(_, it)| it["kustomize"].is_object());
        let own = || application.filter(has_edits)?.trace.place(self.source, &path!["spec"], None);
        self.assembly.add_kustomized(build, unit, own().map(|place| place.file));
        if let Some(fault) = build.outcome.as_ref().err().filter(|fault| !fault.is_doubtful) {
            let finding =
                build_fails(path!["spec", "source", "path"], &fault.cause, "Fix or remove what is named here.");
            self.add_fault(finding, fault.place(self.source), application, unit);
        }
        build.outcome.is_ok() && build.inputs.omissions.is_empty() && !build.inputs.lacks_chart
    }

    fn add_fault(
        &mut self,
        mut finding: Finding,
        place: Option<Place>,
        application: Option<&Application>,
        unit: &ObjectRef,
    ) {
        if let Some(application) = application.filter(|it| !is_certain(it)) {
            let why = if application.is_guessed {
                "without its real parameters"
            } else {
                "in this checkout, at another revision"
            };
            return self
                .assembly
                .build
                .notes
                .push(format!("Not built: the {}, which fails {why}.", application.shown()));
        }
        finding.subject = unit.clone();
        finding.custom_kind = application.is_none().then(|| "Kustomization".into());
        let in_application = || {
            let Application { tree, trace, .. } = application?;
            trace.place(self.source, &finding.path, finding.path.find_in(tree).and_then(Value::as_str))
        };
        place.or_else(in_application).into_iter().for_each(|place| place.locate(self.source, &mut finding));
        let meta = application.and_then(|it| serde_json::from_value(it.tree["metadata"].clone()).ok());
        self.assembly.build.findings.push(BuildFinding { finding, exempting: Vec::from_iter(meta) });
    }

    fn finish(self, lacks_applications: bool) -> Build {
        let mut build = self.assembly.finish();
        if !self.pinned.is_empty() {
            let names = text::listed(self.pinned.iter().map(String::as_str));
            build
                .notes
                .push(format!("Built from the checkout, though these Applications name another revision: {names}."));
        }
        for (plugin, names) in &self.without_plugin {
            let names = Vec::from_iter(names.iter().map(|name| quoted(name))).join(", ");
            build.notes.push(format!("Built with kustomize in place of {plugin}, which is never run: {names}."));
        }
        let mut unbuilt = self.unbuilt;
        // We do not know which namespaces the missing Applications deploy to.
        let kinds = Kind::WORKLOADS.into_iter().chain([Kind::PersistentVolumeClaim]).collect();
        unbuilt.extend(lacks_applications.then(|| UnbuiltPart {
            namespaces: BTreeSet::new(),
            kinds,
            words: String::new(),
        }));
        Build { evidence: Some(Evidence { unbuilt, ..Evidence::default() }), ..build }
    }
}

/// Whether Argo CD builds exactly what we built.
fn is_certain(application: &Application) -> bool {
    !application.is_guessed && other_revision(application).is_none()
}
