//! What the charts, operators and generators of the input make, and the values of charts wherever they are written.

mod install;
mod installers;
mod provisioners;
mod unseen;
mod values_files;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use self::install::Install;
use self::installers::Installers;
use self::provisioners::Provisioners;
use self::unseen::Unrendered;
use super::input::Input;
use super::inventory::{Inventory, Scope};
use super::manifest::{Completeness, Manifest};
use super::namespaces::Namespaces;
use crate::catalogue::{Catalogue, Made, Template, Written};
use crate::model::{Body, Class, Custom, Kind, Object, Release};
use crate::rules::{self, Context, Finding, Rule, Trait, made};
use crate::view::{Lookup, Query, Store, View};

#[derive(Default)]
pub struct Installs {
    /// By the manifest that asks for them, those whose values the rules do not see in that manifest's object.
    apart: HashMap<usize, Vec<Install>>,
    provisioners: Provisioners,
    unrendered: Unrendered,
}

/// Fills `input.made` and `input.made_groups`, and gives operators' resources the fields that the rules read.
pub fn expand(input: &mut Input, scope: &Scope, catalogue: &Catalogue) -> Installs {
    let resource = |manifest: &Manifest| {
        manifest.object.as_a().and_then(|custom: &Custom| catalogue.makers.resource(&custom.group, &custom.kind))
    };
    // What a chart renders may have private names, and stands for itself.
    let own: Vec<_> = (0..input.manifests.len()).filter(|index| input.rendering_of(*index).is_none()).collect();
    let rendered: HashSet<_> =
        (0..input.manifests.len()).filter_map(|index| Some(input.rendering_of(index)?.release)).collect();
    let values_from = releases(input).flat_map(|(_, release)| &release.spec.values_from);
    let values_from = values_from.map(|source| source.name.as_str()).collect();
    let is_read = |manifest: &Manifest| resource(manifest).is_some() || Installers::needs_tree(manifest, &values_from);
    let (read, mut trees) = (own.iter().copied().filter(|index| is_read(&input.manifests[*index])), HashMap::new());
    input.revisit(&read.collect::<Vec<_>>(), |index, root| drop(trees.insert(index, root.to_json())));

    let mut installers = Installers::new(input, &trees);
    let mut all = flux_installs(input, scope, &mut installers);
    all.retain(|install| input.rendering_of(install.owner).is_none());
    all.extend(own.iter().flat_map(|index| installers.others(*index)));
    installers.files.join(input);

    let store = Store::default();
    let (mut installs, nowhere) = (Installs::default(), Lookup::new(&store));
    let local = all.iter().map(|install| &install.release).filter(|release| !release.is_remote());
    let charts: HashSet<_> = local.filter_map(|it| Some(&made::known_chart(it, &nowhere, catalogue)?.name)).collect();
    let fill = |templates: &[Template], written: &Written<'_>| -> Vec<Made> {
        let own = templates.iter().filter(|it| it.unless_chart.as_ref().is_none_or(|other| !charts.contains(other)));
        own.flat_map(|template| template.fill(written)).collect()
    };
    for install in all {
        let release = &install.release;
        let (chart, mut made) = (made::known_chart(release, &nowhere, catalogue), Vec::new());
        if let Some(chart) = chart.filter(|_| !release.is_remote()) {
            input.made_groups.extend(chart.crds.iter().cloned());
            let written = chart.values(release, made::chart_versions(release, &nowhere).as_deref());
            installs.provisioners.0.extend(chart.provisioner(&written));
            made = fill(&chart.makes, &written);
        }
        if !release.is_remote() && !rendered.contains(&install.owner) {
            let unseen = installs.unrendered.add(&install, chart, input, scope, catalogue);
            made.extend(unseen.into_iter().map(Made::named));
            add_made(input, scope, install.owner, made);
        }
        let owner = &input.manifests[install.owner];
        if owner.object.kind != Kind::HelmRelease || owner.completeness == Completeness::Patch || !install.is_inline() {
            installs.apart.entry(install.owner).or_default().push(install);
        }
    }
    for index in own {
        let manifest = &mut input.manifests[index];
        let (Some(resource), Body::Custom(custom)) = (resource(manifest), &mut manifest.object.body) else { continue };
        Arc::make_mut(custom).tree = trees.remove(&index).unwrap_or_default();
        let made = fill(&resource.makes, &Written::resource(custom));
        add_made(input, scope, index, made);
    }
    // Elsewhere, or with a Deployment of its own, the same provisioner may run under a second name.
    let is_provisioner = |it: &Object| Kind::WORKLOADS.contains(&it.kind) && it.meta().name.contains("provisioner");
    if !matches!(scope, Scope::Whole) || input.manifests.iter().any(|manifest| is_provisioner(&manifest.object)) {
        installs.provisioners.0.clear();
    }
    installs
}

fn releases(input: &Input) -> impl Iterator<Item = (usize, &Release)> + Clone {
    input.manifests.iter().enumerate().filter_map(|(index, manifest)| Some((index, manifest.object.as_a()?)))
}

/// A release and its patches each have a part of the values, and any of them may name the chart.
fn flux_installs(input: &Input, scope: &Scope, installers: &mut Installers<'_>) -> Vec<Install> {
    if releases(input).next().is_none() {
        return Vec::new();
    }
    let inventory = Inventory::new(input, scope);
    let chart_of = |index: usize, release: &Release| {
        made::chart_name(release, &Lookup::new(&inventory.seen_from(input.manifests[index].file)))
    };
    let named: Vec<_> = releases(input).map(|(index, release)| (index, release, chart_of(index, release))).collect();
    let charts: HashMap<_, _> =
        named.iter().filter_map(|(_, release, chart)| Some((&release.metadata.name, chart.as_ref()?))).collect();
    let patches = releases(input).filter(|(index, _)| input.manifests[*index].completeness == Completeness::Patch);
    let patched = Namespaces::by_key(patches.map(|(_, patch)| (&patch.metadata.name, &*patch.metadata.namespace)));
    let install = |(index, release, chart): &(usize, &Release, Option<String>)| {
        let meta = &release.metadata;
        let chart = chart.as_ref().or(charts.get(&meta.name).copied());
        let is_patched = patched.get(&meta.name).is_some_and(|namespaces| namespaces.may_include(&meta.namespace));
        let versions = made::chart_versions(release, &Lookup::new(&inventory.seen_from(input.manifests[*index].file)));
        let install = installers.flux(*index, release, chart.map_or("", String::as_str));
        let mut install = install.of_versions(versions.as_deref().filter(|_| !is_patched));
        if is_patched {
            install.add_unknown();
        }
        install
    };
    named.iter().map(install).collect()
}

/// Of several objects of one name, the first counts, or one that some version of the chart makes the default.
fn add_made(input: &mut Input, scope: &Scope, owner: usize, mut made: Vec<Made>) {
    let (owner, mut seen) = (&input.manifests[owner], HashSet::new());
    let may_be_default = |made: &Made| !made.fits_version && made.object.as_a().is_some_and(Class::is_default);
    made.sort_by_key(|made| !may_be_default(made));
    for made in made {
        let (is_exact, mut object) = (made.is_exact && !may_be_default(&made), made.object);
        // The charts of a part may be for several clusters, each with a default class of its own.
        if matches!(scope, Scope::Part) {
            object.meta_mut().annotations.clear();
        }
        // The stored object is what this very chart version made. Only its keys follow the input at once.
        let is_stored = !matches!(object.kind, Kind::Secret | Kind::ConfigMap)
            && matches!(scope, Scope::Live(stored) if !stored.store.ask(&Query::key_of(&object)).objects().is_empty());
        if !is_stored && seen.insert(object.reference()) {
            let completeness = if is_exact { owner.completeness } else { Completeness::Unclear };
            input.made.push(Manifest { completeness, ..Manifest::of(object, owner.file, owner.document) });
        }
    }
}

impl Installs {
    /// Whether the manifest installs a chart in another cluster.
    pub fn is_remote(&self, owner: usize) -> bool {
        self.apart.get(&owner).into_iter().flatten().any(|install| install.release.is_remote())
    }

    /// The manifest's own findings and those on its installs, each with the manifest that it is on.
    pub fn findings(
        &self,
        input: &Input,
        owner: usize,
        mut own: Vec<Finding>,
        cx: &Context<'_>,
    ) -> Vec<(usize, Finding)> {
        if let Some(class) = input.manifests[owner].object.as_a() {
            self.provisioners.check(class, cx.catalogue, &mut own);
        }
        own.iter_mut().for_each(|finding| self.unrendered.soften(finding));
        let is_patch = input.manifests[owner].completeness == Completeness::Patch;
        let applies = |rule: &Rule| !is_patch || rule.has(Trait::AppliesToFragment);
        let mut placed = Vec::new();
        for install in self.apart.get(&owner).into_iter().flatten() {
            let findings = rules::evaluate_values(applies, &install.release, cx);
            let fields: HashSet<_> = findings.iter().map(|finding| (finding.rule.id, &finding.path)).collect();
            own.retain(|finding| !fields.contains(&(finding.rule.id, &finding.path)));
            placed.extend(findings.into_iter().filter_map(|finding| install.place(finding)));
        }
        own.into_iter().map(|finding| (owner, finding)).chain(placed).collect()
    }
}
