//! Reports a pod as running once a kubelet could have mounted its PVCs. It runs no container.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{now, registration, warn};
use crate::objects::With;
use crate::{Api, Fields, Listing};

/// Why a pod cannot start.
enum Obstacle {
    /// A kubelet waits for it and records no Event.
    Silent,
    FailedMount(String),
}

pub fn pass(cluster: &Listing<'_>) {
    let mut in_use: HashSet<_> =
        cluster.all("Pod").filter(|pod| pod["status"]["phase"] == "Running").flat_map(claims_of).collect();
    for pod in cluster.all("Pod") {
        let Some(node) = cluster.get("Node", "", pod.text("/spec/nodeName")) else { continue };
        if let Some(grace) = pod["metadata"]["deletionGracePeriodSeconds"].as_u64() {
            if grace > 0 {
                let path = format!("{}?gracePeriodSeconds=0", Api::path(pod));
                cluster.api.send("DELETE", &path, "application/json", None);
            }
            continue;
        }
        match pod.text("/status/phase") {
            "Pending" => match mount(cluster, pod, node, &in_use) {
                Ok(()) => {
                    in_use.extend(claims_of(pod));
                    report(cluster, pod, "Running", &json!({"running": {"startedAt": now()}}));
                }
                Err(obstacle) => {
                    if pod["status"]["containerStatuses"].is_null() {
                        report(cluster, pod, "Pending", &json!({"waiting": {"reason": "ContainerCreating"}}));
                    }
                    if let Obstacle::FailedMount(message) = obstacle {
                        warn(cluster, "kubelet", pod, "FailedMount", &message);
                    }
                }
            },
            "Running" if pod["spec"]["restartPolicy"] == "Always" => grow_filesystems(cluster, pod),
            "Running" => {
                report(cluster, pod, "Succeeded", &json!({"terminated": {"exitCode": 0, "reason": "Completed"}}));
            }
            _ => {}
        }
    }
}

fn mount(cluster: &Listing<'_>, pod: &Value, node: &Value, in_use: &HashSet<(&str, String)>) -> Result<(), Obstacle> {
    let mut identities = HashSet::new();
    let mut waits = false;
    for (name, claim) in claimed_volumes(pod) {
        let volume = bound_volume(cluster, pod, name, &claim).map_err(|cause| {
            Obstacle::FailedMount(format!(
                "Unable to attach or mount volumes: unmounted volumes=[{name}], unattached volumes=[], \
                 failed to process volumes=[{name}]: {cause}"
            ))
        })?;
        let failed = |step: &str, cause: &str| {
            Err(Obstacle::FailedMount(format!("MountVolume.{step} failed for volume {:?} : {cause}", volume.name())))
        };
        let csi = volume["spec"]["csi"]["driver"].as_str();
        let identity = match csi {
            Some(driver) => format!("kubernetes.io/csi/{driver}^{}", volume.text("/spec/csi/volumeHandle")),
            None => volume.name().to_owned(),
        };
        let attaches = csi.is_some_and(|driver| {
            cluster.get("CSIDriver", "", driver).is_none_or(|object| object["spec"]["attachRequired"] != false)
        });
        if attaches && !node.items("/status/volumesAttached").iter().any(|attached| attached["name"] == identity) {
            waits = true;
            continue;
        }
        if !reaches(volume, node) {
            return failed("NodeAffinity check", "no matching NodeSelectorTerms");
        }
        if let Some(driver) = csi.filter(|driver| registration(cluster, driver, node.name()).is_none()) {
            let cause = format!(
                "kubernetes.io/csi: attacher.MountDevice failed to create newCsiDriverClient: \
                 driver name {driver} not found in the list of registered CSI drivers"
            );
            return failed("MountDevice", &cause);
        }
        if volume["spec"]["accessModes"][0] == "ReadWriteOncePod" && in_use.contains(&(pod.namespace(), claim)) {
            return failed(
                "SetUp",
                "volume uses the ReadWriteOncePod access mode and is already in use by another pod",
            );
        }
        // Before 1.35, a kubelet mounts a volume under one of its names and waits for the other forever.
        waits |= !identities.insert(identity);
    }
    if waits { Err(Obstacle::Silent) } else { Ok(()) }
}

fn bound_volume<'a>(cluster: &'a Listing<'_>, pod: &Value, name: &str, claim: &str) -> Result<&'a Value, String> {
    let failed = |cause: &str| format!("error processing PVC {}/{claim}: {cause}", pod.namespace());
    let claim = cluster.get("PersistentVolumeClaim", pod.namespace(), claim).ok_or_else(|| {
        failed(&format!("failed to fetch PVC from API server: persistentvolumeclaims {claim:?} not found"))
    })?;
    if !claim["metadata"]["deletionTimestamp"].is_null() {
        return Err(failed("PVC is being deleted"));
    }
    let volume = cluster.get("PersistentVolume", "", claim.text("/spec/volumeName"));
    let volume = volume.filter(|_| claim["status"]["phase"] == "Bound").ok_or_else(|| failed("PVC is not bound"))?;
    let mode = volume.text("/spec/volumeMode");
    let wrong_list = if mode == "Block" { "volumeMounts" } else { "volumeDevices" };
    if is_listed(pod, wrong_list, name) {
        return Err(format!("volume {name} has volumeMode {mode}, but is specified in {wrong_list}"));
    }
    Ok(volume)
}

fn reaches(volume: &Value, node: &Value) -> bool {
    let is_met = |expression: &Value| {
        let label = &node["metadata"]["labels"][expression.text("/key")];
        match expression.text("/operator") {
            "In" => expression.items("/values").contains(label),
            "NotIn" => !expression.items("/values").contains(label),
            operator => label.is_null() == (operator == "DoesNotExist"),
        }
    };
    let terms = volume.items("/spec/nodeAffinity/required/nodeSelectorTerms");
    terms.is_empty() || terms.iter().any(|term| term.items("/matchExpressions").iter().all(is_met))
}

fn grow_filesystems(cluster: &Listing<'_>, pod: &Value) {
    let claims = claims_of(pod).filter_map(|(namespace, name)| cluster.get("PersistentVolumeClaim", namespace, &name));
    for claim in claims {
        if claim.items("/status/conditions").iter().any(|condition| condition["type"] == "FileSystemResizePending") {
            let grown = json!({"capacity": claim["spec"]["resources"]["requests"], "conditions": null});
            cluster.api.set_status(claim, &grown);
        }
    }
}

/// Each volume's name and PVC. A kubelet skips a volume that no container uses.
fn claimed_volumes(pod: &Value) -> impl Iterator<Item = (&str, String)> {
    pod.items("/spec/volumes").iter().filter_map(|volume| {
        let name = volume.text("/name");
        let claim = match volume.get("ephemeral") {
            Some(_) => format!("{}-{name}", pod.name()),
            None => volume["persistentVolumeClaim"]["claimName"].as_str()?.to_owned(),
        };
        (is_listed(pod, "volumeMounts", name) || is_listed(pod, "volumeDevices", name)).then_some((name, claim))
    })
}

fn claims_of(pod: &Value) -> impl Iterator<Item = (&str, String)> {
    claimed_volumes(pod).map(|(_, claim)| (pod.namespace(), claim))
}

fn is_listed(pod: &Value, list: &str, volume: &str) -> bool {
    let containers = pod.items("/spec/containers").iter().chain(pod.items("/spec/initContainers"));
    containers.filter_map(|container| container[list].as_array()).flatten().any(|entry| entry["name"] == volume)
}

fn report(cluster: &Listing<'_>, pod: &Value, phase: &str, state: &Value) {
    let ready = phase == "Running";
    let conditions = [("Initialized", true), ("Ready", ready), ("ContainersReady", ready), ("PodScheduled", true)].map(
        |(kind, is_met)| json!({"type": kind, "status": if is_met { "True" } else { "False" }, "lastTransitionTime": now()}),
    );
    let status = |container: &Value| json!({"name": container["name"], "image": container["image"], "ready": ready, "state": state});
    let containers: Vec<_> = pod.items("/spec/containers").iter().map(status).collect();
    let status = json!({"phase": phase, "conditions": conditions, "containerStatuses": containers});
    // A replacement carries the resourceVersion, so it cannot hit a newer pod of the same name.
    let pod = pod.clone().with(json!({"status": status}));
    cluster.api.send("PUT", &format!("{}/status", Api::path(&pod)), "application/json", Some(&pod));
}
