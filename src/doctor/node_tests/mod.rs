//! Runs `doctor` on recordings of a real kubelet, both unchanged and with changes.

mod crashes;
mod focus;
mod mounts;
mod outages;
mod usage;

use super::diagnose;
use super::facts::{Facts, Log, error_in};
use super::problem::Diagnosis;
use super::recordings::{facts_about, objects, text_of, time};
use super::variations::Cluster;
use crate::prelude::*;

const CLAIM: &str = "PersistentVolumeClaim";
const NONE: [&str; 0] = [];

fn recorded(name: &str) -> Cluster {
    Cluster(objects(&format!("node/{name}")))
}

fn from_kubelet(file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/recordings/kubelet/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// One run of `doctor`.
struct Run {
    facts: Facts,
    now: i64,
}

impl Run {
    /// Two minutes after the last object was created, as a user who cannot read logs.
    fn of(cluster: &Cluster) -> Self {
        Self::about(None, cluster)
    }

    fn about(focus: Option<ObjectRef>, cluster: &Cluster) -> Self {
        Self { facts: facts_about(focus, &cluster.0), now: time(&cluster.0, 120) }.with_logs(|_, _| Log::Unreadable)
    }

    fn at(self, time: &str) -> Self {
        Self { now: crate::model::unix_seconds(time).unwrap(), ..self }
    }

    fn with_logs(mut self, log: impl Fn(&str, &Workload) -> Log) -> Self {
        for detail in self.facts.pods.iter_mut().filter_map(|pod| pod.detail.as_mut()) {
            for crash in detail.crashes.iter_mut().filter(|crash| !matches!(crash.log, Log::Read(_))) {
                crash.log = log(&crash.container, &detail.spec);
            }
        }
        self
    }

    fn with_log(self, log: &str) -> Self {
        self.with_logs(|container, pod| Log::Read(error_in(log, container, pod)))
    }

    fn diagnosis(&self) -> Diagnosis {
        diagnose(&self.facts, &Config::parse("").unwrap(), self.now)
    }

    /// `problems` has `RULE KIND` for each error, and the same in brackets for each warning. Returns the text.
    #[track_caller]
    fn gives(&self, problems: &[&str], words: &[&str]) -> String {
        let diagnosis = self.diagnosis();
        let text = text_of(&diagnosis);
        assert_eq!(super::variations::labels(&diagnosis), problems, "{text}");
        words.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in:\n{text}"));
        text
    }
}

impl Cluster {
    /// The name of its first pod.
    fn pod(&self) -> String {
        self.0.iter().find(|object| object["kind"] == "Pod").unwrap()["metadata"]["name"].as_str().unwrap().into()
    }

    fn set_pod(self, patch: Value) -> Self {
        let name = self.pod();
        self.set("Pod", &name, patch)
    }

    /// Replaces the text everywhere in the cluster's objects.
    fn replacing(self, old: &str, new: &str) -> Self {
        Self(serde_json::from_str(&json!(self.0).to_string().replace(old, new)).unwrap())
    }
}

#[rustfmt::skip]
const RECORDINGS: [(&str, &str, &str); 45] = [
    ("block-as-filesystem", "volume-mode-mismatch Deployment", "volumeMode: Block"),
    ("claim-twice-csi", "volume-listed-twice Deployment", "both name the PVC"),
    ("claim-twice-local", "volume-listed-twice Deployment", "both name the PVC"),
    ("configmap-key-missing", "mounted-object-not-found Deployment", "app.cnf"),
    ("configmap-missing", "mounted-object-not-found Deployment", "/conf\" does not exist"),
    ("csi-driver-absent", "volume-driver-not-installed PersistentVolume", "is not installed"),
    ("csi-inline-unsupported", "inline-volume-unsupported Deployment", "does not have Ephemeral"),
    ("csi-node-plugin-absent", "volume-not-mounted Node", "\"nonode.csi.example.com\" is not registered"),
    ("csi-stage-error", "volume-not-mounted PersistentVolume", "does not find the volume's disk"),
    ("csi-stage-hangs", "volume-not-mounted Node", "does not answer in time"),
    ("csi-stage-secret-missing", "missing-secret PersistentVolume", "login"),
    ("csi-wrong-fstype", "volume-not-mounted PersistentVolume", "its fsType \"xfs\""),
    ("emptydir-over-limit", "evicted-for-disk Deployment", "sizeLimit of 1Mi"),
    ("filesystem-as-block", "volume-mode-mismatch Deployment", "under volumeDevices"),
    ("grow-node-fails", "resize-not-finished PersistentVolumeClaim", "tries again automatically"),
    ("grow-node-refused", "resize-not-finished PersistentVolumeClaim", "does not retry after this error"),
    ("hostpath-inline-missing", "volume-not-mounted Deployment", "host path \"/srv/local/nowhere\""),
    ("hostpath-pv-wrong-type", "volume-not-mounted PersistentVolume", "host path \"/srv/local/file\""),
    ("local-bad-mount-option", "volume-not-mounted PersistentVolume", "a typo for \"noatime\""),
    ("local-block-is-folder", "volume-not-mounted PersistentVolume", "\"/srv/local/dir\" is not a block device"),
    ("local-path-missing", "volume-not-mounted PersistentVolume", "\"/srv/local/nowhere\" does not exist on the node"),
    ("lost-and-found", "crash-on-new-volume Deployment", "lost+found"),
    ("mount-inside-readonly", "volume-not-mounted Deployment", "\"/data/tmp\" lies inside a read-only volume"),
    ("nfs-bad-mount-option", "volume-not-mounted PersistentVolume", "a typo for \"nfsvers\""),
    ("nfs-helper-missing", "volume-not-mounted Node", "nfs-common"),
    ("nfs-inline-not-exported", "volume-not-mounted Deployment", "\"10.77.0.2\" does not export the path \"/srv/local/ok\""),
    ("nfs-no-such-path", "volume-not-mounted PersistentVolume", "\"/srv/nfs/open/nowhere\" does not exist on the server"),
    ("nfs-server-absent", "volume-not-mounted PersistentVolume", "cannot reach the server \"10.77.0.9\""),
    ("nfs-server-refuses", "volume-not-mounted PersistentVolume", "mounts \"/srv/nfs/open\" from \"10.77.0.1\""),
    ("nfs-service-name", "unresolvable-server PersistentVolume", "does not use the cluster's DNS"),
    ("nonroot-csi-no-fstype", "crash-on-new-volume PersistentVolume", "has no csi.fsType"),
    ("nonroot-nfs-fsgroup", "crash-on-new-volume Deployment", "On the NFS server"),
    ("nonroot-no-fsgroup", "crash-on-new-volume Deployment", "Set fsGroup: 1001"),
    ("readonly-claim-written", "crash-on-new-volume Deployment", "Remove readOnly"),
    ("reboot-local-path-gone", "volume-not-mounted PersistentVolume", "an empty folder would start the app without its data"),
    ("reboot-nfs-down", "volume-not-mounted PersistentVolume", "refuses the connection"),
    ("reboot-plugin-late", "volume-not-mounted Node", "is not registered"),
    ("rwop-in-use", "volume-not-shareable Deployment", "ReadWriteOncePod"),
    ("secret-missing-with-claim", "mounted-object-not-found Deployment", "/login\" does not exist"),
    ("subpath-expr-unset", "subpath-variable-unset Deployment", "POD_NAME"),
    ("subpath-on-readonly", "volume-not-mounted Deployment", "subPath \"app\" does not exist"),
    ("subpath-symlink", "volume-not-mounted Deployment", "symbolic link"),
    ("two-causes", "mounted-object-not-found Deployment", "\"/srv/local/nowhere2\" does not exist"),
    ("unmount-plugin-down", "volume-not-unmounted Node", "node plugin of the driver \"loop.csi.example.com\""),
    ("volume-full", "volume-full PersistentVolumeClaim", "\"No space left on device\" at \"/data/x\""),
];

#[test]
fn each_recording_has_its_true_root_and_no_other() {
    let mut all = String::new();
    for (name, root, words) in RECORDINGS {
        let run = match name {
            // Its container is between two crashes.
            "volume-full" => Run::of(&recorded(name)).at("2027-01-02T12:38:30Z"),
            "unmount-plugin-down" => Run::of(&recorded(name)).at("2027-01-02T12:48:17Z"),
            _ => Run::of(&recorded(name)),
        };
        all += &format!("# {name}\n{}\n", run.gives(&[root], &[words]));
    }
    insta::assert_snapshot!("node", all);
}

#[test]
fn the_healthy_recordings_are_quiet() {
    for name in ["ok-block", "ok-csi-fsgroup", "ok-grown", "ok-optional"] {
        Run::of(&recorded(name)).gives(&NONE, &["Nothing is stuck."]);
    }
}
