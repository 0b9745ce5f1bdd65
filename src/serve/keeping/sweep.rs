//! Goes through the marked PVs every few seconds. The cache says which to look at, and live reads decide.

use futures::{StreamExt, stream};

use super::expiry::{self, Clocks, Step};
use super::keeper::Keeper;
use crate::action::Failure;
use crate::model::Model;
use crate::prelude::*;
use crate::serve::admission::Cached;

const INTERVAL: Duration = Duration::from_secs(3);
const AFTER_FAILURE: Duration = Duration::from_secs(10);
const AT_ONCE: usize = 4;

pub(super) async fn run(keeper: Arc<Keeper>) {
    loop {
        let outcome = sweep(&keeper).await;
        if let Err(error) = &outcome {
            keeper.metrics.count_keep_end("failed");
            tracing::warn!(%error, "cannot check or update a kept PV; trying again");
        }
        tokio::time::sleep(if outcome.is_ok() { INTERVAL } else { AFTER_FAILURE }).await;
    }
}

async fn sweep(keeper: &Keeper) -> Result<(), Failure> {
    let mut due: Vec<Arc<Volume>> = {
        let (Cached::Current(all) | Cached::Partial(all) | Cached::Cut(all)) =
            keeper.cache.ask(&Query::all(Kind::PersistentVolume));
        all.objects().iter().filter_map(Volume::of).filter(|volume| volume.has_keep_label()).cloned().collect()
    };
    keeper.metrics.set_kept(due.len(), due.iter().map(|volume| volume.bytes()).sum());
    let now = crate::clock::now();
    due.retain(|volume| expiry::is_due(volume, Clocks(now, now)));
    if due.is_empty() {
        return Ok(());
    }
    let (server_time, read) = (keeper.access.reader().time().await?, Instant::now());
    let clocks = move || Clocks(crate::clock::now(), server_time.saturating_add_unsigned(read.elapsed().as_secs()));
    due.retain(|volume| expiry::is_due(volume, clocks()));
    let each = |volume: Arc<Volume>| async move {
        match advance(keeper, &volume.metadata.name, clocks).await {
            // The other replica, or a user, was first.
            Err(Failure::Conflict) => Ok(()),
            outcome => outcome,
        }
    };
    // One PV that cannot be changed must not hold up the others.
    let outcomes: Vec<_> = stream::iter(due).map(each).buffer_unordered(AT_ONCE).collect().await;
    outcomes.into_iter().collect()
}

async fn advance(keeper: &Keeper, name: &str, clocks: impl Fn() -> Clocks) -> Result<(), Failure> {
    let Some(live) = keeper.read_volume(name).await? else { return Ok(()) };
    let Some(volume) = live.object.as_a().filter(|volume| expiry::is_due(volume, clocks())) else { return Ok(()) };
    let claim = match volume.claim() {
        Some(id) => keeper.objects().get(&id).await?,
        None => None,
    };
    let claim = claim.as_ref().and_then(|claim| claim.object.as_a::<Claim>());
    let Some((step, patch)) = expiry::next(volume, claim, clocks()) else { return Ok(()) };
    keeper.objects().patch(&live, patch, false).await?;
    let (outcome, reason, note) = match step {
        Step::Note(_) => return Ok(()),
        Step::Expire => {
            ("expired", "VolumeExpired", "The keep period is over, so storage-gate has set the PV back to Delete.")
        }
        Step::PutBack => {
            ("in-use", "VolumeInUse", "The PV is bound to its PVC, so storage-gate has set it back to Delete.")
        }
        Step::Unmark => {
            ("taken-over", "VolumeTakenOver", "Someone else has changed the PV, so storage-gate leaves it alone.")
        }
    };
    keeper.metrics.count_keep_end(outcome);
    tracing::info!(outcome, volume = name, "a PV is no longer kept");
    keeper.events.report_keeping(&live.object.reference(), &live.meta().uid, reason, note.into(), false);
    Ok(())
}
