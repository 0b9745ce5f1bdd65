//! The minimum number of pods that a workload runs, taking its autoscaler into account.

use std::ops::Range;

use crate::model::{Autoscaler, Kind, ObjectRef, Workload};
use crate::rules::Context;
use crate::view::Filter;

pub struct Replicas {
    /// 1 for a DaemonSet, and where `replicas` is not known.
    pub count: usize,
    /// The autoscaler that sets this minimum.
    pub autoscaler: Option<ObjectRef>,
}

impl Replicas {
    pub fn of(workload: &Workload, cx: &Context<'_>) -> Self {
        let own = Self { count: workload.replicas.unwrap_or(1), autoscaler: None };
        // The server has no permission to read autoscalers. An autoscaler does not scale a workload with no replicas.
        if cx.has_deadline() || own.count == 0 || !matches!(workload.kind, Kind::Deployment | Kind::StatefulSet) {
            return own;
        }
        let (kind, meta) = (Kind::HorizontalPodAutoscaler, &workload.metadata);
        let autoscalers = cx.cluster.filtered(kind, Filter::Scaling, &meta.namespace, &meta.name);
        let scaled = autoscalers.iter::<Autoscaler>().find_map(|autoscaler| {
            let count = autoscaler.minimum_for(workload).filter(|minimum| *minimum > 1)?.max(own.count);
            Some(Self { count, autoscaler: Some(ObjectRef::of(kind, &autoscaler.metadata)) })
        });
        scaled.unwrap_or(own)
    }

    pub(super) fn ordinals(&self, set: &Workload) -> Range<usize> {
        set.first_ordinal..set.first_ordinal.saturating_add(self.count)
    }
}
