//! Who is denied, held or admitted while there is no default, before and from Kubernetes 1.26.

use serde_json::json;

use super::{NO_DEFAULT, as_kubectl, class_of};
use rig::objects::With;
use rig::{Cluster, Kubernetes, Reply, assert_contains, objects};

#[derive(Clone, Copy)]
enum Verdict {
    Deny,
    Hold,
    Admit,
}
use Verdict::{Admit, Deny, Hold};

const STATEFUL_SETS: &str = "system:serviceaccount:kube-system:statefulset-controller";

/// User, field manager, the verdict before 1.26, and the verdict since.
const TABLE: &[(&str, &str, Verdict, Verdict)] = &[
    ("developer", "kubectl-client-side-apply", Deny, Deny),
    ("developer", "kubectl", Deny, Deny),
    (STATEFUL_SETS, "kube-controller-manager", Deny, Admit),
    (STATEFUL_SETS, "k3s", Deny, Admit),
    ("system:kube-controller-manager", "kube-controller-manager", Deny, Admit),
    ("flux", "kustomize-controller", Deny, Admit),
    ("flux", "helm-controller", Hold, Admit),
    ("argo", "argocd-controller", Hold, Admit),
    ("argo", "argocd-application-controller", Hold, Admit),
    ("flux", "flux-operator", Deny, Admit),
    ("fleet", "fleetagent", Hold, Admit),
    ("developer", "helm", Hold, Hold),
    ("pipeline", "Terraform", Hold, Hold),
];

#[test]
fn before_1_26() {
    on(Kubernetes::V1_24);
}

#[test]
fn since_1_26() {
    on(Kubernetes::V1_29);
}

fn on(kubernetes: Kubernetes) {
    let cluster = Cluster::start(kubernetes);
    let mut gate = cluster.gate().start();
    dry_runs_are_never_held(&cluster);

    for (row, &(user, manager, before, since)) in TABLE.iter().enumerate() {
        println!("{user} with {manager}");
        let name = format!("claim-{row}");
        let reply = cluster.api().as_user(user).as_manager(manager).create(&objects::claim("default", &name));
        let reason = expect(if kubernetes == Kubernetes::V1_24 { before } else { since }, &reply);
        assert_contains(&cluster.wait_for_event(&name, reason), &[NO_DEFAULT, &name]);
    }
    // Events go out in order, so an Event about the dry runs would be here by now.
    assert_eq!(cluster.gate_events("dry").len(), 0);

    an_existing_name_gets_its_conflict(&cluster);
    a_generated_name_is_held_as_one_claim(&cluster);

    gate.restart_with(&["--hold=0"]);
    expect(Deny, &cluster.api().as_manager("helm").create(&objects::claim("default", "no-hold")));
}

/// Returns the reason of the Event that goes with the verdict.
#[track_caller]
fn expect(verdict: Verdict, reply: &Reply) -> &'static str {
    match verdict {
        Deny => {
            reply.fails_with(403, &[NO_DEFAULT, "Fix:"]);
            "Denied"
        }
        Hold => {
            reply.fails_with(429, &[NO_DEFAULT, "Fix:"]);
            assert_eq!(reply.retry_after, Some(1), "a hold begins with a short pause");
            "Held"
        }
        Admit => {
            assert_eq!(class_of(&reply.warns_with(&[NO_DEFAULT])), None);
            "AdmittedWithWarning"
        }
    }
}

fn dry_runs_are_never_held(cluster: &Cluster) {
    let dry_run = |manager| cluster.api().dry_run().as_manager(manager).create(&objects::claim("default", "dry"));
    expect(Deny, &dry_run("kubectl"));
    expect(Deny, &dry_run("helm"));
    // A failed dry run would stop the Kustomization that creates the class.
    expect(Admit, &dry_run("kustomize-controller"));
}

fn an_existing_name_gets_its_conflict(cluster: &Cluster) {
    let api = as_kubectl(cluster);
    api.create(&objects::claim_of_class("default", "taken", "")).succeeds();
    api.create(&objects::claim("default", "taken")).fails_with(409, &["already exists"]);
}

fn a_generated_name_is_held_as_one_claim(cluster: &Cluster) {
    let claim = objects::claim("default", "").with(json!({"metadata": {"name": null, "generateName": "scratch-"}}));
    for _ in 0..5 {
        // The control plane is new, so the hold is the long one.
        cluster.api().as_manager("helm").create(&claim).fails_with(429, &["\"default/scratch-*\"", "of at most 300 s"]);
    }
    expect(Deny, &as_kubectl(cluster).create(&objects::claim("default", "last")));
    cluster.wait_for_event("last", "Denied");
    let events = cluster.api().list("/apis/events.k8s.io/v1/events");
    let names = events.iter().filter_map(|event| event["regarding"]["name"].as_str());
    assert_eq!(names.filter(|name| name.starts_with("scratch-")).collect::<Vec<_>>(), ["scratch-*"]);
}
