//! Reads the lists for `volumes` in parallel. If the user cannot read a kind, the output says so, and the columns that
//! depend on it are unknown.

use std::cell::RefCell;

use anyhow::Context;
use futures::future::try_join_all;

use super::inventory::Inventory;
use crate::cluster::keeping::Keeping;
use crate::cluster::usage::Usage;
use crate::cluster::{Listing, ReadError, Reader};
use crate::doctor::{self, NotChecked, Pods};
use crate::model::{Kind, Object, Volume, Workload, text};
use crate::view::{Filter, Lookup, Store};

pub struct Gathered {
    store: Store,
    pods: Pods,
    keeping: Option<Keeping>,
    usage: Usage,
    pub not_checked: Vec<NotChecked>,
}

/// An empty namespace stands for all.
pub async fn gather(reader: &Reader, namespace: &str) -> anyhow::Result<Gathered> {
    const UNASKED: &[Filter] = &[Filter::Name, Filter::InNamespace, Filter::OfHelmRelease, Filter::OfTemplate];
    let (store, not_checked, mut pods) =
        (RefCell::new(Store::without(UNASKED)), RefCell::new(Vec::new()), Pods::default());
    let settle = |kind: Kind, outcome: Result<bool, ReadError>| {
        let reason = match outcome {
            Ok(true) => {
                store.borrow_mut().set_complete(kind, true);
                return Ok(());
            }
            Ok(false) => "some could not be decoded",
            Err(ReadError::Forbidden(_)) if kind != Kind::PersistentVolumeClaim => {
                "you do not have permission to list \
                them"
            }
            Err(error) => return Err(error).with_context(|| format!("cannot list {}", kind.plural())),
        };
        not_checked.borrow_mut().push(NotChecked { kind: kind.name(), reason: reason.into() });
        anyhow::Ok(())
    };
    let list = async |kind: Kind| {
        let keep = |mut object: Object| {
            if object.as_a().is_none_or(Workload::has_lasting_claims) {
                object.trim();
                store.borrow_mut().insert(object);
            }
        };
        settle(kind, reader.list(&Listing::all(kind).within(namespace), keep).await.map(|listed| listed.is_complete))
    };
    let kinds = [Kind::PersistentVolumeClaim, Kind::PersistentVolume, Kind::Namespace, Kind::StorageClass];
    let lists = kinds.into_iter().chain(Kind::WORKLOADS).filter(|kind| *kind != Kind::Pod).map(list);
    let read_pods = async { settle(Kind::Pod, doctor::read_pods(reader, namespace, &mut pods).await) };
    let mut keeping = None;
    let read_keeping = async {
        let found = Keeping::read(reader).await.map(|found| keeping = found);
        settle(Kind::ValidatingWebhookConfiguration, found.map(|()| true))
    };
    tokio::try_join!(try_join_all(lists), read_pods, read_keeping)?;
    let (store, mut not_checked) = (store.into_inner(), not_checked.into_inner());
    let usage = Usage::read(reader, pods.nodes_with_claims(|_| true)).await;
    not_checked.extend(usage.unread.clone().map(|reason| NotChecked { kind: NotChecked::USAGE, reason }));
    not_checked.sort();
    // The PVs of a deleted namespace are still worth listing.
    let has_volumes = || {
        let volumes = store.all(Kind::PersistentVolume);
        volumes.iter().filter_map(Volume::claim).any(|claim| claim.namespace == namespace)
    };
    if !namespace.is_empty() && Lookup::new(&store).is_absent(Kind::Namespace, "", namespace) && !has_volumes() {
        let hint = Lookup::new(&store).likely_match(Kind::Namespace, "", namespace);
        anyhow::bail!("there is no namespace {}.{hint}", text::quoted(namespace));
    }
    Ok(Gathered { store, pods, keeping, usage, not_checked })
}

impl Gathered {
    pub fn inventory(&self, now: i64) -> Inventory<'_> {
        let knows_users = Kind::WORKLOADS.into_iter().all(|kind| self.store.all(kind).complete);
        Inventory {
            store: &self.store,
            pods: &self.pods,
            usage: &self.usage,
            knows_users,
            keeping: self.keeping.as_ref(),
            now,
        }
    }
}
