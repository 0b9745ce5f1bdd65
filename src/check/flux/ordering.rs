//! Custom resources that keep Flux from ever applying the release with their CRD.

use std::collections::{HashMap, HashSet};

use super::bootstrap::Bootstrap;
use super::document::Document;
use super::found::Found;
use super::overlay::items;
use super::sources::source_of;
use super::tree::{Tree, Unit};
use crate::catalogue::Makers;
use crate::model::{Kind, ObjectRef, Severity, text};
use crate::path;
use crate::rules::repository::crd_never_applied;

/// With more Kustomizations than this at fault, the owner installs CRDs in some way that we do not see.
const MAX_APART: usize = 2;
/// Flux itself cannot start before the network does.
const NETWORK_CHARTS: [&str; 3] = ["cilium", "tigera-operator", "kube-ovn"];
/// So many charts need these CRDs that they are usually installed before Flux, and apart from their controller.
const USUALLY_AHEAD: [&str; 2] = ["monitoring.coreos.com", "gateway.networking.k8s.io"];

pub fn find<'t>(tree: &'t Tree, bootstrap: &Bootstrap, makers: &Makers) -> Vec<Found<'t>> {
    let with_units = || tree.units.iter().flat_map(|unit| unit.documents.iter().map(move |it| (unit, it)));
    let releases: Vec<_> = with_units().filter_map(|(unit, it)| Some((unit, it, chart_of(it, tree)?))).collect();
    let releases: Vec<_> = releases
        .into_iter()
        .map(|(unit, release, chart)| (unit, release, makers.chart(&chart).map(|known| &known.crds), chart))
        .collect();
    let crds = tree.documents().filter(|it| it.kind == Kind::CustomResourceDefinition.name());
    let supplied: HashSet<_> = crds.filter_map(|crd| Some(crd.name.split_once('.')?.1)).collect();
    let mut seen = HashSet::new();
    let units: HashMap<_, _> = tree.units.iter().map(|unit| (&unit.id, unit)).collect();
    let mut found = Vec::<Found<'t>>::new();
    for (unit, resource) in with_units().filter(|(_, it)| it.group.contains('.') && !it.group.ends_with(".fluxcd.io")) {
        let is_reported = found.last().is_some_and(|last| last.unit.id == unit.id);
        if is_reported || supplied.contains(resource.group.as_str()) || !seen.insert((&unit.id, &resource.group)) {
            continue;
        }
        let brings = |groups: &Option<&Vec<String>>, chart: &str| match groups {
            Some(groups) => groups.contains(&resource.group),
            None => resource.group.split('.').any(|word| word.len() > 3 && chart.trim_end_matches("-operator") == word),
        };
        let mut providers = releases.iter().filter(|(_, _, groups, chart)| brings(groups, chart)).peekable();
        let Some((provider, release, _, chart)) = providers.peek().copied() else { continue };
        let may_hold_crds = |other: &Unit| other.id.name.contains("crd") && other.has_gap();
        if !providers.all(|(provider, ..)| waits_for(provider, unit, tree, &units))
            || tree.units.iter().any(may_hold_crds)
            || unit.has_gap()
            || NETWORK_CHARTS.contains(&chart.as_str())
            || USUALLY_AHEAD.contains(&resource.group.as_str())
            || bootstrap.installs_crds(chart, &release.name)
        {
            continue;
        }
        let place = match provider.id == unit.id {
            true => format!("is in the same {}", unit.id),
            false => format!("is in the {}, which waits for this one", provider.id),
        };
        let message = format!(
            "Its CRD comes with the HelmRelease {}, which {place}. On a cluster without the CRD, Flux applies neither.",
            text::quoted(&release.name)
        );
        let fix = "Move the resource to a Kustomization of its own, with dependsOn the release's.";
        let fault = Found::new(unit, &crd_never_applied::RULE, Severity::Warn, path!["kind"], message, fix);
        found.extend(fault.map(|fault| fault.in_object(tree, resource)));
    }
    if found.len() > MAX_APART {
        let others = found.split_off(1);
        let others = text::listed(others.iter().map(|other| other.unit.id.name.as_str()));
        found[0].finding.message += &format!(" These Kustomizations have the same fault: {others}.");
    }
    found
}

fn chart_of(release: &Document, tree: &Tree) -> Option<String> {
    let spec = &release.id().filter(|id| id.kind == Kind::HelmRelease).map(|_| &release.content)?["spec"];
    let of_source = || {
        let source = &tree.content(&source_of(&spec["chartRef"], &release.namespace)?)?["spec"];
        source["url"].as_str().or(source["chart"].as_str())
    };
    let own = ["chart", "url"].into_iter().find_map(|key| spec["chart"]["spec"][key].as_str());
    own.or_else(of_source)?.rsplit('/').next().map(String::from)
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
