//! What the handling of deletions and the sweep share.

use std::sync::Arc;

use super::allowance::Allowance;
use crate::action::{Failure, Live, Objects};
use crate::model::{KeepPolicy, Kind, ObjectRef};
use crate::serve::api_access::ApiAccess;
use crate::serve::cache::Cache;
use crate::serve::events::EventSender;
use crate::serve::metrics::Metrics;

pub struct Keeper {
    pub policy: KeepPolicy,
    pub access: Arc<ApiAccess>,
    pub cache: Arc<Cache>,
    pub events: Arc<EventSender>,
    pub metrics: Arc<Metrics>,
    pub allowance: Allowance,
}

impl Keeper {
    pub(super) fn objects(&self) -> Objects {
        Objects { reader: self.access.reader() }
    }

    pub(super) async fn read_volume(&self, name: &str) -> Result<Option<Live>, Failure> {
        self.objects().get(&ObjectRef::new(Kind::PersistentVolume, "", name)).await
    }
}
