//! `--keep-deleted`: a deleted PVC's PV is retained for a while, and then deleted as Kubernetes would have.
//!
//! All state is in the PV's mark, and every write names the resourceVersion that it is based on. So replicas need no
//! leader, and one that stops half way leaves a PV at `Retain`.

mod allowance;
mod deletion;
pub mod expiry;
mod keeper;
mod sweep;
mod warnings;

use std::sync::Arc;

pub(super) use keeper::Keeper;

use super::admission::{self, NotAReview, Review};
use crate::model::Kind;

/// The answer at `/keep`, which always admits.
pub(super) async fn review(keeper: Option<&Arc<Keeper>>, body: &[u8]) -> Result<Vec<u8>, NotAReview> {
    let review = Review::decode(body)?;
    let warning = match (review.stored_kind(), keeper) {
        (Some(Kind::PersistentVolume), _) => warnings::of_volume(&review),
        (Some(Kind::PersistentVolumeClaim), Some(keeper)) if review.is_deletion() => {
            deletion::review(keeper, &review).await
        }
        (Some(Kind::PersistentVolumeClaim), None) if review.is_deletion() => Some(warnings::SWITCHED_OFF.into()),
        _ => None,
    };
    Ok(admission::admit(&review.uid, Vec::from_iter(warning)))
}

pub(super) fn start(keeper: &Arc<Keeper>) {
    let keeper = Arc::clone(keeper);
    super::watches::supervise(move || sweep::run(Arc::clone(&keeper)), || {});
}
