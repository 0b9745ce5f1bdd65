//! The `keepDeleted` setting of storage-gate, as a client finds it.

use super::gate_protocol::DELETIONS_ENTRY;
use super::reader::{ReadError, Reader};
use super::webhooks;
use crate::model::keys::{KEEP_DELETED, KEEP_DELETED_MAX_SIZE};
use crate::model::{KeepMark, Selector, Size};
use crate::prelude::*;
use crate::view::Lookup;

pub struct Keeping {
    pub policy: KeepPolicy,
    /// Those that it applies to.
    pub namespaces: Selector,
}

impl Keeping {
    /// The chart writes its values on the webhook configuration. `None` if it is off.
    pub async fn read(reader: &Reader) -> Result<Option<Self>, ReadError> {
        Ok(webhooks::find(reader, DELETIONS_ENTRY).await?.and_then(|found| {
            let period_seconds = KeepPolicy::parse_period(found.metadata.annotation(KEEP_DELETED)?).ok()?;
            let max_size = found.metadata.annotation(KEEP_DELETED_MAX_SIZE).map(Size::new);
            Some(Self { policy: KeepPolicy { period_seconds, max_size }, namespaces: found.entry.namespace_selector })
        }))
    }
}

/// How long storage-gate would keep the PV if its PVC were deleted now.
pub fn seconds(keeping: Option<&Keeping>, claim: &Claim, volume: &Volume, store: &Store, now: i64) -> Option<i64> {
    if let Some(mark) = KeepMark::in_force_on(volume) {
        return Some(mark.stay(volume, now));
    }
    let Keeping { policy, namespaces } = keeping.filter(|_| KeepPolicy::covers(claim, volume))?;
    let cluster = Lookup::new(store);
    let namespace = cluster.namespace(&claim.metadata.namespace).present()?;
    let class = cluster.class(volume.class_name()).present();
    let class = class.as_ref().map(|class| &class.metadata);
    let period = policy.period_with(KeepPolicy::wishes(Some(&namespace.metadata), class));
    let kept = cluster.filtered(Kind::PersistentVolume, Filter::KeptFor, "", &claim.metadata.namespace);
    let kept = kept.summary(|kept| kept.iter().filter_map(|it| it.as_a()).map(Volume::bytes).sum::<i128>());
    (period > 0 && namespaces.matches(&namespace.metadata.labels) && !policy.is_exceeded(*kept, volume))
        .then(|| KeepMark::stay_within(period, volume, now))
}
