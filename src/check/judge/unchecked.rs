//! Notes that name the objects on which some rules did not run. An object that no note names was fully checked.

use super::before::Before;
use super::overlay::Overlay;
use super::predicted::Predicted;
use crate::check::objects::{Completeness, Manifest, Objects};
use crate::model::text::{self, counted};
use crate::model::{Custom, Kind, Release, Workload};

const MAX_NAMED: usize = 10;

pub fn notes(objects: &Objects, overlay: &Overlay, predicted: &Predicted, before: &Before) -> Vec<String> {
    let note = |lead: &str, reason: &str, applies: &dyn Fn(usize, &Manifest) -> bool| {
        let all = objects.manifests.iter().enumerate().filter(|(index, manifest)| applies(*index, manifest));
        let all: Vec<_> = all.map(|(index, _)| index).collect();
        let names: Vec<_> = all.iter().take(MAX_NAMED).map(|index| name(objects, *index)).collect();
        let (count, more) = (counted(all.len(), "object"), if all.len() > MAX_NAMED { " and more" } else { "" });
        (!all.is_empty()).then(|| format!("{lead}: {count} {reason}: {}{more}.", names.join(", ")))
    };
    let is = |manifest: &Manifest, completeness| {
        let kind = manifest.object.kind;
        manifest.completeness == completeness && (kind.is_judged() || kind == Kind::Pod)
    };
    let has_unknown_count =
        |set: &Workload| set.replicas.is_none() && set.kind != Kind::DaemonSet && !set.uses.is_empty();
    let is_argo = |it: &Manifest| !objects.has_applications && it.object.as_a().is_some_and(Custom::is_application);
    let is_remote = |index, manifest: &Manifest| {
        !matches!(before, Before::Unknown)
            && (predicted.is_remote(index) || manifest.object.as_a().is_some_and(Release::is_remote))
    };
    let in_part = "Checked only in part";
    [
        note(in_part, "treated as Kustomize patches", &|_, own| is(own, Completeness::Patch)),
        note(in_part, "with a placeholder or a wrong type in a field that rules read", &|_, own| {
            is(own, Completeness::Unclear)
        }),
        note(in_part, "whose number of pods is unknown", &|_, own| {
            is(own, Completeness::Complete) && own.object.as_a().is_some_and(has_unknown_count)
        }),
        note(in_part, "for another cluster, whose StorageClasses and PVCs are unknown", &is_remote),
        note(in_part, "of Argo CD, whose sources are not read", &|index, own| is_argo(own) && !is_remote(index, own)),
        note("Not compared", "that Flux does not apply over the stored one", &|index, _| {
            overlay.unapplied.contains(&index)
        }),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The name of a rendered object may come from a Secret.
fn name(objects: &Objects, index: usize) -> String {
    let object = &objects.manifests[index].object;
    match object.as_a::<Custom>() {
        _ if objects.rendering_of(index).is_some() => format!("a {} in {}", object.kind, objects.file_of(index).name),
        Some(custom) => text::object(&custom.kind, &custom.metadata.namespace, &custom.metadata.name),
        None => object.reference().to_string(),
    }
}
