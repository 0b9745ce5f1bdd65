//! `doctor pod/NAME` reads only what the answer can depend on. It starts with the Pods and PVCs of one namespace, and
//! widens that here.

use futures::{StreamExt, stream};

use crate::cluster::snapshot::Scope;
use crate::cluster::{Listing, Reader};
use crate::doctor::facts::{Facts, Pod};
use crate::prelude::*;

const READS_AT_ONCE: usize = 16;
/// For more PVs than this, one list is quicker than a request for each.
const MAX_READS: usize = 100;

/// Reads the PVs that matter. Returns false if the pods of other namespaces matter too, or the pod was not found.
pub async fn read_volumes(reader: &Reader, facts: &mut Facts, id: &ObjectRef) -> anyhow::Result<bool> {
    let Some(owner) = facts.pods.iter().find(|pod| pod.id == *id).map(|pod| &pod.owner) else { return Ok(false) };
    let replicas = || facts.pods.iter().filter(|pod| pod.owner == *owner);
    let volume_of = |claim: ObjectRef| {
        let claim = facts.cluster.store.get(&claim)?;
        claim.as_a::<Claim>().filter(|claim| claim.is_bound()).map(|claim| claim.spec.volume_name.clone())
    };
    let names: BTreeSet<_> = replicas().flat_map(Pod::claims).map(volume_of).collect();
    let is_settled = !replicas().any(Pod::is_waiting) && !names.contains(&None);
    let names = Vec::from_iter(names.into_iter().flatten());
    if is_settled && names.len() <= MAX_READS && read_provisioned(reader, facts, &names).await {
        return Ok(true);
    }
    // Any PV may be the one that a PVC waits for, and any PVC may be the one that took it.
    let namespaces = BTreeSet::from([id.namespace.as_str()]);
    let kinds =
        [Kind::PersistentVolume, Kind::PersistentVolumeClaim].map(|kind| (kind, Scope::everywhere(&namespaces)));
    facts.cluster.load(reader, kinds, |object, json| facts.unsettled.add(object, json)).await?;
    Ok(!shares_a_disk(&facts.cluster.store, &names))
}

/// Returns whether each PV was found, and was created by a provisioner. A hand-written PV may share its disk.
async fn read_provisioned(reader: &Reader, facts: &mut Facts, names: &[String]) -> bool {
    let read = async |name: &String| {
        let (listing, mut found) = (Listing::all(Kind::PersistentVolume).named(name), None);
        reader.list_json(&listing, |json| found = Some(json.to_owned())).await.ok().and(found)
    };
    let found: Vec<_> = stream::iter(names).map(read).buffered(READS_AT_ONCE).collect().await;
    found.into_iter().all(|json| {
        let Some((object, json)) =
            json.and_then(|json| Some((facts.cluster.add(Kind::PersistentVolume, &json)?, json)))
        else {
            return false;
        };
        facts.cluster.store.set_answered(&Query::key(object.kind, "", &object.meta().name));
        facts.unsettled.add(&object, &json) && object.as_a().is_some_and(|volume: &Volume| !volume.is_hand_written())
    })
}

/// Whether another PV has the disk of one of the named PVs.
fn shares_a_disk(store: &Store, names: &[String]) -> bool {
    fn disk(volume: &Volume) -> Option<(&str, &str)> {
        volume.spec.csi.as_ref().map(|csi| (&*csi.driver, &*csi.volume_handle))
    }
    let all = store.all(Kind::PersistentVolume);
    let (own, others): (Vec<_>, Vec<_>) =
        all.iter::<Volume>().partition(|volume| names.binary_search(&volume.metadata.name).is_ok());
    let disks: HashSet<_> = own.into_iter().filter_map(disk).collect();
    others.into_iter().filter_map(disk).any(|other| disks.contains(&other))
}
