//! Checks PVCs against what the driver of their StorageClass can provision.

use serde_json::json;
use storage_gate::engine::Config;
use storage_gate::model::Kind;
use storage_gate::view::Store;

use crate::{assert_verdict, claim, class, cluster, findings, merged, object, rows, yaml};

#[test]
fn modes_sizes_and_sources() {
    let config = Config::parse("").unwrap();
    let table = "
ebs.csi.aws.com | | accessModes: [ReadWriteOncePod] |
ebs.csi.aws.com | | accessModes: [ReadWriteOnce, ReadOnlyMany] | deny driver-refuses-claim ReadOnlyMany
ebs.csi.aws.com | type: io2 | accessModes: [ReadWriteMany], volumeMode: Block |
ebs.csi.aws.com | type: gp3 | accessModes: [ReadWriteMany], volumeMode: Block | deny driver-refuses-claim io2
ebs.csi.aws.com | type: gp3 | accessModes: [ReadWriteMany], volumeMode: Block, volumeAttributesClassName: io2 |
ebs.csi.aws.com | | accessModes: [ReadWriteMany], dataSourceRef: {apiGroup: a.example.com, kind: Image, name: a} |
kubernetes.io/aws-ebs | | accessModes: [ReadWriteMany] | deny driver-refuses-claim ebs.csi.aws.com
ebs.csi.eks.amazonaws.com | | accessModes: [ReadWriteMany] | warn driver-refuses-claim ReadWriteMany
nfs.csi.k8s.io | server: a | volumeMode: Block | deny driver-refuses-claim Block
disk.csi.azure.com | maxShares: '2' | accessModes: [ReadWriteMany] | deny driver-refuses-claim Filesystem
disk.csi.azure.com | maxShares: '2' | accessModes: [ReadWriteMany], volumeMode: Block |
pd.csi.storage.gke.io | | accessModes: [ReadOnlyMany] | deny driver-refuses-claim dataSource
pd.csi.storage.gke.io | type: hyperdisk-ml | accessModes: [ReadOnlyMany] |
rbd.csi.ceph.com | pool: a | accessModes: [ReadWriteMany] | deny driver-refuses-claim Block
rbd.csi.ceph.com | pool: a | accessModes: [ReadWriteOnce, ReadWriteMany] |
cinder.csi.openstack.org | | accessModes: [ReadWriteMany] |
dobs.csi.digitalocean.com | | resources: {requests: {storage: 17Ti}} | deny driver-refuses-claim 16Ti
driver.longhorn.io | fsType: xfs | resources: {requests: {storage: 100Mi}} | warn driver-refuses-claim 300Mi
driver.longhorn.io | fsType: xfs | resources: {requests: {storage: 299Mi}} |
efs.csi.aws.com | fileSystemId: a | dataSource: {kind: PersistentVolumeClaim, name: a} | deny driver-refuses-claim clone
ebs.csi.aws.com | | resources: {requests: {storage: 1181116006400m}} |
ebs.csi.aws.com | | resources: {requests: {storage: '10'}} | warn size-without-unit unit
ebs.csi.aws.com | | dataSource: {apiGroup: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, name: a} | deny dropped-data-source no version
";
    for (line, cells) in rows(table) {
        let store = cluster([object(Kind::StorageClass, &class(cells[0], cells[1]))]);
        let subject = object(Kind::PersistentVolumeClaim, &claim(cells[2]));
        assert_verdict(line, &findings(&subject, &store, &config, 34), cells[3]);
    }
}

#[test]
fn a_static_volume_that_could_serve_it_prevents_a_denial() {
    let config = Config::parse("").unwrap();
    let disks = object(Kind::StorageClass, &class("ebs.csi.aws.com", ""));
    let subject = object(Kind::PersistentVolumeClaim, &claim("accessModes: [ReadWriteMany]"));
    let with_volume = |size| {
        let spec =
            json!({"storageClassName": "disks", "accessModes": ["ReadWriteMany"], "capacity": {"storage": size}});
        cluster([disks.clone(), object(Kind::PersistentVolume, &json!({"metadata": {"name": "share"}, "spec": spec}))])
    };
    for (case, store, expected) in [
        ("it fits", with_volume("200Gi"), ""),
        ("it is too small", with_volume("200G"), "deny driver-refuses-claim ReadWriteMany"),
        ("volumes are unknown", Store::from_iter([disks.clone()]), "warn driver-refuses-claim static PV"),
    ] {
        assert_verdict(case, &findings(&subject, &store, &config, 34), expected);
    }
}

#[test]
fn a_clone_must_suit_its_source() {
    let config = Config::parse("").unwrap();
    let other = crate::merged(class("nfs.csi.k8s.io", "server: a"), "metadata: {name: files}");
    let original = crate::merged(claim(""), "metadata: {name: original}");
    let classes = [class("ebs.csi.aws.com", ""), other].map(|class| object(Kind::StorageClass, &class));
    let store = cluster(classes.into_iter().chain([object(Kind::PersistentVolumeClaim, &original)]));
    let table = "
resources: {requests: {storage: 300Gi}} |
resources: {requests: {storage: 100Gi}} | deny impossible-restore 200Gi
volumeMode: Block | deny impossible-restore Filesystem
storageClassName: files | warn impossible-restore ebs.csi.aws.com
";
    for (line, cells) in rows(table) {
        let clone = claim(&format!("dataSource: {{kind: PersistentVolumeClaim, name: original}}, {}", cells[0]));
        assert_verdict(line, &findings(&object(Kind::PersistentVolumeClaim, &clone), &store, &config, 34), cells[1]);
    }
}

#[test]
fn a_claim_is_warned_only_if_it_starts_empty_beside_its_own_old_data() {
    // The change to the PVC, the change to each Released PV, and the expected result.
    let table = "
{} | {} | warn claim-starts-empty restore pv/old-0
{} | {} & {} | warn claim-starts-empty 2 Released PVs still have
{} | {} & {} | warn claim-starts-empty restore pvc/data -n shop
{} | spec: {claimRef: {namespace: bank}} |
{} | spec: {claimRef: {name: other}} |
{} | spec: {persistentVolumeReclaimPolicy: Delete} |
{} | metadata: {deletionTimestamp: '2027-01-01T00:00:00Z'} |
{} | {} & spec: {claimRef: {uid: null}} |
{} | {} & spec: {claimRef: null} |
{} | {} & spec: {claimRef: {uid: null}, capacity: {storage: 1Gi}} | warn volume-cannot-bind a new, empty volume
spec: {dataSourceRef: {apiGroup: volsync.backube, kind: ReplicationDestination, name: data}} | {} |
spec: {dataSource: {kind: PersistentVolumeClaim, name: other}} | {} |
metadata: {ownerReferences: [{kind: Pod, name: data, controller: true}]} | {} | warn claim-starts-empty old-0
metadata: {name: job-tmp, ownerReferences: [{kind: Pod, name: job, controller: true}]} | spec: {claimRef: {name: job-tmp}} |
";
    let config = Config::parse("").unwrap();
    for (line, cells) in rows(table) {
        let volumes = cells[1].split(" & ").enumerate().map(|(number, change)| {
            let volume = yaml(&format!(
                "{{metadata: {{name: old-{number}}}, status: {{phase: Released}}, spec: {{storageClassName: disks, \
                accessModes: [ReadWriteOnce], capacity: {{storage: 200Gi}}, claimRef: {{namespace: shop, name: data, uid: gone}}}}}}"
            ));
            object(Kind::PersistentVolume, &merged(volume, change))
        });
        let store = cluster(volumes.chain([object(Kind::StorageClass, &class("ebs.csi.aws.com", ""))]));
        let subject = object(Kind::PersistentVolumeClaim, &merged(claim(""), cells[0]));
        assert_verdict(line, &findings(&subject, &store, &config, 34), cells[2]);
    }
}
