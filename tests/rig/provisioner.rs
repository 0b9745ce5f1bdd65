//! Stands in for a CSI driver, so that claims reach Bound.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::{Value, json};

use super::Api;

/// The driver that the classes in [`super::objects`] name.
pub const PROVISIONER: &str = "stand-in.example.com";

pub struct Provisioner {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Provisioner {
    /// Makes a volume for each claim that Kubernetes hands to one of `drivers`.
    pub fn start(api: Api, drivers: Vec<String>) -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                // A failed request is repeated on the next pass: the API server may be restarting.
                let claims = api.get("/api/v1/persistentvolumeclaims").json();
                for claim in claims["items"].as_array().into_iter().flatten() {
                    if let Some(volume) = volume_for(claim, &drivers) {
                        api.create(&volume);
                    }
                }
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

impl Drop for Provisioner {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn volume_for(claim: &Value, drivers: &[String]) -> Option<Value> {
    let (metadata, spec) = (&claim["metadata"], &claim["spec"]);
    let annotations = &metadata["annotations"];
    let driver = annotations["volume.kubernetes.io/storage-provisioner"].as_str()?;
    if spec["volumeName"].is_string() || !drivers.iter().any(|served| served == driver) {
        return None;
    }
    let name = format!("pvc-{}", metadata["uid"].as_str()?);
    let beta_class = annotations.get("volume.beta.kubernetes.io/storage-class");
    Some(json!({
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name},
        "spec": {
            "storageClassName": beta_class.unwrap_or(&spec["storageClassName"]),
            "capacity": {"storage": spec["resources"]["requests"]["storage"]},
            "accessModes": spec["accessModes"],
            "volumeMode": spec["volumeMode"],
            "csi": {"driver": driver, "volumeHandle": name},
            "claimRef": {
                "namespace": metadata["namespace"],
                "name": metadata["name"],
                "uid": metadata["uid"],
            },
        },
    }))
}
