//! The steps of each repair, worked out from the live objects.

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};

use super::facts::REVISION_LABEL;
use crate::action::{Action, Live, Objects};
use crate::model::{Claim, KeepMark, Kind, Object, ObjectRef, Volume, Workload, text};
use crate::rules::binding::shortfalls;
use crate::rules::{Change, Edit, Repair, edit};

const CLAIM_PROTECTION: &str = "kubernetes.io/pvc-protection";

/// `uid` is the subject's UID at the time of the diagnosis. `edited` is the user's version of an object to replace.
pub async fn plan(
    repair: &Repair,
    uid: Option<&str>,
    edited: Option<&Value>,
    objects: &Objects,
) -> anyhow::Result<Action> {
    let (id, mut action) = (&repair.subject, Action::new(repair.subject.clone()));
    let stored = objects.get(id).await?;
    let live = || {
        let diagnosed =
            stored.as_ref().filter(|live| uid.is_none_or(|uid| live.meta().uid == uid) && !live.is_being_deleted());
        diagnosed.with_context(|| format!("the {id} has been deleted meanwhile"))
    };
    match &repair.change {
        Change::CreateNamespace | Change::CopyClass(_) if stored.is_some() => {}
        Change::CreateNamespace => {
            let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": id.name}});
            action.create(format!("Create the {id}"), id.clone(), namespace);
        }
        Change::CopyClass(name) => {
            let model = ObjectRef::class(name);
            let mut copy = objects.get(&model).await?.with_context(|| format!("there is no {model}"))?.json;
            // The copy is not a default, and belongs to no release or owner that could delete it.
            copy["metadata"] = json!({"name": id.name});
            action.create(format!("Create the {id} as a copy of {}", text::quoted(name)), id.clone(), copy);
        }
        Change::Patch(edits) => {
            // A PV that is being deleted can still be retained.
            let live = stored.as_ref().with_context(|| format!("there is no {id}"))?;
            let mut patch = edit::merge_patch(edits, &live.json);
            // Otherwise storage-gate would set a kept PV to Delete again.
            if patch["spec"]["persistentVolumeReclaimPolicy"] == "Retain" {
                patch["metadata"] = KeepMark::removing("Retain")["metadata"].take();
            }
            action.patch(format!("In the {id}, {}", edit::listed(edits)), live, patch);
        }
        Change::DeletePod(revision) => {
            let is_stuck = |pod: &&Live| {
                pod.json["status"]["phase"] == "Pending" && pod.meta().label(REVISION_LABEL) == Some(revision)
            };
            stored.iter().filter(|pod| is_stuck(pod) && !pod.is_being_deleted()).for_each(|pod| action.delete(pod));
        }
        Change::Remove => {
            ensure_holds_nothing(live()?, objects).await?;
            action.delete(live()?);
        }
        Change::Replace { edits, .. } => {
            let live = live()?;
            ensure_holds_nothing(live, objects).await?;
            let (object, with) = match edited {
                Some(edited) => (edited.clone(), " as you edited it".into()),
                None if edits.is_empty() => (replacement(live, edits), String::new()),
                None => (replacement(live, edits), format!(", and {}", edit::listed(edits))),
            };
            action.replace(live, object, &with, Vec::new(), &[]);
        }
    }
    Ok(action)
}

/// The object with the edits, and without what Kubernetes noted on it for its old class.
pub fn replacement(live: &Live, edits: &[Edit]) -> Value {
    let mut object = live.definition();
    json_patch::merge(&mut object, &edit::merge_patch(edits, &live.json));
    if let Some(annotations) = object.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut) {
        annotations.retain(|key, _| {
            !key.ends_with(".kubernetes.io/storage-provisioner") && key != "volume.kubernetes.io/selected-node"
        });
    }
    object
}

/// Fails unless deleting the class or PVC affects no PV and finishes at once.
async fn ensure_holds_nothing(live: &Live, objects: &Objects) -> anyhow::Result<()> {
    let id = live.object.reference();
    let finalizers = live.items("/metadata/finalizers").iter().filter_map(Value::as_str);
    let finalizers = text::listed(finalizers.filter(|name| *name != CLAIM_PROTECTION));
    ensure!(finalizers.is_empty(), "the {id} is kept, because the finalizer {finalizers} would delay its deletion");
    let Some(claim) = live.object.as_a::<Claim>() else { return Ok(()) };
    ensure!(
        claim.status.phase == "Pending" && claim.spec.volume_name.is_empty(),
        "the {id} is kept, because it has a PV now"
    );

    let names_it =
        |pod: &Object| pod.as_a::<Workload>().is_some_and(|pod| pod.named_claims().any(|(name, _)| name == id.name));
    let pods =
        objects.list(Kind::Pod, &id.namespace, names_it).await.context("cannot tell whether a pod uses the PVC")?;
    if let Some(pod) = pods.iter().find(|pod| pod.json["spec"]["nodeName"].is_string()) {
        bail!(
            "the {id} is kept, because the pod {} is on a node and would delay its deletion",
            text::quoted(&pod.meta().name)
        );
    }
    // Kubernetes writes a binding into the PV first, so the PVC would not show it yet.
    let could_be_lost = |volume: &Volume| match &volume.spec.claim_ref {
        Some(to) if !to.uid.is_empty() => to.uid == claim.metadata.uid,
        Some(_) if !volume.names(claim) => false,
        to => {
            (to.is_some() || volume.class_name() == claim.class_name().unwrap_or_default())
                && !volume.is_retained()
                && shortfalls(volume, claim).is_empty()
        }
    };
    let volumes = objects.list(Kind::PersistentVolume, "", |volume| volume.as_a().is_some_and(could_be_lost)).await;
    if let Some(volume) = volumes.context("cannot tell whether a PV is bound to the PVC")?.first() {
        bail!("the {id} is kept, because the {} is about to be bound to it", volume.object.reference());
    }
    Ok(())
}
