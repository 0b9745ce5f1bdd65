//! A namespace, and what its users type.

use std::path::Path;

use serde_json::{Value, json};

use super::KEPT;
use rig::objects::{self, With};
use rig::{Cluster, Fields, Output, Run, binary, eventually, eventually_some, repository};

pub struct Team<'a> {
    pub cluster: &'a Cluster,
    pub namespace: &'a str,
}

impl<'a> Team<'a> {
    pub fn new(cluster: &'a Cluster, namespace: &'a str) -> Self {
        cluster.create_namespace(namespace);
        Self { cluster, namespace }
    }

    /// A shell line in the folder of the test charts.
    pub fn shell(&self, line: &str) -> Output {
        let mut shell = self.cluster.command("sh");
        shell.args(["-c", &format!("PATH=$1:$PATH; {line}"), "sh"]).arg(Path::new(binary()).parent().unwrap());
        shell.current_dir(repository("tests/fixtures/charts")).run()
    }

    /// One command, in this namespace.
    pub fn run(&self, command: &str) -> Output {
        self.shell(&format!("{command} -n {}", self.namespace))
    }

    pub fn restore(&self, arguments: &str) -> Output {
        self.run(&format!("storage-gate restore --yes {arguments}"))
    }

    /// Runs the commands that `restore` has left to the user, as they are printed.
    pub fn follow(&self, restored: &Output) {
        let is_command = |line: &&str| line.starts_with("  kubectl ") || line.starts_with("  storage-gate ");
        let commands: Vec<_> = restored.stdout.lines().filter(is_command).collect();
        assert!(commands.len() >= 2, "{}", restored.stdout);
        for command in commands {
            self.shell(&format!("{command}{}", if command.contains("kubectl") { "" } else { " --yes" })).succeeds();
        }
    }

    pub fn claim(&self, name: &str, size: &str) -> Value {
        objects::claim(self.namespace, name).with(json!({"spec": {"resources": {"requests": {"storage": size}}}}))
    }

    /// Creates a PVC of 1Gi, and [`Self::fill`]s it.
    pub fn create(&self, name: &str) -> String {
        self.cluster.api().create(&self.claim(name, "1Gi")).succeeds();
        self.fill(name)
    }

    /// Writes to the PVC's disk, and returns the name of its PV.
    pub fn fill(&self, claim: &str) -> String {
        let volume = self.cluster.volume_of(self.namespace, claim);
        self.cluster.disks.write(&volume, &format!("the data of {volume}"));
        volume
    }

    /// Creates and deletes a PVC, and returns the name of its PV.
    pub fn create_and_delete(&self, name: &str) -> String {
        let volume = self.create(name);
        self.cluster.api().delete(&self.claim(name, "")).succeeds();
        self.wait_until_released(&volume);
        volume
    }

    #[track_caller]
    pub fn assert_has_data(&self, volume: &str) {
        assert_eq!(self.cluster.disks.read(volume), Some(format!("the data of {volume}")));
    }

    /// The PVC has the old data, and storage-gate no longer keeps the PV.
    #[track_caller]
    pub fn assert_is_back(&self, claim: &str, volume: &str) {
        assert_eq!(self.cluster.volume_of(self.namespace, claim), volume);
        self.assert_has_data(volume);
        self.wait_until_unmarked(volume, "Delete");
    }

    #[track_caller]
    pub fn volume(&self, name: &str) -> Value {
        self.cluster.api().read(&objects::volume(name)).succeeds()
    }

    /// storage-gate's mark on the PV, or null if it has none.
    #[track_caller]
    pub fn mark(&self, volume: &str) -> Value {
        let text = self.volume(volume)["metadata"]["annotations"][KEPT].take();
        text.as_str().map_or(Value::Null, |text| serde_json::from_str(text).unwrap())
    }

    /// Waits until storage-gate has noted a time in this state, and moves that time into the past.
    #[track_caller]
    pub fn let_time_pass(&self, volume: &str, state: &str, seconds: i64) {
        let mark = eventually_some(&format!("the gate has noted the time on {volume}"), || {
            Some(self.mark(volume)).filter(|mark| mark["state"] == state && mark["since"].is_i64())
        });
        let earlier = json!({"since": mark["since"].as_i64().unwrap() - seconds});
        let patch = json!({"metadata": {"annotations": {KEPT: mark.with(earlier).to_string()}}});
        self.cluster.api().patch(&objects::volume(volume), &patch).succeeds();
    }

    #[track_caller]
    pub fn wait_until_released(&self, volume: &str) {
        eventually(&format!("{volume} is Released"), || self.volume(volume)["status"]["phase"] == "Released");
    }

    #[track_caller]
    pub fn wait_until_unmarked(&self, volume: &str, policy: &str) {
        eventually(&format!("{volume} has no mark"), || self.mark(volume).is_null());
        let volume = self.volume(volume);
        assert_eq!(volume.text("/spec/persistentVolumeReclaimPolicy"), policy);
        assert!(volume["metadata"]["labels"][KEPT].is_null());
    }

    #[track_caller]
    pub fn wait_until_gone(&self, volume: &str) {
        eventually(&format!("{volume} is gone"), || self.cluster.api().read(&objects::volume(volume)).status == 404);
    }

    #[track_caller]
    pub fn wait_until_destroyed(&self, volume: &str) {
        self.wait_until_gone(volume);
        assert_eq!(self.cluster.disks.read(volume), None);
    }

    #[track_caller]
    pub fn wait_for_pods(&self, count: usize) {
        eventually(&format!("{count} pods run in {}", self.namespace), || {
            let pods = self.cluster.api().list(&format!("/api/v1/namespaces/{}/pods", self.namespace));
            let runs =
                |pod: &Value| pod["status"]["phase"] == "Running" && pod["metadata"]["deletionTimestamp"].is_null();
            pods.len() == count && pods.iter().all(runs)
        });
    }
}
