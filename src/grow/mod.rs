//! `storage-gate grow`: the steps that give a PVC, or the PVCs and the claim template of a StatefulSet, a larger size.

mod claims;
mod stateful_set;
mod syncer;

use anyhow::{Context, bail};

use crate::action::{Action, Live, Objects};
use crate::engine::Config;
use crate::model::{Claim, Kind, ObjectRef, Size, text};

pub struct Request {
    pub subject: ObjectRef,
    pub size: Size,
    pub template: Option<String>,
    /// Also where the StatefulSet has `whenDeleted: Delete`.
    pub recreate: bool,
}

pub async fn plan(request: &Request, config: &Config, objects: &Objects) -> anyhow::Result<Action> {
    let id = &request.subject;
    let live = objects.get(id).await?.with_context(|| format!("there is no {id}"))?;
    if live.is_being_deleted() {
        bail!("the {id} is being deleted");
    }
    match id.kind {
        Kind::StatefulSet => stateful_set::plan(live, request, config, objects).await,
        _ => plan_claim(live, &request.size, config, objects).await,
    }
}

async fn plan_claim(live: Live, size: &Size, config: &Config, objects: &Objects) -> anyhow::Result<Action> {
    let (id, claim) = (live.object.reference(), live.object.as_a::<Claim>().context("it is not a PVC")?);
    if !claim.is_bound() {
        bail!("the {id} is not bound, and only a bound PVC can grow");
    }
    if size.is_below(claim.size()) {
        bail!("the {id} asks for {}, and a PVC cannot shrink", claim.size());
    }
    let mut action = Action::new(id.clone());
    // A StatefulSet's PVC has labels of the StatefulSet, and no manifest.
    let is_generated = live.items("/metadata/managedFields").iter().any(|entry| {
        entry["manager"] == "kube-controller-manager" && !entry["fieldsV1"]["f:spec"]["f:accessModes"].is_null()
    });
    if claim.size().is_below(size) && !is_generated {
        if let Some(syncer) = syncer::of(&live, objects).await? {
            bail!(
                "{} applies the {id}. Set the size to {size} in the repository or the values instead, which also \
                grows the PVC. If you changed only the cluster, a sync with the old size would fail, and a forced \
                sync would delete the PVC",
                syncer.name
            );
        }
        let place = match (claim.metadata.helm_record(), claim.metadata.controller()) {
            (Some(release), _) => format!("the values of the {release}"),
            (None, Some(owner)) => format!("the {} {}", text::printable(&owner.kind), text::quoted(&owner.name)),
            (None, None) => "its manifest".into(),
        };
        action.notes.push(format!(
            "Set {size} in {place} too. With the old size the next upgrade fails, and kubectl apply --force can delete the PVC."
        ));
    }
    let growing = claims::grow(std::slice::from_ref(&live), size, config, objects, &mut action).await?;
    action.give_fields_back(&live);
    action.await_growth(growing, size);
    Ok(action)
}
