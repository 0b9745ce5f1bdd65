//! Snapshots, restores and clones. Each row changes a cluster in which they all work.

use serde_json::Value;
use storage_gate::engine::Config;
use storage_gate::model::{Kind, Version};
use storage_gate::rules::{self, Context, Stage};
use storage_gate::view::Store;

use crate::{assert_verdict, merged, object, rows, yaml};

/// An object with `extra` exists only in the rows that name it.
const OBJECTS: &str = "
driver: {kind: CSIDriver, metadata: {name: a.example.com}}
class: {kind: StorageClass, metadata: {name: disks}, provisioner: a.example.com}
volume: {kind: PersistentVolume, metadata: {name: disk}, spec: {csi: {driver: a.example.com}, claimRef: {name: data, uid: a}}}
source:
  kind: PersistentVolumeClaim
  metadata: {namespace: shop, name: data}
  spec: {storageClassName: disks, volumeName: disk, resources: {requests: {storage: 2Gi}}}
  status: {phase: Bound, capacity: {storage: 2Gi}}
snapclass: &snapclass
  kind: VolumeSnapshotClass
  metadata: {name: snaps, annotations: {snapshot.storage.kubernetes.io/is-default-class: 'true'}}
  driver: a.example.com
snapshot: {kind: VolumeSnapshot, metadata: {namespace: shop, name: nightly}, spec: {source: {persistentVolumeClaimName: data}}}
import: {kind: VolumeSnapshot, metadata: {namespace: shop, name: old}, spec: {source: {volumeSnapshotContentName: old}}}
content: {kind: VolumeSnapshotContent, metadata: {name: old}, spec: {volumeSnapshotRef: {namespace: shop, name: old}}}
restore:
  kind: PersistentVolumeClaim
  metadata: {namespace: shop, name: restored}
  spec:
    storageClassName: disks
    resources: {requests: {storage: 2Gi}}
    dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
clone:
  kind: PersistentVolumeClaim
  metadata: {namespace: shop, name: copy}
  spec: {storageClassName: disks, resources: {requests: {storage: 2Gi}}, dataSource: {kind: PersistentVolumeClaim, name: data}}
secret: {kind: Secret, metadata: {namespace: shop, name: login}}
snapclass2: {extra: true, <<: *snapclass}
csinode: {extra: true, kind: CSINode, metadata: {name: worker}}
set: {extra: true, kind: StatefulSet, metadata: {namespace: shop, name: db}, spec: {volumeClaimTemplates: [{metadata: {name: data}}]}}
user:
  extra: true
  kind: Deployment
  metadata: {namespace: shop, name: app}
  spec: {template: {spec: {volumes: [{name: a, persistentVolumeClaim: {claimName: data}}]}}}
";

const PENDING: &str = "source {spec: {volumeName: null}, status: null}";
const LATE: &str = "class {volumeBindingMode: WaitForFirstConsumer}";

/// A row has the object to check, the changes as `NAME PATCH; ...`, and the result. The patch `null` removes an object.
fn assert_rows(stage: Stage, table: &str) {
    let config = Config::parse("").unwrap();
    for (line, cells) in rows(table) {
        let mut objects = yaml(OBJECTS);
        for (name, patch) in cells[1].split("; ").filter_map(|change| change.split_once(' ')) {
            objects = merged(objects, &format!("{name}: {{extra: false}}"));
            objects = merged(objects, &format!("{name}: {patch}"));
        }
        let decode =
            |value: &Value| object(*Kind::ALL.iter().find(|kind| value["kind"] == kind.name()).unwrap(), value);
        let existing = objects.as_object().unwrap().values().filter(|value| value["extra"] != true);
        let mut store: Store = existing.map(decode).collect();
        Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
        let cx = Context::new(&store, &config.catalogue, Version::CURRENT, stage);
        assert_verdict(line, &rules::evaluate(&decode(&objects[cells[0]]), &cx), cells[2]);
    }
}

#[test]
fn a_snapshot_needs_its_source_class_and_content() {
    let secret = "csi.storage.k8s.io/snapshotter-secret";
    let table = format!("
snapshot | |
snapshot | source null | warn snapshot-source-unavailable does not exist
snapshot | source null; snapshot {{status: {{readyToUse: true}}}} |
snapshot | source null; snapshot {{metadata: {{ownerReferences: [{{kind: VolumeGroupSnapshot}}]}}}} |
snapshot | set {{}}; snapshot {{spec: {{source: {{persistentVolumeClaimName: data-db-0}}}}}} |
snapshot | set {{}}; snapshot {{spec: {{source: {{persistentVolumeClaimName: data-db-1}}}}}} | warn snapshot-source-unavailable does not exist
snapshot | source {{status: {{phase: Lost}}}} | warn snapshot-source-unavailable lost its PV
snapshot | volume {{spec: {{csi: null, nfs: {{}}}}}} | warn snapshot-source-unavailable not on a CSI volume
snapshot | {PENDING} |
snapshot | {PENDING}; class {{provisioner: rancher.io/local-path}} | warn snapshot-source-unavailable not on a CSI volume
snapshot | {PENDING}; class {{provisioner: everest-csi-provisioner}} |
snapshot | {PENDING}; {LATE} | warn snapshot-source-unavailable no workload uses it
snapshot | {PENDING}; {LATE}; user {{}} |
snapshot | snapshot {{spec: {{volumeSnapshotClassName: disks}}}} | warn snapshot-class-not-found \"snaps\"
snapshot | snapshot {{spec: {{volumeSnapshotClassName: snaps}}}}; snapclass {{driver: b}} | warn snapshot-class-of-other-driver a.example.com
snapshot | snapclass {{driver: b}} | warn no-default-snapshot-class Create a VolumeSnapshotClass
snapshot | snapclass {{metadata: {{annotations: null}}}} | warn no-default-snapshot-class kubectl annotate volumesnapshotclass snaps
snapshot | snapclass2 {{metadata: {{name: more}}}} | warn no-default-snapshot-class \"more\", \"snaps\"
snapshot | snapclass2 {{metadata: {{name: more}}, driver: b}} |
snapshot | snapclass {{parameters: {{{secret}-name: login, {secret}-namespace: '${{volumesnapshot.namespace}}'}}}} |
snapshot | snapclass {{parameters: {{{secret}-name: login, {secret}-namespace: storage}}}} | warn missing-secret storage/login
import | snapclass null |
import | content null | warn snapshot-content-unavailable does not exist
import | content {{spec: {{volumeSnapshotRef: {{name: older}}}}}} | warn snapshot-content-unavailable shop/older
import | content {{spec: {{volumeSnapshotRef: {{uid: a}}}}}} | warn snapshot-content-unavailable earlier snapshot
import | content {{spec: {{volumeSnapshotRef: {{uid: a}}}}}}; import {{metadata: {{uid: a}}}} |
import | content {{spec: {{source: {{volumeHandle: a}}}}}} | warn snapshot-content-unavailable snapshotHandle
");
    assert_rows(Stage::File, &table);
}

#[test]
fn a_copy_needs_a_source_that_suits_it() {
    let beta =
        "metadata: {annotations: {volume.beta.kubernetes.io/storage-class: disks}}, spec: {storageClassName: null}";
    let table = format!("
restore | |
restore | snapshot null | warn data-source-unavailable does not exist
restore | snapshot {{status: {{error: {{message: full}}}}}} | warn data-source-unavailable status.error
restore | source {{status: {{capacity: {{storage: 3Gi}}}}}} | warn impossible-restore 3Gi
restore | source {{status: {{capacity: {{storage: 3Gi}}}}}}; snapshot {{status: {{readyToUse: true, restoreSize: 2Gi}}}} |
restore | source {{spec: {{volumeMode: Block}}}} | warn impossible-restore Block
restore | volume {{spec: {{csi: {{driver: b}}}}}} | warn impossible-restore belongs to \"b\"
restore | restore {{spec: {{dataSourceRef: {{kind: volumesnapshot}}}}}} | deny misspelt-data-source kind: VolumeSnapshot
restore | restore {{spec: {{dataSourceRef: {{apiGroup: storage.k8s.io}}}}}} | deny misspelt-data-source With the apiGroup
restore | restore {{spec: {{dataSourceRef: {{kind: VolumeSnapshotContent}}}}}} | warn misspelt-data-source populator
restore | restore {{spec: {{dataSourceRef: {{apiGroup: backup.example.com}}}}}} |
clone | |
clone | source {{metadata: {{namespace: other}}}} | warn data-source-unavailable namespace \"other\"
clone | source {{metadata: {{deletionTimestamp: '2026-01-01T00:00:00Z'}}}} | warn data-source-unavailable being deleted
clone | {PENDING}; {LATE} | warn data-source-unavailable no workload uses it
clone | volume {{spec: {{csi: null, nfs: {{}}}}}} | deny impossible-restore Only a CSI volume
clone | volume {{spec: {{csi: null, local: {{}}}}}}; class {{provisioner: example.com/local}} |
clone | clone {{{beta}}} | warn impossible-restore storageClassName: disks on this PVC
clone | source {{{beta}}} | warn impossible-restore storageClassName: disks on the PVC \"data\"
");
    assert_rows(Stage::File, &table);
}

#[test]
fn a_claim_needs_its_secrets_its_attributes_class_and_a_running_driver() {
    let class = |name: &str| {
        let key = "csi.storage.k8s.io/node-stage-secret";
        format!("class {{parameters: {{{key}-name: \"${{{name}}}\", {key}-namespace: '${{pvc.namespace}}'}}}}")
    };
    let (annotated, named) = (class("pvc.annotations['key']"), class("pvc.name"));
    let table = format!("
clone | {annotated} | warn unresolved-secret-template which the PVC does not have
clone | {annotated}; clone {{metadata: {{annotations: {{key: My Key}}}}}} | warn unresolved-secret-template does not give a valid name
clone | {annotated}; clone {{metadata: {{annotations: {{key: login}}}}}} |
clone | {named} | warn missing-secret shop/copy
source | source {{spec: {{volumeAttributesClassName: gold}}}} | warn attributes-class-not-found keeps its current attributes
clone | csinode {{}} | warn driver-not-registered a.example.com
clone | csinode {{}}; {LATE} |
clone | csinode {{metadata: {{uid: a}}}} |
clone | csinode {{spec: {{drivers: [{{name: a.example.com}}]}}}} |
");
    assert_rows(Stage::File, &table);
}

#[test]
fn admission_is_silent_on_what_may_come_next() {
    let table = format!(
        "
restore | snapshot null |
restore | snapshot {{metadata: {{name: nigthly}}}} | warn data-source-unavailable Did you mean
restore | snapshot {{status: {{error: {{message: conflict}}}}}} |
clone | source null |
clone | {PENDING}; {LATE} |
import | content null |
"
    );
    assert_rows(Stage::Admission, &table);
}
