//! What a release may create beyond what the catalogue says about its chart.

use crate::catalogue::{Catalogue, KnownChart};
use crate::check::judge::before::Before;
use crate::model::Install;
use crate::prelude::*;

/// The cluster-scoped kinds that other objects depend on.
const KINDS: [Kind; 3] = [Kind::StorageClass, Kind::CSIDriver, Kind::VolumeSnapshotClass];
/// A placeholder, which stands for any name.
const ANY_NAME: &str = "${any}";

#[derive(Default)]
pub struct Unrendered {
    /// The names of the releases that were not rendered, and that may create a default class.
    releases: BTreeSet<String>,
    /// Whether one of these releases seems to create classes whose names we do not know.
    pub has_unnamed: bool,
}

impl Unrendered {
    /// Returns the objects that the release seems to create, and a note if their names are unknown.
    pub fn add(
        &mut self,
        install: &Install<'_>,
        chart: Option<&KnownChart>,
        owner: &Object,
        before: &Before,
        catalogue: &Catalogue,
    ) -> (Vec<Object>, Option<String>) {
        let (values, has_classes) = (&install.values.merged, chart.is_some_and(KnownChart::has_classes));
        let mut hinted = in_manifests(values);
        if !has_classes {
            hinted.extend(in_settings(install));
        }
        // If the release is stored, the cluster already has what it creates by default.
        if !before.has(owner) {
            let name = install.chart.name.iter().filter(|_| chart.is_none());
            hinted.extend(name.flat_map(|name| by_chart_name(name, values, catalogue)));
            if chart.is_none() || has_classes || !install.values.unseen.is_empty() {
                self.releases.insert(install.owner.name.clone());
            }
        }
        let is_unnamed = |object: &Object| text::is_placeholder(&object.meta().name);
        self.has_unnamed |= hinted.iter().any(is_unnamed);
        hinted.retain(|object| !(matches!(before, Before::Unknown) && is_unnamed(object)));
        let note = hinted.iter().any(is_unnamed).then(|| {
            let name = text::quoted(&install.owner.name);
            let advice = if owner.kind == Kind::HelmRelease { " Render it with --chart or --pull." } else { "" };
            format!(
                "The release {name} may create StorageClasses or drivers that we cannot see, so none is \
                 reported as missing.{advice}"
            )
        });
        (hinted, note)
    }

    /// Only rendering a chart proves that it creates no default class.
    pub fn soften(&self, finding: &mut Finding) {
        let is_denied = finding.rule.has(Trait::EndsWithDefault) && finding.severity == Severity::Deny;
        if let Some(release) = self.releases.first().filter(|_| is_denied) {
            finding.severity = Severity::Warn;
            finding.message += &format!(
                " The release {} was not rendered, and may create a default StorageClass.",
                text::quoted(release)
            );
        }
    }
}

/// The manifests in the values, as under `extraObjects`. At most their names are known.
fn in_manifests(values: &Value) -> Vec<Object> {
    let mut found = Vec::new();
    for (_, value) in json::descendants(values) {
        for kind in KINDS {
            if value["kind"] == kind.name() && value.get("apiVersion").is_some() {
                found.push(named(kind, &value["metadata"]));
            } else if value.as_str().is_some_and(|text| text.lines().any(|line| names_kind(line, kind))) {
                found.push(Object::named(kind, ANY_NAME));
            }
        }
    }
    found
}

/// The classes that the values or the post-renderers mention, for a chart whose classes we do not know.
fn in_settings(install: &Install<'_>) -> Vec<Object> {
    let mut found =
        Vec::from_iter(install.post_renderers.names_class.then(|| Object::named(Kind::StorageClass, ANY_NAME)));
    for (key, value) in json::descendants(&install.values.merged) {
        // A string under such a key names a class that is used, not one that is created.
        let is_section = value.as_object().is_some_and(|section| !section.is_empty());
        let is_on = *value == true || (is_section && value["create"] != false && value["enabled"] != false);
        if is_on && text::folded(key).trim_end_matches("es").ends_with("storageclass") {
            found.push(named(Kind::StorageClass, value));
        }
    }
    found
}

/// What a chart outside the catalogue may create by default, if it or a subchart is named after a storage system.
fn by_chart_name(chart: &str, values: &Value, catalogue: &Catalogue) -> Vec<Object> {
    let mut sections = values.as_object().into_iter().flatten().filter(|(_, it)| it["enabled"] != false);
    let product = chart.trim_end_matches("-operator").trim_end_matches("-cluster");
    let is_storage = sections.any(|(key, _)| catalogue.charts.chart(key).is_some_and(KnownChart::has_classes))
        || chart.split('-').any(|word| CONVENTIONS.storage_chart_words.iter().any(|own| own == word))
        || (product != "cluster"
            && catalogue.drivers().any(|driver| driver.name.split(['.', '-', '/']).any(|word| word == product)));
    KINDS.into_iter().filter(|_| is_storage).map(|kind| Object::named(kind, ANY_NAME)).collect()
}

fn named(kind: Kind, section: &Value) -> Object {
    Object::named(kind, section["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(ANY_NAME))
}

fn names_kind(line: &str, kind: Kind) -> bool {
    line.trim_start().strip_prefix("kind:").is_some_and(|rest| rest.trim().trim_matches(['"', '\'']) == kind.name())
}
