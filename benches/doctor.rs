//! `doctor`, `volumes` and one `audit` pass in a large cluster, and how `doctor` grows. docs/performance.md has the method.

mod fleet;
mod measure;

use std::process::Command;

use measure::in_turns;
use rig::objects::{self, With};
use rig::{Api, Cluster, Kubernetes, PROVISIONER, Run, binary, flux, tools};
use serde_json::{Value, json};

const CLAIMS: usize = 10_000;
const PODS: usize = 20_000;
const RELEASES: usize = 1_000;
const NAMESPACES: usize = 100;
const RUNS: usize = 3;

/// `cargo bench --bench doctor -- NAME` runs one scenario.
fn main() {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, scenario) in [("growth", growth as fn()), ("large", large_cluster), ("stuck", stuck_claims)] {
        if only.as_deref().is_none_or(|only| only == name) {
            scenario();
        }
    }
}

/// The audit with 20,000 stuck claims: a quarter in one namespace, the rest in five more, and one in a quiet one.
fn stuck_claims() {
    const STUCK: usize = 20_000;
    let cluster =
        Cluster::builder(Kubernetes::V1_34).api_server_flag("--disable-admission-plugins=ServiceAccount").start();
    let api = cluster.api();
    cluster.install_report_crds();
    (0..6).map(namespace).chain(["quiet".into()]).for_each(|name| cluster.create_namespace(&name));
    println!("Creating {STUCK} claims of a class that does not exist");
    fleet::create_each(STUCK, |number| {
        let namespace = namespace(if number < STUCK / 4 { 0 } else { 1 + number % 5 });
        api.create(&objects::claim_of_class(&namespace, &format!("data-{number}"), "gone")).succeeds();
    });
    fleet::create_each(100, |number| {
        let template = &objects::deployment_mounting("", "app", &format!("data-{number}"))["spec"]["template"];
        let metadata = json!({"namespace": namespace(0), "name": format!("app-{number}")});
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]});
        api.create(&pod.with(json!({"spec": {"nodeName": "node-0"}}))).succeeds();
    });
    api.create(&objects::claim_of_class("quiet", "data", "gone")).succeeds();

    cluster.gate().install();
    let audit = cluster.audit(&[]);
    let mut events = cluster.audit_events();
    events.sort_by_key(|event| event["eventTime"].as_str().map(str::to_owned));
    let quiet = events.iter().position(|event| event["regarding"]["namespace"] == "quiet").unwrap() + 1;
    let on_pods = events.iter().filter(|event| event["regarding"]["kind"] == "Pod").count();
    println!("The first pass wrote {} Events, {on_pods} on pods. The quiet namespace got number {quiet}", events.len());
    assert!(audit.metrics().sum("storage_gate_problems", &[]) > STUCK as f64);
    let seconds = audit.metrics().sum("storage_gate_audit_duration_seconds", &[]);
    println!("It took {seconds:.1} s, with a peak of {:.0} MiB", audit.peak_mib());
    audit.wait_for_pass("succeeded");
    println!("The audit, after three passes over {STUCK} stuck claims: peak {:.0} MiB", audit.peak_mib());
}

fn large_cluster() {
    let cluster =
        Cluster::builder(Kubernetes::V1_34).api_server_flag("--disable-admission-plugins=ServiceAccount").start();
    flux::install(&cluster);
    cluster.api().create(&objects::default_class("standard")).succeeds();
    (0..NAMESPACES).for_each(|number| cluster.create_namespace(&namespace(number)));
    println!("Creating {RELEASES} releases, {CLAIMS} claims and volumes, {PODS} pods and {} nodes", fleet::NODES);
    fleet::create_nodes(cluster.api(), PROVISIONER);
    create(cluster.api(), RELEASES, release);
    create(cluster.api(), CLAIMS, bound_claim);
    volumes(&cluster, "without pods");
    create(cluster.api(), PODS, running_pod);
    volumes(&cluster, "with pods");
    let looked_at = format!("{CLAIMS} PVCs, {RELEASES} Helm releases, {RELEASES} HelmReleases");
    cluster.command(binary()).arg("doctor").run().fails_with(&[&looked_at, "10 problems, affecting 100 objects."]);

    let mut kubectl = cluster.command(tools::kubectl());
    kubectl.args(["get", "pvc,pods,nodes", "-A", "-o", "json"]);
    let mut of_pod = doctor(&cluster);
    of_pod.args(["pod/app-500-5d8f7c9b6-500", "-n", &namespace(500)]).run().succeeds_with(&["Looked at the Pod"]);
    let mut of_node = doctor(&cluster);
    of_node.arg("node/node-500").run().succeeds_with(&["drained"]);
    let spec = objects::deployment_mounting("", "app", "missing")["spec"]["template"]["spec"].take();
    let metadata = json!({"namespace": namespace(500), "name": "pending"});
    cluster.api().create(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})).succeeds();
    let mut of_pending = doctor(&cluster);
    of_pending.args(["pod/pending", "-n", &namespace(500)]);
    let costs = in_turns(&[kubectl, doctor(&cluster), of_pod, of_pending, of_node], RUNS);
    let report = |name: &str, seconds: f64, peak_mib: f64| {
        println!("{name}: {seconds:.2} s, {:.2} x, peak {peak_mib:.0} MiB", seconds / costs[0].seconds);
    };
    report("kubectl get pvc,pods,nodes -A -o json", costs[0].seconds, costs[0].peak_mib);
    for (name, cost) in
        ["doctor", "doctor pod/RUNNING", "doctor pod/PENDING", "doctor node/NAME"].iter().zip(&costs[1..])
    {
        report(name, cost.seconds, cost.peak_mib);
    }

    // The first pass also writes an Event for each problem, at a set pace.
    cluster.gate().install();
    let audit = cluster.audit(&[]);
    audit.wait_for_pass("succeeded");
    report("An audit pass", audit.metrics().sum("storage_gate_audit_duration_seconds", &[]), audit.peak_mib());
}

fn volumes(cluster: &Cluster, stage: &str) {
    let (mut kubectl, mut table, mut json) =
        (cluster.command(tools::kubectl()), cluster.command(binary()), cluster.command(binary()));
    kubectl.args(["get", "pv,pvc,pods", "-A", "-o", "json"]);
    table.arg("volumes").run().succeeds_with(&[&format!("Total: {CLAIMS} ")]);
    json.args(["volumes", "-o", "json"]);
    let costs = in_turns(&[kubectl, table, json], RUNS);
    for (name, cost) in ["kubectl get pv,pvc,pods -A -o json", "volumes", "volumes -o json"].iter().zip(&costs) {
        let share = cost.seconds / costs[0].seconds;
        println!("{name}, {stage}: {:.2} s, {share:.2} x, peak {:.0} MiB", cost.seconds, cost.peak_mib);
    }
}

fn doctor(cluster: &Cluster) -> Command {
    let mut command = cluster.command(binary());
    command.arg("doctor");
    command
}

fn growth() {
    let with_values = |api: &Api, number: usize| {
        let name = format!("app-{number}");
        flux::create_ready(api, &with_values_from(api, flux::release("default", &name)));
    };
    let in_chain = |api: &Api, number: usize| match flux::release("default", &format!("app-{number}")) {
        first if number == 0 => flux::create_stalled(api, &first, "namespaces \"missing\" not found"),
        release => flux::create_waiting(api, release, &format!("default/app-{}", number - 1)),
    };
    for (name, size, one) in
        [("releases with valuesFrom", 200, with_values as fn(&Api, usize)), ("in a stuck chain", 300, in_chain)]
    {
        let cluster = Cluster::start(Kubernetes::V1_34);
        flux::install(&cluster);
        let [small, large] = [0..size, size..size * 10].map(|numbers| {
            fleet::create_each(numbers.len(), |at| one(cluster.api(), numbers.start + at));
            in_turns(&[doctor(&cluster)], RUNS)[0].seconds
        });
        println!("doctor, {size} {name}: {small:.2} s, and ten times as many {large:.2} s: {:.1} x", large / small);
    }
}

fn namespace(number: usize) -> String {
    format!("team-{}", number % NAMESPACES)
}

fn create(api: &Api, count: usize, one: fn(&Api, usize)) {
    fleet::create_each(count, |number| one(api, number));
}

/// A HelmRelease and Helm's Secret for it. The first hundred are stuck in ten chains, and one in ten has `valuesFrom`.
fn release(api: &Api, number: usize) {
    let (namespace, name) = (namespace(number), format!("app-{number}"));
    let labels = json!({"owner": "helm", "name": name, "status": "deployed", "version": "1"});
    let metadata = json!({"namespace": namespace, "name": format!("sh.helm.release.v1.{name}.v1"), "labels": labels});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"release": "x".repeat(20_000)}});
    api.create(&secret).succeeds();

    let mut release = flux::release(&namespace, &name).with(json!({"spec": {"values": {
        "image": {"repository": "example.com/app", "tag": "1.2.3"},
        "persistence": {"enabled": true, "size": "1Gi"},
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "256Mi"}},
        "ingress": {"enabled": true, "hosts": [{"host": format!("{name}.example.com"), "paths": ["/"]}]},
    }}}));
    if number % 10 == 9 {
        release = with_values_from(api, release);
    }
    match number {
        0..10 => flux::create_stalled(api, &release, &format!("namespaces \"missing-{number}\" not found")),
        10..100 => flux::create_waiting(api, release, &format!("{}/app-{}", self::namespace(number - 10), number - 10)),
        _ => flux::create_ready(api, &release),
    }
}

fn with_values_from(api: &Api, release: Value) -> Value {
    let metadata = &release["metadata"];
    api.create(
        &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"values.yaml": "a: 1"}}),
    )
    .succeeds();
    let source = json!({"kind": "ConfigMap", "name": metadata["name"]});
    release.with(json!({"spec": {"valuesFrom": [source]}}))
}

/// With the labels and annotations that Helm and the controllers leave on them.
fn bound_claim(api: &Api, number: usize) {
    let (namespace, name, release) =
        (namespace(number), format!("data-{number}"), format!("app-{}", number % RELEASES));
    let volume = format!("pvc-00000000-0000-4000-8000-{number:012}");
    let claim = objects::claim_of_class(&namespace, &name, "standard").with(json!({
        "metadata": {
            "labels": {"app.kubernetes.io/name": "app", "app.kubernetes.io/instance": release, "app.kubernetes.io/managed-by": "Helm"},
            "annotations": {
                "meta.helm.sh/release-name": release,
                "meta.helm.sh/release-namespace": namespace,
                "pv.kubernetes.io/bind-completed": "yes",
                "pv.kubernetes.io/bound-by-controller": "yes",
                "volume.beta.kubernetes.io/storage-provisioner": PROVISIONER,
                "volume.kubernetes.io/storage-provisioner": PROVISIONER,
            },
        },
        "spec": {"volumeName": volume},
    }));
    let uid = api.create(&claim).succeeds()["metadata"]["uid"].take();
    api.set_status(
        &claim,
        &json!({"phase": "Bound", "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}}),
    )
    .succeeds();
    let volume = objects::volume(&volume).with(json!({
        "metadata": {"annotations": {"pv.kubernetes.io/provisioned-by": PROVISIONER}},
        "spec": {"storageClassName": "standard", "claimRef": {"namespace": namespace, "name": name, "uid": uid}},
    }));
    api.create(&volume).succeeds();
    api.set_status(&volume, &json!({"phase": "Bound"})).succeeds();
}

/// A Deployment's, with a claim and 2 kB of environment.
fn running_pod(api: &Api, number: usize) {
    let (namespace, owner) = (namespace(number), format!("app-{}-5d8f7c9b6", number % RELEASES));
    let controller =
        json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": owner, "uid": owner, "controller": true});
    let metadata = json!({"name": format!("{owner}-{number}"), "labels": {"pod-template-hash": "5d8f7c9b6"}, "ownerReferences": [controller]});
    let mut spec =
        objects::deployment_mounting("", "app", &format!("data-{}", number % CLAIMS))["spec"]["template"]["spec"]
            .take();
    spec["containers"][0]["env"] =
        (0..20).map(|at| json!({"name": format!("V{at}"), "value": "x".repeat(100)})).collect();
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}).with(
        json!({"metadata": {"namespace": namespace}, "spec": {"nodeName": format!("node-{}", number % fleet::NODES)}}),
    );
    api.create(&pod).succeeds();
    api.set_status(&pod, &json!({"phase": "Running"})).succeeds();
}
