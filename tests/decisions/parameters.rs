//! Checks StorageClasses against the driver catalogue.

use storage_gate::engine::Config;
use storage_gate::model::Kind;

use crate::{assert_verdict, class, cluster, findings, object, rows};

/// Each row is a provisioner, its parameters and the result. `~` stands for `csi.storage.k8s.io/`.
fn assert_table(config: &str, minor: u16, table: &str) {
    let config = Config::parse(config).unwrap();
    for (line, cells) in rows(table) {
        let subject = object(Kind::StorageClass, &class(cells[0], &cells[1].replace('~', "csi.storage.k8s.io/")));
        assert_verdict(line, &findings(&subject, &cluster([]), &config, minor), cells[2]);
    }
}

#[test]
fn misplaced_fields() {
    assert_table(
        "",
        34,
        "
ebs.csi.aws.com | ReclaimPolicy: Delete | deny misplaced-field refuses it there
driver.longhorn.io | reclaimPolicy: Retain | deny misplaced-field the class has reclaimPolicy: Delete
driver.longhorn.io | reclaimPolicy: Delete | warn misplaced-field no effect
driver.longhorn.io | volumebindingmode: immediate | warn misplaced-field conflicts with the top-level volumeBindingMode: WaitForFirstConsumer
driver.longhorn.io | mountOptions: 'noatime,discard' | deny misplaced-field mountOptions: [noatime, discard]
example.com/nas | mountOptions: noatime | warn misplaced-field unless the driver takes
example.com/nas | allowVolumeExpansion: 'true', password: hunter2 | deny misplaced-field allowVolumeExpansion: true
example.com/nas | mountOptions: 'user=a,password=b' | warn misplaced-field # the same options, as a list
filestore.csi.storage.gke.io | mount-options: noatime |
",
    );
}

#[test]
fn unknown_keys() {
    assert_table(
        "",
        34,
        "
ebs.csi.aws.com | TYPE: gp3, tagSpecification_1: a=b, fsType: xfs |
ebs.csi.aws.com | iops_per_gb: '3' | deny unknown-parameter Did you mean \"iopsPerGB\"
ebs.csi.aws.com | tagspecification_1: a=b | deny unknown-parameter tagSpecification
ebs.csi.aws.com | skuName: x | warn unknown-parameter belongs to
ebs.csi.aws.com | zone: a | deny unknown-parameter allowedTopologies
ebs.csi.aws.com | outpostArn: a | deny unknown-parameter outpostArn
ebs.csi.aws.com | quantumTier: a | warn unknown-parameter does not know
pd.csi.storage.gke.io | fsType: ext4 | deny unknown-parameter csi.storage.k8s.io/fstype
pd.csi.storage.gke.io | type: dynamic, encrypted: 'true' | warn unknown-parameter encrypted
driver.longhorn.io | numberofreplicas: '2' | warn unknown-parameter numberOfReplicas
driver.longhorn.io | quantumTier: a, fsType: ext4 |
cinder.csi.openstack.org | fsType: ext4 |
ebs.csi.eks.amazonaws.com | encrytped: 'true' | warn unknown-parameter encrypted
example.com/nas | anything: goes |
",
    );
}

#[test]
fn values() {
    assert_table(
        "",
        34,
        r#"
ebs.csi.aws.com | type: gp4 | warn invalid-parameter gp4
ebs.csi.aws.com | tagSpecification_1: a=b, tagSpecification_2: CSIVolumeName=c | warn driver-requirement reserved
example.com/nas | ~fstype: etx4 | warn unknown-filesystem ext4
example.com/nas | ~fstype: ourfs |
ebs.csi.aws.com | iops: 3k | deny invalid-parameter whole number
ebs.csi.aws.com | encrypted: 'yes' | deny misread-parameter as false
ebs.csi.aws.com | encrypted: 'True', kmsKeyId: key |
ebs.csi.eks.amazonaws.com | encrypted: 'True' | warn invalid-parameter true
disk.csi.azure.com | skuName: premium_lrs | deny invalid-parameter Premium_LRS
disk.csi.azure.com | skuName: PremiumV3_LRS | warn invalid-parameter PremiumV3_LRS
disk.csi.azure.com | tags: 'team=a b, cost=1=2' |
disk.csi.azure.com | tags: 'a%b=c' | deny invalid-parameter key=value
disk.csi.azure.com | tags: 'a=b,c;d=e', tagValueDelimiter: ';' |
file.csi.azure.com | folderName: 'a/${pvc.metadata.name}' |
file.csi.azure.com | folderName: 'a/../b' | warn invalid-parameter from v1.35.2 on
file.csi.azure.com | mountPermissions: '0999' | deny invalid-parameter octal
pd.csi.storage.gke.io | labels: 'team=a-1, cost_x=' |
pd.csi.storage.gke.io | labels: 'Team=a' | deny invalid-parameter lower-case
driver.longhorn.io | numberOfReplicas: '21' | deny invalid-parameter from 0 to 20
driver.longhorn.io | replicaSoftAntiAffinity: 'true' | deny invalid-parameter enabled
driver.longhorn.io | recurringJobSelector: '[{"name": "a"}' | deny invalid-parameter JSON array
local.csi.openebs.io | thinprovision: 'true' | deny invalid-parameter yes, no
zfs.csi.openebs.io | poolname: a, compression: zstd-19 |
nfs.csi.k8s.io | server: a, share: /, subDir: 'a..b/.c/..d/${pv.metadata.name}' |
nfs.csi.k8s.io | server: a, share: /a/../b | warn driver-requirement from v4.13.1 on
smb.csi.k8s.io | source: //host/share/, ~secret-name: a, ~secret-namespace: b |
efs.csi.aws.com | provisioningMode: efs-ap, fileSystemId: a, directoryPerms: '700', subPathPattern: '${.PVC.namespace}/${.PV.name}' |
efs.csi.aws.com | provisioningMode: efs-ap, fileSystemId: a, directoryPerms: '700', subPathPattern: '${pvc.name}' | deny invalid-parameter tokens
efs.csi.aws.com | provisioningMode: efs-ap, fileSystemId: a, directoryPerms: '700', subPathPattern: a, ensureUniqueDirectory: 'no' | deny misread-parameter as true
"#,
    );
}

#[test]
fn missing_keys_and_combinations() {
    assert_table("", 34, "
nfs.csi.k8s.io | share: / | deny driver-requirement server
nfs.csi.k8s.io | | warn driver-requirement without parameters
efs.csi.aws.com | provisioningMode: efs-ap, directoryPerms: '700' | deny driver-requirement no file system
efs.csi.aws.com | provisioningMode: efs-ap, fileSystemId: a, directoryPerms: '700', gidRangeStart: '9', gidRangeEnd: '5' | deny driver-requirement above
efs.csi.aws.com | provisioningMode: efs-ap, fileSystemId: a, directoryPerms: '700', gidRangeEnd: '5' | deny driver-requirement needs gidRangeStart
ebs.csi.aws.com | ~fstype: xfs, bytesPerInode: '8192' | deny driver-requirement xfs
disk.csi.azure.com | storageaccounttype: Premium_LRS, DiskIOPSReadWrite: '1' | deny driver-requirement UltraSSD_LRS
file.csi.azure.com | protocol: nfs, skuName: Standard_LRS | warn driver-requirement Premium
file.csi.azure.com | allowSharedKeyAccess: 'false' | deny driver-requirement storeAccountKey
file.csi.azure.com | allowSharedKeyAccess: 'false', storeAccountKey: 'False' |
filestore.csi.storage.gke.io | multishare: 'false' | deny driver-requirement multishare
filestore.csi.storage.gke.io | multishare: 'true' |
filestore.csi.storage.gke.io | multishare: 'true', instance-storageclass-label: a, tier: zonal | warn driver-requirement enterprise
rook-ceph.rbd.csi.ceph.com | clusterID: a, pool: b | deny driver-requirement provisioner-secret-name
rook-ceph.rbd.csi.ceph.com | clusterID: a, pool: b, ~secret-name: a, ~secret-namespace: b, imageFeatures: 'layering,fast-diff' | deny driver-requirement object-map
rook-ceph.rbd.csi.ceph.com | clusterID: a, pool: b, ~secret-name: a, ~secret-namespace: b, imageFeatures: 'layering, deep-flatten' | deny invalid-parameter no spaces
zfs.csi.openebs.io | dedup: 'off' | deny driver-requirement poolname
");
}

#[test]
fn reserved_keys() {
    assert_table(
        "",
        34,
        r#"
csi.example.com | ~fsType: xfs | deny reserved-parameter csi.storage.k8s.io/fstype
csi.example.com | csi.storage.k8.io/fstype: xfs | warn reserved-parameter csi.storage.k8s.io/fstype
ebs.csi.aws.com | csi.storage.k8.io/fstype: xfs | deny reserved-parameter csi.storage.k8s.io/fstype
csi.example.com | ~fstype: xfs, fsType: xfs | deny reserved-parameter both set
csi.example.com | ~node-stage-secret-name: a | deny reserved-parameter node-stage-secret-namespace
csi.example.com | ~node-stage-secret-name: a, ~node-stage-secret-namspace: b | deny reserved-parameter Did you mean
csi.example.com | ~secret-name: '${pvc.annotations[''a/b'']}-${pv.name}', ~secret-namespace: '${pvc.namespace}' |
csi.example.com | ~secret-name: a, ~secret-namespace: '${pvc.name}' | deny reserved-parameter not allowed
csi.example.com | ~secret-name: '$pvc.name', ~secret-namespace: b | deny reserved-parameter token
csi.example.com | ~secret-name: My_Secret, ~secret-namespace: b | deny reserved-parameter not a valid name. A Secret's name has only lower-case letters, digits, dashes and dots.
csi.example.com | ~secret-name: a.b, ~secret-namespace: c.d | deny reserved-parameter A namespace's name has only lower-case letters, digits and dashes.
csi.example.com | csiNodeStageSecretName: a, ~node-stage-secret-namespace: b |
csi.example.com | ~node-repair-secret-name: a | warn reserved-parameter does not know
ebs.csi.aws.com | csiProvisionerSecretName: a, ~provisioner-secret-namespace: b | deny unknown-parameter provisioner-secret-name
rancher.io/local-path | ~fsType: xfs |
"#,
    );
}

#[test]
fn provisioners_by_version() {
    assert_table(
        "",
        34,
        "
kubernetes.io/aws-ebs | type: gp3, throughput: '250', zone: a, fsType: ext4, ~fstype: ext4 |
kubernetes.io/gce-pd | type: pd-balanced, fstype: ext4 |
kubernetes.io/azure-disk | storageaccount: a | deny unknown-parameter storageaccount
kubernetes.io/vsphere-volume | diskformat: zeroedthick | deny driver-requirement thin
kubernetes.io/vsphere-volume | diskformat: thin, colour: red |
kubernetes.io/cinder | Type: fast | warn unknown-parameter type
kubernetes.io/rbd | monitors: a | deny removed-provisioner 1.31
kubernetes.io/awsebs | | deny unknown-provisioner kubernetes.io/aws-ebs
kubernets.io/gce-pd | | deny unknown-provisioner kubernetes.io/gce-pd
kubernetes.io/no-provisoner | | warn unknown-provisioner no-provisioner
kubernetes.io/nfs | | warn unknown-provisioner external
kubernetes.io/no-provisioner | |
kubernetes.io/cephfs | | deny removed-provisioner 1.31
ceph.com/rbd | |
ebs.csi.aws.con | | warn unknown-provisioner ebs.csi.aws.com
s3.csi.aws.com | |
",
    );
    assert_table("", 25, "kubernetes.io/vsphere-volume | diskformat: zeroedthick | warn driver-requirement thin");
    assert_table(
        "",
        24,
        "
kubernetes.io/vsphere-volume | diskformat: zeroedthick |
kubernetes.io/vsphere-volume | colour: red | warn unknown-parameter CSI migration
kubernetes.io/aws-ebs | encrypted: 'True' | warn misread-parameter CSI migration
kubernetes.io/aws-ebs | reclaimPolicy: Retain | deny misplaced-field refuses it there
kubernetes.io/glusterfs | resturl: a |
",
    );
}

#[test]
fn users_add_and_replace_drivers() {
    let config = "
drivers:
- name: nas.example.com
  unknownKeys: refused
  parameters: {pool: {required: true}, tier: {oneOf: [hot, cold]}}
- name: ebs.csi.aws.com
";
    assert_table(
        config,
        34,
        "
nas.example.com | pool: a, tier: warm | deny invalid-parameter hot, cold
nas.example.com | pool: a, teir: hot | deny unknown-parameter tier
ebs.csi.aws.com | skuName: x |
",
    );
}
