//! Which PVs storage-gate keeps when their PVC is deleted, and for how long.

use super::keys::KEEP_DELETED;
use super::{Claim, KeepMark, Meta, Size, Volume, parse_duration};

/// `--keep-deleted` and `--keep-deleted-max-size`.
#[derive(Clone, Debug)]
pub struct KeepPolicy {
    pub period_seconds: i64,
    /// The limit for all kept PVs of one namespace together.
    pub max_size: Option<Size>,
}

impl KeepPolicy {
    /// A duration such as `7d`, in seconds.
    pub fn parse_period(text: &str) -> Result<i64, String> {
        let period = parse_duration(text).map_err(|error| format!("{error}; write it as 7d or 12h"))?;
        let seconds = i64::try_from(period.as_secs()).ok().filter(|_| period.subsec_nanos() == 0);
        seconds.ok_or_else(|| "write it in whole seconds, minutes, hours or days, as 7d or 12h".into())
    }

    /// The periods that a namespace and a class ask for, as they are written.
    pub fn wishes<'a>(namespace: Option<&'a Meta>, class: Option<&'a Meta>) -> impl Iterator<Item = &'a str> {
        let of_class = class.and_then(|class| class.annotation(KEEP_DELETED));
        namespace.and_then(|namespace| namespace.label(KEEP_DELETED)).into_iter().chain(of_class)
    }

    /// The shortest period, in seconds. A value that is not a duration is ignored, so a typo loses no data.
    pub fn period_with<'a>(&self, wishes: impl Iterator<Item = &'a str>) -> i64 {
        wishes.filter_map(|wish| Self::parse_period(wish).ok()).fold(self.period_seconds, i64::min)
    }

    /// Whether a namespace with this many kept bytes has no room for the PV.
    pub fn is_exceeded(&self, kept_bytes: i128, volume: &Volume) -> bool {
        self.max_size.as_ref().and_then(Size::bytes).is_some_and(|most| kept_bytes + volume.bytes() > most)
    }

    /// Whether Kubernetes would delete the PV together with this PVC, and storage-gate may keep the PV instead.
    pub fn covers(claim: &Claim, volume: &Volume) -> bool {
        let is_deleted = volume.spec.persistent_volume_reclaim_policy == "Delete";
        (is_deleted || KeepMark::in_force_on(volume).is_some())
            && volume.is_bound_to(claim)
            && volume.names(claim)
            && !volume.is_released()
            && volume.metadata.deletion_timestamp.is_none()
            && !claim.is_ephemeral()
    }
}
