//! `storage-gate restore`: the steps that give a Released PV to a PVC again, keep it permanently, or end its period.

mod choice;
mod claim_note;
mod period;
mod reserve;
mod successor;
mod survey;

use std::cell::Cell;

use crate::action::{Action, Executor, Live, Objects, Outcome, say};
use crate::prelude::*;
pub use choice::{Mode, Request};
use survey::Survey;

/// Runs one action for each namespace.
pub async fn run(request: &Request, executor: &Executor) -> anyhow::Result<Outcome> {
    let volumes = read_volumes(request, &executor.objects).await?;
    let namespaces: BTreeSet<_> = match (&request.namespace, request.subject_of(Kind::PersistentVolume)) {
        (Some(namespace), _) => [namespace.clone()].into(),
        (None, Some(_)) => [volumes.first().map(survey::namespace_of).unwrap_or_default().to_owned()].into(),
        (None, None) => {
            let is_left =
                |live: &&Live| live.object.as_a().is_some_and(|it: &Volume| it.is_released() || it.has_keep_label());
            volumes.iter().filter(is_left).map(|live| survey::namespace_of(live).to_owned()).collect()
        }
    };
    if namespaces.is_empty() {
        say("No PV is Released or kept.");
    }
    let mut outcome = Outcome::Done;
    for namespace in &namespaces {
        let is_own = |live: &&Live| request.subject.is_some() || survey::namespace_of(live) == namespace;
        let own: Vec<_> = volumes.iter().filter(is_own).collect();
        let left_out = Cell::new(false);
        let plan = async || {
            let survey = Survey::read(namespace, &own, &executor.objects).await?;
            let choice = choice::choose(request, &survey)?;
            let mut action = Action::new(request.subject.clone().unwrap_or_else(|| survey.namespace_id()));
            match request.mode {
                Mode::Keep => period::keep(&choice.volumes, &mut action),
                Mode::Discard => period::discard(&choice.volumes, &mut action),
                _ => reserve::plan(&choice.volumes, request, &survey, &executor.objects, &mut action).await?,
            }
            left_out.set(!choice.left_out.is_empty());
            action.notes.extend(choice.left_out);
            Ok(action)
        };
        outcome = outcome.max(executor.run(plan).await);
        outcome = outcome.max(if left_out.get() { Outcome::NotDone } else { Outcome::Done });
    }
    Ok(outcome)
}

/// The PVs that the request could mean.
async fn read_volumes(request: &Request, objects: &Objects) -> anyhow::Result<Vec<Live>> {
    const CANNOT: &str = "cannot read the PersistentVolumes";
    if let Some(id) = request.subject_of(Kind::PersistentVolume) {
        return Ok(Vec::from_iter(objects.get(id).await.context(CANNOT)?));
    }
    let is_wanted = |claim: ObjectRef| request.namespace.as_ref().is_none_or(|only| claim.namespace == *only);
    let is_meant = |object: &Object| object.as_a().and_then(Volume::claim).is_some_and(is_wanted);
    objects.list(Kind::PersistentVolume, "", is_meant).await.context(CANNOT)
}
