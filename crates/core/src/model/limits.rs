//! The limits on a namespace's PVCs: ResourceQuota and LimitRange.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::claim::Storage;
use super::{Meta, Size};

const PER_CLASS: &str = ".storageclass.storage.k8s.io/";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Quota {
    pub metadata: Meta,
    spec: QuotaSpec,
    status: QuotaStatus,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct QuotaSpec {
    hard: BTreeMap<String, Size>,
    scopes: Vec<String>,
    scope_selector: Option<serde::de::IgnoredAny>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct QuotaStatus {
    used: BTreeMap<String, Size>,
}

/// One line of a quota that is about PVCs.
pub struct ClaimLimit<'a> {
    pub resource: &'a str,
    /// It counts only the PVCs of this class.
    pub class: Option<&'a str>,
    /// It limits their total size, and not their number.
    pub is_size: bool,
    pub hard: &'a Size,
    pub used: Option<&'a Size>,
}

impl Quota {
    /// The limits on PVCs. We return none for a scoped quota, which counts only some objects, mostly pods.
    pub fn claim_limits(&self) -> impl Iterator<Item = ClaimLimit<'_>> {
        let is_scoped = !self.spec.scopes.is_empty() || self.spec.scope_selector.is_some();
        self.spec.hard.iter().filter(move |_| !is_scoped).filter_map(|(resource, hard)| {
            let (class, what) = resource.split_once(PER_CLASS).map_or((None, &**resource), |(a, b)| (Some(a), b));
            let is_size = match what {
                "requests.storage" => true,
                "persistentvolumeclaims" | "count/persistentvolumeclaims" => false,
                _ => return None,
            };
            Some(ClaimLimit { resource, class, is_size, hard, used: self.status.used.get(resource) })
        })
    }

    /// Drops the lines on CPU, memory and pods, whose use changes all the time.
    pub(super) fn trim(&mut self) {
        let kept: Vec<_> = self.claim_limits().map(|limit| limit.resource.to_owned()).collect();
        self.spec.hard.retain(|resource, _| kept.contains(resource));
        self.status.used.retain(|resource, _| kept.contains(resource));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LimitRange {
    pub metadata: Meta,
    spec: LimitRangeSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct LimitRangeSpec {
    limits: Option<Vec<Limit>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Limit {
    r#type: String,
    min: Storage,
    max: Storage,
}

impl LimitRange {
    /// The smallest and the largest size that a PVC may request. Any comparison with a limit that is not set is false.
    pub fn claim_sizes(&self) -> impl Iterator<Item = (&Size, &Size)> {
        let of_claims = self.spec.limits.iter().flatten().filter(|limit| limit.r#type == "PersistentVolumeClaim");
        of_claims.map(|limit| (&limit.min.storage, &limit.max.storage))
    }
}
