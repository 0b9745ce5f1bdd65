//! Custom resources that stop Flux from ever applying the release that installs their CRD.

use super::bootstrap::Bootstrap;
use super::document::Document;
use super::subject::{Subject, one_for_many};
use super::tree::{Tree, Unit};
use crate::catalogue::{BringsCrds, KnownCharts};
use crate::check::build::BuildFinding;
use crate::model::{Chart, ChartSource, Model};
use crate::prelude::*;
use crate::rules::repository::crd_never_applied;

pub fn find(tree: &Tree, bootstrap: &Bootstrap, charts: &KnownCharts) -> Vec<BuildFinding> {
    let releases: Vec<_> = tree.applied().filter_map(|(unit, it)| Some((unit, it, chart_of(it, tree)?))).collect();
    let crds = tree.documents().filter(|it| it.kind == Kind::CustomResourceDefinition.name());
    let supplied: HashSet<_> = crds.filter_map(|crd| Some(crd.name.split_once('.')?.1)).collect();
    let mut seen = HashSet::new();
    let units: HashMap<_, _> = tree.units.iter().map(|unit| (&unit.id, unit)).collect();
    let mut found = Vec::<(&Unit, BuildFinding)>::new();
    for (unit, resource) in tree.applied().filter(|(_, it)| it.group.contains('.') && !it.group.ends_with(".fluxcd.io"))
    {
        let is_reported = found.last().is_some_and(|(last, _)| last.id == unit.id);
        if is_reported || supplied.contains(resource.group.as_str()) || !seen.insert((&unit.id, &resource.group)) {
            continue;
        }
        let brings = |chart: &str| charts.brings_crds(chart, &resource.group) == BringsCrds::Yes;
        let mut providers = releases.iter().filter(|(_, _, chart)| brings(chart)).peekable();
        let Some((provider, release, chart)) = providers.peek().copied() else { continue };
        let may_hold_crds = |other: &Unit| other.id.name.contains("crd") && other.is_incomplete();
        if !providers.all(|(provider, ..)| waits_for(provider, unit, tree, &units))
            || tree.units.iter().any(may_hold_crds)
            || unit.is_incomplete()
            || CONVENTIONS.network_charts.contains(chart)
            || CONVENTIONS.crds_installed_first.contains(&resource.group)
            || bootstrap.installs_crds(chart, &release.name)
        {
            continue;
        }
        let place = match provider.id == unit.id {
            true => format!("is in the same {}", unit.id),
            false => format!("is in the {}, which waits for this resource's Kustomization", provider.id),
        };
        let message = format!(
            "Its CRD comes with the HelmRelease {}, which {place}. \
             On a cluster without the CRD, Flux applies neither the resource nor the release.",
            text::quoted(&release.name)
        );
        let fix = "Move the resource to its own Kustomization, and list the release's Kustomization in its dependsOn.";
        let finding = Finding::new(&crd_never_applied::RULE, Severity::Warn, path!["kind"], message, fix);
        found.extend(Subject::object(tree, unit, resource).at_field(finding).map(|fault| (unit, fault)));
    }
    one_for_many(found)
}

fn chart_of(document: &Document, tree: &Tree) -> Option<String> {
    let release = (document.kind == Kind::HelmRelease.name()).then(|| document.object())??;
    Chart::of(release.as_a()?).followed(|source| ChartSource::of(&tree.find(source)?.1.object()?).cloned()).name
}

/// Whether `unit` is `other`, or is applied only after it: as its child, or by `dependsOn`.
fn waits_for(unit: &Unit, other: &Unit, tree: &Tree, units: &HashMap<&ObjectRef, &Unit>) -> bool {
    let (mut open, mut seen) = (vec![unit], HashSet::new());
    while let Some(unit) = open.pop() {
        if unit.id == other.id {
            return true;
        }
        let dependencies = items(&unit.spec["dependsOn"]).iter().filter_map(|on| {
            let namespace = on["namespace"].as_str().unwrap_or(&unit.id.namespace);
            units.get(&ObjectRef::new(Kind::Kustomization, namespace, on["name"].as_str()?)).copied()
        });
        open.extend(
            dependencies.chain(tree.find(&unit.id).map(|(parent, _)| parent)).filter(|next| seen.insert(&next.id)),
        );
    }
    false
}
