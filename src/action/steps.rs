//! Single steps, against the API server.

use kube::runtime::wait::{await_condition, conditions};

use super::console::{Progress, say};
use super::objects::{FIELD_MANAGER, Failure, Live, Objects, Target};
use super::plan::{Work, has};
use crate::cluster::gate_protocol::PROBE_ANNOTATION;
use crate::prelude::*;
use crate::rules::Command;

/// The pause doubles each time, so these span a second and a half.
const ATTEMPTS: u32 = 5;
const PAUSE: Duration = Duration::from_millis(100);
const BINDING_TIMEOUT: Duration = Duration::from_secs(60);
const DELETION_TIMEOUT: Duration = Duration::from_secs(120);

/// Repeats a step that met a conflict or got no answer. Each attempt reads the objects again.
pub(super) async fn with_retries<T>(mut attempt: impl AsyncFnMut() -> anyhow::Result<T>) -> anyhow::Result<T> {
    for round in 0..ATTEMPTS - 1 {
        match attempt().await {
            Err(error) if matches!(error.downcast_ref(), Some(Failure::Conflict | Failure::Unanswered(_))) => {
                tokio::time::sleep(PAUSE * 2_u32.pow(round)).await;
            }
            outcome => return outcome,
        }
    }
    attempt().await
}

/// Asks the server whether it would take the step.
pub(super) async fn dry_run(work: &Work, objects: &Objects) -> anyhow::Result<()> {
    match work {
        Work::Patch { target, from, to } => patch(target, from, to, true, objects).await,
        Work::Delete { target, orphan, .. } => match objects.find(target).await? {
            Some(live) => Ok(objects.delete(target, live.resource_version(), *orphan, true).await?),
            None => Ok(()),
        },
        Work::Create { id, object, .. } => {
            // The webhook admits any PVC whose name is taken.
            let is_claim = id.kind == Kind::PersistentVolumeClaim;
            let nameless = json!({"metadata": {"name": null, "generateName": id.name}});
            try_creating(id, object, &if is_claim { nameless } else { json!({}) }, objects).await
        }
        Work::CreateClaim { id, object } => {
            // The webhook would check it against a PV that is not reserved yet.
            let unjudged = json!({"metadata": {"annotations": {PROBE_ANNOTATION: "restore"}}});
            try_creating(id, object, &unjudged, objects).await?;
            Ok(objects.check_right_to_patch(id).await?)
        }
        _ => Ok(()),
    }
}

async fn try_creating(id: &ObjectRef, object: &Value, change: &Value, objects: &Objects) -> anyhow::Result<()> {
    let mut object = object.clone();
    json_patch::merge(&mut object, change);
    match objects.create(id, &object, true).await {
        // The server looks at the name last, after validation and every webhook.
        Err(Failure::Exists) => Ok(()),
        outcome => Ok(outcome?),
    }
}

pub(super) async fn patch(
    target: &Target,
    from: &Value,
    to: &Value,
    dry_run: bool,
    objects: &Objects,
) -> anyhow::Result<()> {
    let live = objects.find(target).await?.with_context(|| format!("the {} was deleted meanwhile", target.id))?;
    if has(&live.json, to) {
        return Ok(());
    }
    if !has(&live.json, from) {
        bail!("someone else has changed the {} meanwhile", target.id);
    }
    Ok(objects.patch(&live, to.clone(), dry_run).await?)
}

pub(super) async fn await_deletion(target: &Target, objects: &Objects) -> anyhow::Result<()> {
    let (api, mut progress) = (objects.api(&target.id).await?, Progress::new());
    loop {
        let gone = await_condition(api.clone(), &target.id.name, conditions::is_deleted(&target.uid));
        match tokio::time::timeout(Progress::INTERVAL, gone).await {
            Ok(Ok(_)) => return Ok(()),
            // The user may not have permission to watch.
            _ if objects.find(target).await?.is_none() => return Ok(()),
            _ if progress.elapsed() > DELETION_TIMEOUT => {
                bail!("the object still exists. Check which finalizer blocks its deletion")
            }
            Ok(Err(_)) => tokio::time::sleep(PAUSE).await,
            Err(_) => {}
        }
        progress.show("it is still being deleted");
    }
}

fn is_ours(live: &Live) -> bool {
    live.items("/metadata/managedFields").iter().any(|entry| entry["manager"] == FIELD_MANAGER)
}

/// Tells whether the object is now as it was meant to be.
pub(super) async fn create(
    id: &ObjectRef,
    object: &Value,
    needs: &[Target],
    objects: &Objects,
) -> anyhow::Result<bool> {
    let mut is_needed = needs.is_empty();
    for needed in needs {
        is_needed = is_needed || objects.find(needed).await?.is_some();
    }
    if !is_needed {
        say(format!("The {id} is not created again, because all its PVCs have been deleted."));
        return Ok(false);
    }
    match objects.create(id, object, false).await {
        Err(Failure::Exists) => {}
        outcome => return Ok(outcome.map(|()| true)?),
    }
    let live = objects.get(id).await?.ok_or(Failure::Conflict)?;
    let mut wanted = object.clone();
    json_patch::merge(&mut wanted, &json!({"metadata": null}));
    let is_as_meant = is_ours(&live) || has(&live.json, &wanted);
    if !is_as_meant {
        say(format!("Someone else has created the {id} meanwhile, with other settings. It is left as it is."));
    }
    Ok(is_as_meant)
}

/// We keep only `volumeName`, or a server-side apply of another size or label would conflict with us. With no manager
/// at all, Kubernetes would make one up that has every field.
pub(super) async fn create_claim(id: &ObjectRef, object: &Value, objects: &Objects) -> anyhow::Result<()> {
    match objects.create(id, object, false).await {
        Err(Failure::Exists) => {}
        outcome => outcome?,
    }
    let entry = json!({
        "manager": format!("{FIELD_MANAGER}-restore"),
        "operation": "Update",
        "apiVersion": "v1",
        "fieldsType": "FieldsV1",
        "fieldsV1": {"f:spec": {"f:volumeName": {}}},
    });
    restore_managers(id, &[entry], objects).await
}

pub(super) async fn await_binding(id: &ObjectRef, volume: &str, objects: &Objects) -> anyhow::Result<()> {
    let mut progress = Progress::new();
    loop {
        let live = objects.get(id).await?.with_context(|| format!("the {id} was deleted meanwhile"))?;
        match live.object.as_a::<Claim>().filter(|claim| claim.is_bound()) {
            Some(claim) if claim.spec.volume_name == volume => return Ok(()),
            Some(_) => bail!("someone else has created the {id} meanwhile, and it is bound to another PV"),
            None if progress.elapsed() > BINDING_TIMEOUT => {
                bail!("it is still Pending. To see why: {}", Command::our("doctor").in_namespace(&id.namespace))
            }
            None => tokio::time::sleep((progress.elapsed() / 4).clamp(PAUSE / 10, PAUSE * 10)).await,
        }
        progress.show("it is still Pending");
    }
}

pub(super) async fn restore_managers(id: &ObjectRef, old: &[Value], objects: &Objects) -> anyhow::Result<()> {
    let Some(live) = objects.get(id).await?.filter(is_ours) else { return Ok(()) };
    let is_same = |a: &Value, b: &Value| ["manager", "operation", "subresource"].iter().all(|key| a[key] == b[key]);
    // A later apply lists every field that its manager owns. A later update only adds to the manager's old fields.
    let newer = live.items("/metadata/managedFields").iter().filter(|entry| entry["manager"] != FIELD_MANAGER);
    let mut entries = old.to_vec();
    for entry in newer {
        match entries.iter_mut().find(|own| is_same(own, entry)) {
            Some(own) if entry["operation"] == "Update" => json_patch::merge(own, entry),
            Some(own) => own.clone_from(entry),
            None => entries.push(entry.clone()),
        }
    }
    Ok(objects.patch(&live, json!({"metadata": {"managedFields": entries}}), false).await?)
}
