//! Which mistakes have exactly one correct fix, and which do not.

use super::{becomes, class_of, fixed, release, stays};
use crate::support::{CLASS, Folder, claim};

const VOLUME: &str = "apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: share}\nspec:\n  \
    accessModes: [ReadWriteOnce]\n  capacity: {storage: 1Gi}\n  nfs: {server: files.example.com, path: /shop}\n";

#[test]
fn a_class_is_fixed() {
    for (before, after) in [
        ("parameters: {iops: 3000, encrypted: True}\n", "parameters: {iops: \"3000\", encrypted: \"true\"}\n"),
        ("parameters: {encrypted: 'True'}\n", "parameters: {encrypted: 'true'}\n"),
        ("parameters: {throughtput: 250}\n", "parameters: {throughput: \"250\"}\n"),
        ("reclaimpolicy: retain\n", "reclaimPolicy: Retain\n"),
        ("allowVolumeExpansion: \"true\"\n", "allowVolumeExpansion: true\n"),
        ("mountOptions: noatime\n", "mountOptions: [noatime]\n"),
        ("parameters:\n  allowVolumeExpansion: \"true\"\n", "allowVolumeExpansion: true\n"),
        ("parameters:\n  mountOptions: noatime,discard\n", "mountOptions: [noatime, discard]\n"),
        ("parameters:\n  reclaimPolicy: Retain\nreclaimPolicy: Retain\n", "reclaimPolicy: Retain\n"),
    ] {
        becomes(CLASS, before, after);
    }
    becomes(
        &class_of("disk.csi.azure.com"),
        "parameters: {skuName: Premuim_LRS}\n",
        "parameters: {skuName: Premium_LRS}\n",
    );
    becomes(
        &class_of("example.com/nfs"),
        "parameters: {mode: 0770, v: 4.10}\n",
        "parameters: {mode: \"0770\", v: \"4.10\"}\n",
    );
    becomes("", &CLASS.replace("kind: StorageClass", "Kind: Storageclass").replace("/v1", "/v1beta1"), CLASS);
}

#[test]
fn a_claim_and_a_volume_are_fixed() {
    let good = claim("data", "ReadWriteOnce");
    for (right, wrong) in [("Once", "One"), ("[ReadWriteOnce]", "ReadWriteOnce"), ("1Gi", "1GiB"), ("Modes", "Mode")] {
        becomes("", &good.replace(right, wrong), &good);
    }
    let cluster = Folder::with(&[("stored.yaml", CLASS)]);
    for (before, after) in [
        ("  storageClass: gp3\n", "  storageClassName: gp3\n"),
        ("storageClassName: gp3\n", "  storageClassName: gp3\n"),
        (
            "  dataSource: {kind: volumesnapshot, name: a}\n",
            "  dataSource: {kind: VolumeSnapshot, apiGroup: snapshot.storage.k8s.io, name: a}\n",
        ),
    ] {
        let (text, _) = fixed(&format!("{good}{before}"), &["--stored", cluster.0.path().to_str().unwrap()]);
        assert_eq!(text, format!("{good}{after}"));
    }
    becomes(VOLUME, "  reclaimPolicy: Retain\n", "  persistentVolumeReclaimPolicy: Retain\n");
}

#[test]
fn the_values_of_a_release_are_fixed() {
    becomes(
        &release("app"),
        "    env:\n    - {name: A, value: true}\n",
        "    env:\n    - {name: A, value: \"true\"}\n",
    );
    becomes(
        &(release("aws-ebs-csi-driver") + "    storageClasses:\n    - name: gp3\n      parameters:\n"),
        "        throughtput: \"250\"\n        reclaimPolicy: Retain # keep\n",
        "        throughput: \"250\"\n      reclaimPolicy: Retain # keep\n",
    );
}

#[test]
fn empty_parameters_go_if_the_stored_class_has_none() {
    let driver = "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}";
    let cluster = Folder::with(&[("stored.yaml", &format!("{CLASS}---\n{driver}\n"))]);
    let (text, checked) =
        fixed(&format!("{CLASS}parameters: {{}}\n"), &["--stored", cluster.0.path().to_str().unwrap()]);
    assert_eq!(text, CLASS);
    checked.is_clean();
}

#[test]
fn a_default_marker_is_fixed_only_where_it_makes_the_one_default() {
    let marked = |name: &str, field: &str, value: &str| {
        let metadata =
            format!("\n  name: {name}\n  {field}:\n    storageclass.kubernetes.io/is-default-class: \"{value}\"");
        class_of("kubernetes.io/no-provisioner").replace(" {name: gp3}", &metadata)
    };
    assert_eq!(fixed(&marked("a", "labels", "true"), &["--whole-cluster"]).0, marked("a", "annotations", "true"));
    stays(&marked("a", "annotations", "True"), "ignored-default-marker");
    for other in ["True", "true"] {
        let two = format!("{}---\n{}", marked("a", "annotations", "True"), marked("b", "annotations", other));
        assert_eq!(fixed(&two, &["--whole-cluster"]).0, two);
    }
}

#[test]
fn a_mistake_with_several_answers_stays() {
    let good = claim("data", "ReadWriteOnce");
    stays(&claim("data", "ReadWriteOnly"), "invalid-field");
    stays(&good.replace("1Gi", "1GB"), "invalid-field");
    stays(&format!("{CLASS}parameters: {{encrypted: on}}\n"), "invalid-field");
    stays(
        &(class_of("csi.vsphere.vmware.com") + "parameters: {csi.storage.k8s.io/fstype: ext5}\n"),
        "unknown-filesystem",
    );
    stays(&(class_of("disk.csi.azure.com") + "parameters: {skuName: Premium_RS}\n"), "invalid-parameter");
    stays(
        &format!("{good}  dataSource: {{apiGroup: example.com, kind: VolumeSnapshot, name: a}}\n"),
        "dropped-data-source",
    );
    stays(&(release("app") + "    podLabels: {version: 1.10}\n"), "value-not-text").notes(&["as it is written or"]);
}

#[test]
fn what_could_lose_data_stays() {
    stays(&format!("{VOLUME}  reclaimPolicy: Delete\n"), "unknown-field");
    stays(&(release("app") + "  releasename: other\n"), "unknown-field");
    let class = "    storageClasses:\n    - {name: gp3, parameters: {reclaimPolicy: Delete}}\n";
    stays(&(release("aws-ebs-csi-driver") + class), "misplaced-field");
    // The driver ignores the key, so the class works as it is.
    stays(&(class_of("driver.longhorn.io") + "parameters: {numberOfReplica: \"1\"}\n"), "unknown-parameter");
}

#[test]
fn no_value_is_overwritten() {
    let conflict = ["the correct field already has another value"];
    stays(&format!("{CLASS}parameters: {{reclaimPolicy: Delete}}\nreclaimPolicy: Retain\n"), "misplaced-field");
    let expansion = "parameters: {allowVolumeExpansion: \"true\"}\nallowVolumeExpansion: false\n";
    stays(&format!("{CLASS}{expansion}"), "misplaced-field").notes(&conflict);
    let competing = "parameters: {reclaimPolicy: Delete, ReclaimPolicy: Retain}\n";
    stays(&format!("{CLASS}{competing}"), "misplaced-field").notes(&conflict);
    stays(&format!("{CLASS}reclaimpolicy: Delete\nreclaimPolicy: Retain\n"), "unknown-field").notes(&conflict);
    let zone = |name: &str| format!("allowedTopologies: [{{matchLabelExpressions: [{{key: z, values: [{name}]}}]}}]\n");
    stays(&format!("{CLASS}parameters:\n  {}{}", zone("a"), zone("b")), "misplaced-field");
}
