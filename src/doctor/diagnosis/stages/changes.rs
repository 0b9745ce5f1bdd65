//! A change to stored storage that Kubernetes refused, read from the error that Helm, Flux or Argo CD kept.

use super::prelude::*;
use super::refusals;
use crate::model::is_dns_subdomain;
use crate::rules::stuck::change_refused;

#[derive(Clone, Copy)]
enum Change {
    Template,
    Shrink,
    Grow,
    Claim,
    Class,
    Volume,
}

/// The API server's words before the object's name, and some words after the name.
const REFUSALS: [(Change, &str, &str); 10] = [
    (Change::Template, "StatefulSet.apps \"", "updates to statefulset spec"),
    (Change::Shrink, "PersistentVolumeClaim \"", "can not be less than"),
    (Change::Claim, "PersistentVolumeClaim \"", "is immutable"),
    (Change::Grow, "persistentvolumeclaims \"", "must support resize"),
    (Change::Class, "StorageClass.storage.k8s.io \"", "are forbidden"),
    (Change::Class, "StorageClass.storage.k8s.io \"", "is immutable"),
    (Change::Volume, "PersistentVolume \"", "is immutable"),
    (Change::Volume, "PersistentVolume \"", "are forbidden"),
    // From Kubernetes 1.37. The message repeats the templates, and can be cut off in the middle of them.
    (Change::Template, "StatefulSet.apps \"", "spec.volumeClaimTemplates: "),
    (Change::Template, "StatefulSet.apps \"", "is immutable"),
];

/// Words on a changed line of the API server's diff of a PVC, and the field that they belong to.
const CLAIM_FIELDS: [(&str, &str); 7] = [
    ("VolumeName", "spec.volumeName"),
    ("StorageClassName", "spec.storageClassName"),
    ("VolumeMode", "spec.volumeMode"),
    ("\"Read", "spec.accessModes"),
    ("Selector", "spec.selector"),
    ("DataSource", "spec.dataSource"),
    ("\"storage\"", "spec.resources"),
];

impl Change {
    fn kind(self) -> Kind {
        match self {
            Self::Template => Kind::StatefulSet,
            Self::Shrink | Self::Grow | Self::Claim => Kind::PersistentVolumeClaim,
            Self::Class => Kind::StorageClass,
            Self::Volume => Kind::PersistentVolume,
        }
    }
}

/// The object whose change was refused, and the problem of `release`, which installs into `namespace`.
/// Nothing of the error is shown but the names of the object and the field.
pub fn refused(
    release: &ObjectRef,
    namespace: &str,
    error: &str,
    analysis: &Analysis<'_>,
) -> Option<(ObjectRef, Problem)> {
    let (change, name) = REFUSALS.iter().find_map(|(change, before, after)| {
        let (name, rest) = error.split_once(before)?.1.split_once('"')?;
        (rest.contains(after) && is_dns_subdomain(name)).then_some((*change, name))
    })?;
    let id = locate(change.kind(), name, namespace, error, analysis);
    let field = field(change, error);
    let (why, advice) = match change {
        Change::Template => ("claim templates and a few other fields cannot be edited", grow(&id, analysis)?),
        Change::Shrink => ("a PVC cannot shrink", keep_size(&id, analysis)),
        Change::Grow => (
            "its class does not allow expansion",
            "If the driver can expand volumes, set allowVolumeExpansion: true on the class. If not, undo the change."
                .into(),
        ),
        Change::Claim if field == Some("spec.volumeName") => (
            "the field is immutable",
            "Keep the volumeName that the PVC has. Replacing a PVC unsets it, so turn off Replace=true or --force."
                .into(),
        ),
        Change::Claim | Change::Volume => (
            "the field is immutable",
            "Undo that change, or make it in a new object and copy the data. Forcing the change or renaming this \
             object can delete its data."
                .into(),
        ),
        Change::Class => (
            "the field is immutable",
            format!(
                "Undo that change, or delete the class so that it is created again with the change. Its PVs and PVCs \
                 stay as they are. To delete it: `{}`.",
                Command::on("delete", &id)
            ),
        ),
    };
    let of = field.map(|field| format!("{field} of ")).unwrap_or_default();
    let message = format!("Kubernetes refuses its change to {of}the {id}: {why}.");
    let class = analysis.object(&id).filter(|_| field == Some("spec.storageClassName"));
    let class = class.and_then(|claim| {
        Some(format!("The PVC has the class {}.", text::quoted(claim.as_a::<Claim>()?.class_name()?)))
    });
    let explained = analysis.facts.events.explanations.get(&id).map(refusals::evidence);
    let problem = analysis.error(&change_refused::RULE, release, message).fix(advice, []);
    Some((id, problem.with_evidence(class.into_iter().chain(explained))))
}

fn field(change: Change, error: &str) -> Option<&str> {
    match change {
        Change::Claim => CLAIM_FIELDS.iter().find_map(|(words, field)| {
            error.lines().any(|line| line.starts_with(['-', '+']) && line.contains(words)).then_some(*field)
        }),
        Change::Class | Change::Volume => {
            let (field, _) = error.split_once("is invalid: ")?.1.trim_start_matches('[').split_once(':')?;
            field.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '.').then_some(field)
        }
        _ => None,
    }
}

/// Only some errors name the namespace.
fn locate(kind: Kind, name: &str, namespace: &str, error: &str, analysis: &Analysis<'_>) -> ObjectRef {
    let same_name = analysis.cx.cluster.filtered(kind, Filter::Name, "", name);
    let said = same_name.objects().iter().map(|object| object.reference());
    let mut said =
        said.filter(|id| [' ', '/'].iter().any(|lead| error.contains(&format!("{lead}{}/{name} ", id.namespace))));
    said.next().unwrap_or_else(|| ObjectRef::new(kind, if kind.is_namespaced() { namespace } else { "" }, name))
}

/// `None` for a StatefulSet without claim templates, because its change is not about storage.
fn grow(id: &ObjectRef, analysis: &Analysis<'_>) -> Option<String> {
    let stored = analysis.object(id)?;
    stored.as_a::<Workload>()?.claim_templates().next()?;
    let grow = Command::ours("grow", id, ["SIZE"]);
    Some(format!(
        "Undo that change. If it asks for larger disks, grow them with `{grow}`, which also says which size to apply afterwards."
    ))
}

fn keep_size(id: &ObjectRef, analysis: &Analysis<'_>) -> String {
    let size = analysis.claim(id).map(|claim| format!(", {}", claim.size())).unwrap_or_default();
    format!("Request the PVC's current size{size}, or copy the data to a second, smaller PVC.")
}
