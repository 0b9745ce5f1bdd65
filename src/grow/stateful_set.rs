//! Grows a StatefulSet's PVCs and, where that is safe, creates it again with the new size in its template.

use super::{Request, claims, syncer};
use crate::action::{Action, Failure, Guard, Live, Objects};
use crate::model::{ClaimTemplate, Size};
use crate::prelude::*;
use crate::rules::shared::expansion::size_field;

/// Why the template has to keep its size, and how the user can get it changed.
struct Obstacle {
    reason: String,
    way_out: &'static str,
}

pub async fn plan(live: Live, request: &Request, config: &Config, objects: &Objects) -> anyhow::Result<Action> {
    let (id, size) = (&request.subject, &request.size);
    let set = live.object.as_a::<Workload>().context("it is not a StatefulSet")?;
    let template = choose_template(set, request.template.as_deref())?;
    let old = template.claim.size();
    if size.is_below(old) {
        bail!("the claim template of the {id} has {old}, and a PVC cannot shrink");
    }
    let is_own = |name: &str| set.claim_templates().any(|template| makes(template, name));
    let all = objects.list(Kind::PersistentVolumeClaim, &id.namespace, |claim| is_own(&claim.meta().name)).await?;
    let is_of_set = |volume: &Object| {
        let to = volume.as_a::<Volume>().and_then(|volume| volume.spec.claim_ref.as_ref());
        to.is_some_and(|to| to.namespace == id.namespace && is_own(&to.name))
    };
    let volumes = match objects.list(Kind::PersistentVolume, "", is_of_set).await {
        Err(Failure::Forbidden(_)) => None,
        volumes => Some(volumes?),
    };

    let mut action = Action::new(id.clone());
    let (bound, others): (Vec<_>, Vec<_>) = (all.iter().filter(|claim| makes(template, &claim.meta().name)).cloned())
        .partition(|claim| !claim.is_being_deleted() && claim.object.as_a().is_some_and(Claim::is_bound));
    if !others.is_empty() {
        let names = text::listed(others.iter().map(|claim| claim.meta().name.as_str()));
        action.notes.push(format!("These PVCs cannot grow, as they are not bound or are being deleted: {names}."));
    }
    let growing = claims::grow(&bound, size, config, objects, &mut action).await?;

    let guards = volumes.iter().flatten().filter_map(|volume| Some((Guard::of(volume, id)?, volume.clone())));
    let guards: Vec<_> = guards.collect();
    let obstacle = match old.is_below(size) {
        true => obstacle(&live, request.recreate, volumes.is_some(), objects).await?,
        false => None,
    };
    if old.is_below(size) && obstacle.is_none() {
        let with =
            format!(" with {size} in the claim template {}", text::quoted(template.name_in(set).unwrap_or_default()));
        let claims = all.iter().map(Live::target).collect();
        action.replace(&live, with_size(&live, template, size), &with, claims, &guards);
    } else {
        // An earlier run may have been stopped before it had put these back.
        guards.iter().filter(|(_, volume)| Guard::is_pending_on(volume)).for_each(|(guard, _)| action.release(guard));
    }
    match obstacle {
        Some(Obstacle { reason, way_out }) => {
            action.notes.push(format!("Only the PVCs grow. The claim template stays at {old}, because {reason}."));
            action.afterwards.push(format!(
                "Keep {old} in the StatefulSet's manifest or values. A new replica gets {old}, so run this again after you scale up.{way_out}"
            ));
        }
        None => advise_on_new_size(&live, size, old.is_below(size), &mut action),
    }
    action.await_growth(growing, size);
    Ok(action)
}

fn makes(template: &ClaimTemplate, claim: &str) -> bool {
    Claim::split_name(claim).is_some_and(|(stem, _)| template.stem() == Some(stem))
}

fn choose_template<'a>(set: &'a Workload, name: Option<&str>) -> anyhow::Result<&'a ClaimTemplate> {
    let (id, all) = (set.reference(), set.claim_templates());
    let names = text::listed(all.clone().filter_map(|template| template.name_in(set)));
    let chosen: Vec<_> = all.filter(|template| name.is_none() || template.name_in(set) == name).collect();
    match (&chosen[..], name) {
        ([template], _) => Ok(template),
        _ if names.is_empty() => {
            bail!("the {id} has no claim template. To grow a PVC that it mounts, pass pvc/NAME")
        }
        (_, Some(name)) => bail!("the {id} has no claim template {}. It has {names}", text::quoted(name)),
        (_, None) => bail!("the {id} has the claim templates {names}. Choose one with --template"),
    }
}

/// From the live object, so that the number of replicas stays.
fn with_size(live: &Live, template: &ClaimTemplate, size: &Size) -> Value {
    let mut definition = live.definition();
    *template.path.join(size_field()).slot_in(&mut definition) = size.text().into();
    definition
}

async fn obstacle(
    live: &Live,
    recreate: bool,
    sees_volumes: bool,
    objects: &Objects,
) -> anyhow::Result<Option<Obstacle>> {
    let (spec, status) = (&live.json["spec"], &live.json["status"]);
    let found = |reason: String, way_out| Ok(Some(Obstacle { reason, way_out }));
    if let Some(owner) = live.meta().controller() {
        let owner = format!("{} {}", text::printable(&owner.kind), text::quoted(&owner.name));
        return found(
            format!("the {owner} controls the StatefulSet"),
            " See whether that operator can change the template.",
        );
    }
    match syncer::of(live, objects).await? {
        Some(syncer) if syncer.forces => {
            return found(
                format!("{} applies the StatefulSet, and deletes objects that it cannot update", syncer.name),
                "",
            );
        }
        Some(syncer) if !syncer.is_suspended => {
            return found(
                format!(
                    "{} applies the StatefulSet, and could create it with other settings while it is deleted",
                    syncer.name
                ),
                " To change the template too, suspend the sync and run this again.",
            );
        }
        _ => {}
    }
    if spec["persistentVolumeClaimRetentionPolicy"]["whenDeleted"] == "Delete" && !recreate {
        return found(
            "the StatefulSet has whenDeleted: Delete, so a forced apply of the old size would delete all its PVCs"
                .into(),
            " If nothing applies it with --force, add --recreate to change the template too.",
        );
    }
    if !sees_volumes {
        return found(
            "you do not have permission to list PVs, which must be set to Retain during the change".into(),
            " An administrator can change the template with the same command.",
        );
    }
    if !live.items("/metadata/finalizers").is_empty() {
        return found("the StatefulSet has a finalizer, whose controller could act on its deletion".into(), "");
    }
    let is_shrinking = status["replicas"].as_u64() > spec["replicas"].as_u64();
    // A new StatefulSet would not know the revision that the pods below the partition must keep.
    let is_partitioned = spec["updateStrategy"]["rollingUpdate"]["partition"].as_u64().is_some_and(|first| first > 0)
        && status["currentRevision"] != status["updateRevision"];
    if is_shrinking || is_partitioned {
        return found(
            "the StatefulSet is in the middle of a scale-down or a partitioned rollout".into(),
            " To change the template too, run this again when that has ended.",
        );
    }
    Ok(None)
}

fn advise_on_new_size(live: &Live, size: &Size, is_changed: bool, action: &mut Action) {
    let manager = live.meta().manager();
    if is_changed && live.meta().helm_release().is_some() {
        action.notes.push("Helm can no longer roll back to a revision with the old size.".into());
    }
    if is_changed && live.json["spec"]["persistentVolumeClaimRetentionPolicy"]["whenDeleted"] == "Delete" {
        action
            .notes
            .push("From now on, a forced apply of the old size deletes the StatefulSet with all its PVCs.".into());
    }
    let place = match manager {
        Some(manager) if manager.kind.syncs() => "the repository or the values, before the next sync".into(),
        Some(release) => format!("the values of the {release}, before the next upgrade"),
        None => "the StatefulSet's manifest, before the next apply".into(),
    };
    action.afterwards.push(format!("Set the size to {size} in {place}. Kubernetes refuses the old size."));
}
