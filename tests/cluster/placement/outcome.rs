//! What happened to the scenarios in Kubernetes.

use std::collections::BTreeSet;
use std::slice;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::manifests;
use super::scenario::{Scenario, Usage};
use rig::objects::{self, With};
use rig::{Api, Fields, Listing, eventually_some};

const WORKLOADS: [&str; 4] = ["Deployment", "StatefulSet", "DaemonSet", "Job"];
/// Healthy pods collect complaints too. This is twice the longest pause of a controller that will still act: the
/// binder's resync.
const QUIET: Duration = Duration::from_secs(4);
const PATIENCE: Duration = Duration::from_secs(75);

pub enum Outcome {
    Runs,
    /// With what Kubernetes said.
    Stuck(BTreeSet<String>),
}

/// Waits until no object changes any more, and each scenario either runs or has a reason not to.
pub fn once_settled(api: &Api, scenarios: &[Scenario]) -> Vec<Outcome> {
    let (mut versions, mut changed) = (Vec::new(), Instant::now());
    eventually_some("every workload runs, or Kubernetes has said why not", || {
        // Listing costs processor time that the controllers need.
        sleep(QUIET / 8);
        let cluster = Listing::new(api);
        let kinds = ["Pod", "PersistentVolumeClaim", "VolumeAttachment"].iter().chain(&WORKLOADS);
        let objects = kinds.flat_map(|kind| cluster.all(kind));
        let latest: Vec<_> = objects.map(|object| object["metadata"]["resourceVersion"].clone()).collect();
        if latest != versions {
            (versions, changed) = (latest, Instant::now());
        }
        if changed.elapsed() < QUIET {
            return None;
        }
        let settled = |scenario| {
            let outcome = outcome(&cluster, scenario);
            assert!(
                outcome.is_some() || changed.elapsed() < PATIENCE,
                "nothing moves, and Kubernetes has not said why:\n{}{}",
                state(&cluster, scenario),
                manifests::whole_cluster(slice::from_ref(scenario))
            );
            outcome
        };
        scenarios.iter().map(settled).collect()
    })
}

fn outcome(cluster: &Listing<'_>, scenario: &Scenario) -> Option<Outcome> {
    let namespace = &scenario.name;
    if WORKLOADS.iter().flat_map(|kind| cluster.within(kind, namespace)).all(is_up) {
        return Some(Outcome::Runs);
    }
    let warnings = |is_wanted: &dyn Fn(&Value) -> bool| -> Vec<String> {
        let events = cluster.within("Event", namespace).filter(|event| event["type"] == "Warning" && is_wanted(event));
        events.map(|event| format!("{}: {}", event.text("/reason"), event.text("/message"))).collect()
    };
    // After a failed attach, the controller pauses ever longer before it tries that volume again, for any pod. So a
    // second pod can have no Event for minutes. The missing driver never comes.
    let in_general = warnings(&|event| {
        ["FailedCreate", "ProvisioningFailed"].contains(&event.text("/reason"))
            || event["reason"] == "FailedAttachVolume" && event.text("/message").contains("does not contain driver")
    });
    let names_a_claim_twice = scenario.volumes.iter().any(|volume| volume.usage == Usage::TwoNames);
    let mut said = BTreeSet::from_iter(in_general.clone());
    for pod in cluster.within("Pod", namespace).filter(|pod| pod["status"]["phase"] == "Pending") {
        let mut about_it = warnings(&|event| {
            event["involvedObject"]["uid"] == pod["metadata"]["uid"] && event["reason"] != "FailedScheduling"
        });
        let unscheduled =
            pod.items("/status/conditions").iter().filter(|condition| condition["reason"] == "Unschedulable");
        about_it.extend(unscheduled.map(|condition| condition.text("/message").to_owned()));
        let lacks_its_claim = |volume: &Value| {
            let claim = format!("{}-{}", pod.name(), volume.text("/name"));
            volume["ephemeral"].is_object() && cluster.get("PersistentVolumeClaim", namespace, &claim).is_none()
        };
        // After a quota's refusal, the controller tries again with ever longer pauses.
        if pod.items("/spec/volumes").iter().any(lacks_its_claim) && admits_a_claim(cluster, scenario) {
            return None;
        }
        if about_it.is_empty() && names_a_claim_twice && pod["spec"]["nodeName"].is_string() {
            about_it.push("(nothing: the kubelet waits for the claim's second name)".to_owned());
        }
        if about_it.is_empty() && in_general.is_empty() {
            return None;
        }
        said.extend(about_it);
    }
    (!said.is_empty()).then_some(Outcome::Stuck(said))
}

/// Its pods and warnings as YAML comments. The scheduler may choose otherwise in the next run.
fn state(cluster: &Listing<'_>, scenario: &Scenario) -> String {
    let pods = cluster
        .within("Pod", &scenario.name)
        .map(|pod| format!("# {} is {} on {}\n", pod.name(), pod.text("/status/phase"), pod["spec"]["nodeName"]));
    let warnings = cluster.within("Event", &scenario.name).filter(|event| event["type"] == "Warning");
    pods.chain(warnings.map(|event| format!("# {}: {}\n", event.text("/involvedObject/name"), event["message"])))
        .collect()
}

/// A quota always counts the PVCs of the first volume.
fn admits_a_claim(cluster: &Listing<'_>, scenario: &Scenario) -> bool {
    let claim =
        objects::claim(&scenario.name, "probe").with(json!({"spec": manifests::claim_spec(&scenario.volumes[0])}));
    cluster.api.dry_run().create(&claim).success()
}

fn is_up(workload: &Value) -> bool {
    let (spec, status) = (&workload["spec"], &workload["status"]);
    match workload.text("/kind") {
        "Job" => status["succeeded"] == spec["completions"],
        "DaemonSet" => {
            status["numberReady"].as_u64() > Some(0) && status["numberReady"] == status["desiredNumberScheduled"]
        }
        _ => {
            status["observedGeneration"] == workload["metadata"]["generation"]
                && ["replicas", "updatedReplicas", "readyReplicas"]
                    .iter()
                    .all(|count| status[count] == spec["replicas"])
        }
    }
}
