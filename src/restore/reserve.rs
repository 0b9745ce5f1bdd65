//! Reserves Released PVs for their PVCs, and with `--create` also creates the PVCs.

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};

use super::choice::{Mode, Request};
use super::claim_note;
use super::successor::Successor;
use super::survey::{Found, State, Survey};
use crate::action::{Action, Live, Objects};
use crate::model::{Claim, KeepMark, Kind, Object, ObjectRef, SavedClaim, Volume};
use crate::rules::Command;
use crate::rules::binding::{shortfalls, volume_ref};

pub async fn plan(
    volumes: &[&Found<'_>],
    request: &Request,
    survey: &Survey<'_>,
    objects: &Objects,
    action: &mut Action,
) -> anyhow::Result<()> {
    let targets: Vec<_> = (volumes.iter().filter(|found| found.state != State::Bound))
        .map(|found| (*found, survey.claim_id(request.to.as_deref().unwrap_or(found.claim_name()))))
        .collect();
    if volumes.is_empty() {
        ensure!(
            survey.namespace.is_some(),
            "there is no {}, and no PV is left from a namespace of that name",
            survey.namespace_id()
        );
        action.notes.push("The namespace has no Released PV to restore.".into());
    }
    let reserved = match request.subject_of(Kind::PersistentVolume) {
        Some(_) if !targets.is_empty() => read_reserved(objects).await?,
        _ => survey.volumes.iter().filter(|it| it.state == State::Reserved).map(|it| it.live.object.clone()).collect(),
    };
    let (mut to_bind, mut to_install) = (Vec::new(), Vec::new());
    for (found, id) in &targets {
        ensure_only_reservation(found, id, &reserved)?;
        let is_own = |(_, claim): &(&Live, &Claim)| found.volume.is_bound_to(claim);
        survey.claim(found.claim_name()).filter(is_own).iter().for_each(|(own, _)| action.await_deletion(own));
        let present = survey.claim(&id.name).filter(|present| !is_own(present));
        let successor = present.map(|(live, claim)| Successor { live, claim, found, survey });
        // What the app's owner has created most recently is what it will accept.
        let fitting = present.filter(|(_, claim)| shortfalls(found.volume, claim).is_empty());
        let saved = fitting.map(|(live, _)| SavedClaim::of(live.meta(), &live.json["spec"]));
        let saved = saved.or_else(|| found.saved_claim());
        // A patch would only race with that binding.
        let is_being_bound = found.state == State::Reserved
            && found.claim.as_ref() == Some(id)
            && successor.as_ref().is_some_and(Successor::takes_volume);
        if !is_being_bound {
            reserve(found, id, saved.clone(), action);
        }
        match successor {
            Some(successor) if successor.takes_volume() && request.mode == Mode::Create => {
                to_bind.push((id, found.id()))
            }
            Some(successor) if successor.takes_volume() => action.afterwards.push(format!(
                "Kubernetes now binds the {id} to its old PV. If the PVC gets a new PV first, run this again."
            )),
            Some(successor) if !successor.live.is_being_deleted() => successor.advise(objects, action).await?,
            _ if request.mode == Mode::Create => {
                if let Some(successor) = successor {
                    successor.await_deletion(action)?;
                }
                create(found, id, saved, survey, action)?;
                to_bind.push((id, found.id()));
            }
            _ => to_install.push((id, found.volume.capacity())),
        }
    }
    to_bind.into_iter().for_each(|(id, volume)| action.await_binding(id, volume));
    action.afterwards.extend(match to_install[..] {
        [] => None,
        [(id, size)] => Some(format!("Install the app again. The {id} gets its old data if it asks for at most {size} and the same modes.")),
        _ => Some("Install the apps again. Each PVC gets its old data if it asks for no more than before, and the same modes.".into()),
    });
    if action.has_steps() {
        let secrets = "Only the data on the disks comes back. Secrets, such as generated passwords, do not.";
        action.notes.push(secrets.into());
    }
    Ok(())
}

fn reserve(found: &Found<'_>, id: &ObjectRef, saved: Option<SavedClaim>, action: &mut Action) {
    let mut mark = found.mark.clone();
    if let (Some(mark), Some(saved)) = (&mut mark, &saved) {
        mark.claim = saved.clone();
    }
    let mut patch = KeepMark::reserving(mark.as_ref(), id);
    claim_note::write(saved.filter(|_| mark.is_none()), "", &mut patch);
    let volume = match found.claim.as_ref() == Some(id) {
        true => format!("the {} ({})", found.id(), found.volume.capacity()),
        false => found.describe(),
    };
    found.patch(format!("Reserve {volume} for the {id}"), patch, action);
    if !found.volume.is_retained() {
        action.notes.push(format!("The {} is at Delete, so its driver may be deleting the disk already.", found.id()));
    }
}

async fn read_reserved(objects: &Objects) -> anyhow::Result<Vec<Object>> {
    let unbound = objects.list(Kind::PersistentVolume, "", |it| it.as_a().is_some_and(Volume::is_unbound)).await;
    Ok(unbound.context("cannot read the PersistentVolumes")?.into_iter().map(|live| live.object).collect())
}

/// Of two PVs that are reserved for one name, Kubernetes would bind either.
fn ensure_only_reservation(found: &Found<'_>, id: &ObjectRef, reserved: &[Object]) -> anyhow::Result<()> {
    let is_other =
        |volume: &&Volume| volume.claim().as_ref() == Some(id) && volume.metadata.name != found.volume.metadata.name;
    let Some(other) = reserved.iter().filter_map(Object::as_a).find(is_other).map(volume_ref) else { return Ok(()) };
    let elsewhere = Command::ours("restore", &other, ["--to", &format!("{}-other", id.name)]);
    bail!(
        "the {other} is reserved for the {id} already. To change that, first reserve that PV for another PVC name: \
        {elsewhere}"
    )
}

fn create(
    found: &Found<'_>,
    id: &ObjectRef,
    saved: Option<SavedClaim>,
    survey: &Survey<'_>,
    action: &mut Action,
) -> anyhow::Result<()> {
    ensure!(
        survey.namespace.as_ref().is_some_and(|namespace| !namespace.is_being_deleted()),
        "the {} does not exist or is being deleted. Create it again with `{}`, and then run: {}",
        survey.namespace_id(),
        Command::create_namespace(&id.namespace),
        found.create_command(id)
    );
    if saved.is_none() {
        action.notes.push(format!(
            "The labels of the old PVC are not known, so Helm will refuse to install over the {id}. For a PVC that a \
            chart creates, leave out --create."
        ));
    }
    let SavedClaim { labels, annotations, spec } = saved.unwrap_or_default();
    let mut spec = if spec.is_object() { spec } else { spec_for(found.live) };
    spec["volumeName"] = found.volume.metadata.name.as_str().into();
    let claim = json!({
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"namespace": id.namespace, "name": id.name, "labels": labels, "annotations": annotations},
        "spec": spec,
    });
    if Object::decode(id.kind, &claim)?.meta().argo_instance().is_some() {
        action.notes.push(format!("Argo CD prunes the {id} again unless the repository has it."));
    }
    action.create_claim(id.clone(), claim);
    Ok(())
}

/// The spec of a PVC that asks for exactly what the PV has.
fn spec_for(volume: &Live) -> Value {
    let spec = &volume.json["spec"];
    json!({
        "accessModes": spec["accessModes"],
        "resources": {"requests": spec["capacity"]},
        "storageClassName": volume.object.as_a().map_or("", Volume::class_name),
        "volumeAttributesClassName": spec["volumeAttributesClassName"],
        "volumeMode": spec["volumeMode"],
    })
}
