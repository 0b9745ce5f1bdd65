//! A StatefulSet called `db` in its own namespace, and checks that it keeps its pods and data.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::CLASS;
use rig::objects::{self, With};
use rig::{Cluster, Fields, Output, Run, binary, eventually};

pub const REPLICAS: usize = 2;
/// `whenDeleted` and `whenScaled`.
pub const POLICIES: [[&str; 2]; 4] =
    [["Retain", "Retain"], ["Retain", "Delete"], ["Delete", "Retain"], ["Delete", "Delete"]];

pub struct App<'a> {
    pub cluster: &'a Cluster,
    pub namespace: String,
    pub policy: [&'static str; 2],
}

impl<'a> App<'a> {
    pub fn new(cluster: &'a Cluster, namespace: &str, policy: [&'static str; 2]) -> Self {
        cluster.create_namespace(namespace);
        Self { cluster, namespace: namespace.to_owned(), policy }
    }

    /// With [`REPLICAS`] replicas of 1Gi, by a server-side apply.
    pub fn install(self, patch: Value) -> Self {
        self.cluster.api().apply(&self.manifest("1Gi").with(patch)).succeeds();
        self.scale(REPLICAS);
        self.settle();
        self
    }

    /// The manifest has no `replicas`. No pod becomes ready here, so the pods must not wait for each other.
    pub fn manifest(&self, size: &str) -> Value {
        let claim = objects::claim_of_class("", "", CLASS)
            .with(json!({"spec": {"resources": {"requests": {"storage": size}}}}));
        objects::stateful_set(&self.namespace, "db").with(json!({"spec": {
            "podManagementPolicy": "Parallel",
            "persistentVolumeClaimRetentionPolicy": {"whenDeleted": self.policy[0], "whenScaled": self.policy[1]},
            "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim["spec"]}],
        }}))
    }

    pub fn scale(&self, replicas: usize) {
        self.cluster
            .api()
            .as_manager("autoscaler")
            .patch(&self.manifest(""), &json!({"spec": {"replicas": replicas}}))
            .succeeds();
    }

    pub fn set(&self) -> Value {
        self.cluster.api().read(&self.manifest("")).json()
    }

    pub fn template_size(&self) -> String {
        self.set().text("/spec/volumeClaimTemplates/0/spec/resources/requests/storage").into()
    }

    pub fn list(&self, plural: &str) -> Vec<Value> {
        self.cluster.api().list(&format!("/api/v1/namespaces/{}/{plural}", self.namespace))
    }

    pub fn claims(&self) -> Vec<Value> {
        self.list("persistentvolumeclaims")
    }

    pub fn claim_sizes(&self) -> Vec<String> {
        self.claims().iter().map(|claim| claim.text("/spec/resources/requests/storage").into()).collect()
    }

    /// Waits until the controllers have nothing left to do.
    pub fn settle(&self) {
        eventually(&format!("the StatefulSet in {} has settled", self.namespace), || {
            let (set, pods, claims) = (self.set(), self.list("pods"), self.claims());
            let is_owned = |object: &Value| object["metadata"]["ownerReferences"][0]["uid"] == set["metadata"]["uid"];
            let stays = |claim: &Value| {
                let has_no_owner = claim.items("/metadata/ownerReferences").is_empty();
                claim["status"]["phase"] == "Bound"
                    && claim["metadata"]["deletionTimestamp"].is_null()
                    && (has_no_owner || is_owned(claim))
            };
            set["status"]["observedGeneration"] == set["metadata"]["generation"]
                && set["spec"]["replicas"] == pods.len()
                && set["status"]["replicas"] == pods.len()
                && pods.iter().all(is_owned)
                && claims.iter().all(stays)
        });
    }

    /// The UID of each object of these resources, by name.
    pub fn uids(&self, plurals: &[&str]) -> BTreeMap<String, String> {
        let all = plurals.iter().flat_map(|plural| self.list(plural));
        all.map(|object| (object.name().into(), object.text("/metadata/uid").into())).collect()
    }

    pub fn pods_and_claims(&self) -> BTreeMap<String, String> {
        self.uids(&["pods", "persistentvolumeclaims"])
    }

    pub fn volume_of(&self, claim: &Value) -> Value {
        self.cluster.api().read(&objects::volume(claim.text("/spec/volumeName"))).succeeds()
    }

    #[track_caller]
    pub fn assert_policies_are_back(&self) {
        for volume in self.claims().iter().map(|claim| self.volume_of(claim)) {
            assert_eq!(volume["spec"]["persistentVolumeReclaimPolicy"], "Delete", "{volume}");
            assert!(volume["metadata"]["annotations"]["storage-gate.dev/retained"].is_null(), "{volume}");
        }
    }

    pub fn grow(&self, args: &[&str]) -> Output {
        self.cluster.command(binary()).args(["grow", "-n", &self.namespace]).args(args).run()
    }
}
