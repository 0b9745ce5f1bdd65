//! What has to happen next to a marked PV. It is pure, and tests/decisions/keeping.rs tests it with races.
//!
//! We set the policy back to `Delete` in three cases: the period is over, the PVC has survived its deletion, or a
//! restored PV is bound to its PVC. If in doubt, we leave the PV at `Retain`.

use serde_json::Value;

use crate::model::{Claim, KeepMark, KeepState, Volume};

/// In seconds. By then, a request to delete the PVC has either taken effect or failed.
const SURVIVAL: i64 = 300;
/// Two healthy clocks differ by less.
const SKEW: i64 = 30;

/// The time by this replica's clock and by the API server's, in seconds since 1970. A period starts by the later one
/// and ends by the earlier one, so one wrong clock can delay a deletion and never hasten it.
#[derive(Clone, Copy, Debug)]
pub struct Clocks(pub i64, pub i64);

impl Clocks {
    fn latest(self) -> i64 {
        self.0.max(self.1)
    }

    fn are_past(self, time: i64) -> bool {
        self.0.min(self.1) > time
    }

    /// Whether a clock that ran ahead has written this time.
    fn are_before(self, time: i64) -> bool {
        time > self.latest().saturating_add(SKEW)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Notes the time, or corrects it.
    Note(KeepState),
    /// Someone has taken the PV over, so we only remove the mark.
    Unmark,
    /// The PVC is alive, and the PV is `Delete` again.
    PutBack,
    Expire,
}

/// Why a PV needs a look at its PVC.
enum Due {
    Now(Step),
    IfAlive { otherwise: Step },
    IfRestored,
    IfGone,
}

fn due(volume: &Volume, mark: &KeepMark, clocks: Clocks) -> Option<Due> {
    let since = clocks.latest();
    let still_bound = Step::Note(KeepState::Deleting { since: Some(since) });
    match (&mark.state, volume.is_released()) {
        _ if volume.metadata.deletion_timestamp.is_some() => None,
        _ if !mark.is_in_force(volume) => Some(Due::Now(Step::Unmark)),
        (KeepState::Reserved { .. }, _) => (!volume.is_unbound()).then_some(Due::IfRestored),
        (KeepState::Released { since }, true) if !clocks.are_before(*since) => {
            clocks.are_past(mark.deadline(volume, *since)).then_some(Due::IfGone)
        }
        (_, true) => Some(Due::Now(Step::Note(KeepState::Released { since }))),
        (KeepState::Deleting { since: Some(since) }, false) if !clocks.are_before(*since) => {
            clocks.are_past(since.saturating_add(SURVIVAL)).then_some(Due::IfAlive { otherwise: still_bound })
        }
        (_, false) => Some(Due::Now(still_bound)),
    }
}

/// Whether [`next`] could have a step, for any state of the PVC.
pub fn is_due(volume: &Volume, clocks: Clocks) -> bool {
    KeepMark::on(volume).is_some_and(|mark| due(volume, &mark, clocks).is_some())
}

/// The step, and its merge patch. `claim` has the name in `claimRef`, and was read after the PV. The patch is valid
/// only for the PV's resourceVersion.
pub fn next(volume: &Volume, claim: Option<&Claim>, clocks: Clocks) -> Option<(Step, Value)> {
    let mark = KeepMark::on(volume)?;
    let own = claim.filter(|claim| volume.is_bound_to(claim));
    let names_volume = |claim: &Claim| claim.spec.volume_name == volume.metadata.name;
    let is_alive = volume.status.phase == "Bound"
        && own.is_some_and(|claim| {
            claim.is_bound() && names_volume(claim) && claim.metadata.deletion_timestamp.is_none()
        });
    let step = match due(volume, &mark, clocks)? {
        Due::Now(step) => step,
        Due::IfAlive { .. } | Due::IfRestored if is_alive => Step::PutBack,
        Due::IfAlive { otherwise } => otherwise,
        // It was bound, and its new PVC was deleted without our knowing.
        Due::IfRestored => own.is_none().then_some(Step::Unmark)?,
        // A new PVC that names the PV is a restore by hand, half done.
        Due::IfGone => (own.is_none() && !claim.is_some_and(names_volume)).then_some(Step::Expire)?,
    };
    let patch = match &step {
        Step::Note(state) => mark.with_state(state.clone()).setting(),
        Step::Unmark => KeepMark::removing(&volume.spec.persistent_volume_reclaim_policy),
        Step::PutBack | Step::Expire => KeepMark::removing("Delete"),
    };
    Some((step, patch))
}
