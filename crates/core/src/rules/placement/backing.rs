//! Where a PVC gets its PV from.

use std::sync::Arc;

use crate::model::{Claim, Class, Volume};
use crate::rules::binding::{fitting_volumes, reserved_volume};
use crate::rules::{Context, ResolvedClaim};
use crate::view::Known;

/// With more free PVs than this, we assume that one of them fits.
const MAX_POOL: usize = 250;

#[derive(Clone)]
pub enum Backing {
    /// The PV is bound, named in `volumeName` or reserved.
    Volume(Arc<Volume>),
    /// One of these free static PVs, smallest first.
    Pool(Vec<Arc<Volume>>),
    Provisioned(Arc<Class>),
    /// The PV is not known, or there is none. The rules for PVCs report a missing PV.
    Unknown,
}

impl Backing {
    pub(super) fn of(resolved: &ResolvedClaim<'_>, is_late: bool, cx: &Context<'_>) -> Self {
        let claim: &Claim = resolved.claim;
        if !claim.spec.volume_name.is_empty() {
            let is_visible = |volume: &Arc<Volume>| {
                volume.spec.claim_ref.as_ref().is_none_or(|to| !cx.hides(&to.namespace, &claim.metadata))
            };
            let volume = cx.cluster.volume(&claim.spec.volume_name).present();
            return volume.filter(is_visible).map_or(Self::Unknown, Self::Volume);
        }
        if let Known::Present(volume) = reserved_volume(claim, cx) {
            return Self::Volume(volume);
        }
        let Some(class_name) = resolved.volume_class() else { return Self::Unknown };
        let (mut free, is_complete) = fitting_volumes(claim, class_name, MAX_POOL, cx);
        free.sort_by_key(|volume| volume.capacity().bytes());
        let provisions = |class: &Arc<Class>| claim.spec.selector.is_none() && !cx.resolve(class).never_provisions();
        match resolved.class.clone().present().filter(provisions) {
            Some(class) if free.is_empty() => Self::Provisioned(class),
            // Some PVCs or nodes get a free PV, and the others get a new PV.
            Some(_) if is_late || resolved.is_template => Self::Unknown,
            _ if is_complete && !free.is_empty() && !matches!(resolved.class, Known::Unknown) => Self::Pool(free),
            _ => Self::Unknown,
        }
    }

    /// The PVs that the PVC may get.
    pub fn volumes(&self) -> &[Arc<Volume>] {
        match self {
            Self::Volume(volume) => std::slice::from_ref(volume),
            Self::Pool(free) => free,
            Self::Provisioned(_) | Self::Unknown => &[],
        }
    }
}
