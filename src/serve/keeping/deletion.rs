//! A PVC is about to be deleted: its PV is retained and marked first.

use tokio::time::{sleep, timeout};

use super::keeper::Keeper;
use super::warnings::{self, VolumeOutcome};
use crate::action::{Failure, Live};
use crate::cluster::ReadError;
use crate::model::{KeepMark, SavedClaim};
use crate::prelude::*;
use crate::serve::admission::{Cached, Review};

/// The webhook's own timeout is 2 s.
const ANSWER_WITHIN: Duration = Duration::from_millis(1500);
/// A PVC stays while a pod uses it, so an attempt after the answer can still be in time.
const GIVE_UP_AFTER: Duration = Duration::from_secs(15);
const FIRST_PAUSE: Duration = Duration::from_millis(20);
/// How long a PV counts against its namespace before the watch has shown its mark.
const WATCH_LAG: Duration = Duration::from_millis(250);

struct Deletion {
    keeper: Arc<Keeper>,
    claim: Claim,
    saved: SavedClaim,
    is_dry_run: bool,
    arrived: Instant,
}

/// The warning for the caller.
pub(super) async fn review(keeper: &Arc<Keeper>, review: &Review<'_>) -> Option<String> {
    // When a namespace is deleted, the request has no name.
    let json: Value = serde_json::from_str(review.stored_json()?).ok()?;
    let claim = Object::decode(Kind::PersistentVolumeClaim, &json).ok()?.as_a::<Claim>()?.clone();
    if claim.spec.volume_name.is_empty() || claim.is_ephemeral() {
        return None;
    }
    let (id, volume) = (ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata), claim.spec.volume_name.clone());
    let (saved, is_dry_run) = (SavedClaim::of(&claim.metadata, &json["spec"]), review.is_dry_run());
    // A separate task keeps running after the API server has closed the connection.
    let work =
        tokio::spawn(Deletion { keeper: Arc::clone(keeper), claim, saved, is_dry_run, arrived: Instant::now() }.run());
    let of_volume =
        timeout(ANSWER_WITHIN, work).await.ok().and_then(Result::ok).unwrap_or(Some(VolumeOutcome::Late))?;
    Some(warnings::of_deletion(&id, &volume, &of_volume, is_dry_run))
}

impl Deletion {
    /// `None` for a PV that we are not meant to keep.
    async fn run(self) -> Option<VolumeOutcome> {
        // Controllers repeat a deletion while the PVC is Terminating, and then no sweep takes the mark away.
        let is_repeated = self.claim.metadata.deletion_timestamp.is_some();
        if is_repeated
            && let Some(of_volume) = self.cached_volume().and_then(|volume| self.kept_already(volume.as_a()?))
        {
            return Some(of_volume);
        }
        let attempts = async {
            let mut pause = FIRST_PAUSE;
            loop {
                match self.attempt().await {
                    Err(Failure::Conflict | Failure::Unanswered(_)) => sleep(pause).await,
                    outcome => return outcome,
                }
                pause *= 2;
            }
        };
        let outcome = timeout(GIVE_UP_AFTER, attempts).await.unwrap_or_else(|_| {
            let silence = ReadError::TimedOut(GIVE_UP_AFTER);
            self.keeper.access.reconnect_after(&silence);
            Err(silence.into())
        });
        let of_volume = outcome.unwrap_or_else(|error| {
            tracing::warn!(volume = self.claim.spec.volume_name, %error, "cannot keep a PV");
            Some(VolumeOutcome::Failed { is_forbidden: matches!(error, Failure::Forbidden(_)) })
        })?;
        // A PVC that is already Terminating was reported at its first deletion, unless we missed that request.
        let is_news = matches!(of_volume, VolumeOutcome::Kept { is_new: true, .. })
            || !(is_repeated || matches!(of_volume, VolumeOutcome::Kept { .. }));
        if is_news && !self.is_dry_run {
            self.report(&of_volume);
        }
        Some(of_volume)
    }

    async fn attempt(&self) -> Result<Option<VolumeOutcome>, Failure> {
        let (keeper, claim) = (&self.keeper, &self.claim);
        let Some(live) = keeper.read_volume(&claim.spec.volume_name).await? else {
            // Before the answer, nothing can have deleted it for this PVC.
            return Ok((self.arrived.elapsed() > ANSWER_WITHIN).then_some(VolumeOutcome::TooLate));
        };
        let Some(volume) = live.object.as_a::<Volume>() else { return Ok(None) };
        if !KeepPolicy::covers(claim, volume) {
            let is_lost = volume.is_bound_to(claim) && volume.is_released() && !volume.is_retained();
            return Ok(self.kept_already(volume).or(is_lost.then_some(VolumeOutcome::TooLate)));
        }
        let earlier = KeepMark::in_force_on(volume);
        let (namespace, class) = tokio::try_join!(
            self.settings_of(Kind::Namespace, &claim.metadata.namespace),
            self.settings_of(Kind::StorageClass, volume.class_name()),
        )?;
        let wishes = || KeepPolicy::wishes(namespace.as_ref().map(Object::meta), class.as_ref().map(Object::meta));
        // A PV that has a mark must get a new one, whatever the settings say now.
        let period = Some(keeper.policy.period_with(wishes())).filter(|seconds| *seconds > 0);
        let Some(period) = period.or(earlier.as_ref().map(|mark| mark.period_seconds)) else { return Ok(None) };
        let share = match &keeper.policy.max_size {
            Some(most) if earlier.is_none() => {
                let share = keeper.allowance.take(volume, &claim.metadata.namespace, &keeper.policy, &keeper.cache);
                let Some(share) = share else { return Ok(Some(VolumeOutcome::OverLimit(most.clone()))) };
                Some(share)
            }
            _ => None,
        };
        let namespace_uid = namespace.as_ref().map_or("", |namespace| &namespace.meta().uid);
        let mark = KeepMark::new(volume, self.saved.clone(), namespace_uid, period);
        if !self.is_dry_run && earlier.as_ref() != Some(&mark) {
            self.write(&live, &mark, share.is_some()).await?;
        }
        Ok(Some(VolumeOutcome::Kept {
            seconds: mark.stay(volume, crate::clock::now()),
            is_new: earlier.is_none_or(|earlier| earlier.is_reserved()),
            bad_wish: wishes().find(|wish| KeepPolicy::parse_period(wish).is_err()).map(str::to_owned),
        }))
    }

    async fn write(&self, live: &Live, mark: &KeepMark, is_counted: bool) -> Result<(), Failure> {
        self.keeper.objects().patch(live, mark.setting(), false).await?;
        let written = Instant::now();
        while is_counted && self.cached_volume().is_none() && written.elapsed() < WATCH_LAG {
            sleep(Duration::from_millis(1)).await;
        }
        Ok(())
    }

    fn kept_already(&self, volume: &Volume) -> Option<VolumeOutcome> {
        let mark =
            KeepMark::in_force_on(volume).filter(|mark| !mark.is_reserved() && volume.is_bound_to(&self.claim))?;
        Some(VolumeOutcome::Kept { seconds: mark.stay(volume, crate::clock::now()), is_new: false, bad_wish: None })
    }

    fn cached(&self, kind: Kind, name: &str) -> Option<Object> {
        let Cached::Current(answer) = self.keeper.cache.ask(&Query::key(kind, "", name)) else { return None };
        answer.objects().first().cloned()
    }

    fn cached_volume(&self) -> Option<Object> {
        self.cached(Kind::PersistentVolume, &self.claim.spec.volume_name)
    }

    /// A namespace or class. One that shortens the period is read live, since an outdated copy would cost data.
    async fn settings_of(&self, kind: Kind, name: &str) -> Result<Option<Object>, Failure> {
        let is_plain = |object: &Object| KeepPolicy::wishes(Some(object.meta()), Some(object.meta())).next().is_none();
        match self.cached(kind, name).filter(is_plain) {
            None if !name.is_empty() => {
                Ok(self.keeper.objects().get(&ObjectRef::new(kind, "", name)).await?.map(|live| live.object))
            }
            cached => Ok(cached),
        }
    }

    fn report(&self, of_volume: &VolumeOutcome) {
        let (meta, volume) = (&self.claim.metadata, &self.claim.spec.volume_name);
        let (outcome, reason) = match of_volume {
            VolumeOutcome::Kept { .. } => ("kept", "VolumeKept"),
            VolumeOutcome::OverLimit(_) => ("over-limit", "VolumeNotKept"),
            _ => ("failed", "VolumeNotKept"),
        };
        self.keeper.metrics.count_deletion(outcome);
        tracing::info!(outcome, namespace = meta.namespace, name = meta.name, volume, "a PVC is deleted");
        // A namespace that is being deleted accepts no Events.
        let namespace = self.cached(Kind::Namespace, &meta.namespace);
        let (subject, uid) = match namespace.is_some_and(|namespace| namespace.meta().deletion_timestamp.is_none()) {
            true => (ObjectRef::of(Kind::PersistentVolumeClaim, meta), meta.uid.clone()),
            false => (ObjectRef::new(Kind::PersistentVolume, "", volume), String::new()),
        };
        let note = warnings::of_deletion(&subject, volume, of_volume, false);
        self.keeper.events.report_keeping(
            &subject,
            &uid,
            reason,
            note,
            !matches!(of_volume, VolumeOutcome::Kept { .. }),
        );
    }
}
