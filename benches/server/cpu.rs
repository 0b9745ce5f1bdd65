//! CPU per review and peak memory, in an empty cluster and in a large one.

use serde_json::{Value, json};

use crate::load::Target;
use crate::null_webhook::NullWebhook;
use crate::{fleet, median, report, reviews};
use rig::objects::{self, With};
use rig::{Cluster, Gate, Kubernetes};

const ROUNDS: usize = 9;
const ADMITTED: &str = r#""allowed":true}"#;

pub fn run() {
    let [empty, large] = [(); 2].map(|()| Cluster::start(Kubernetes::V1_34));
    for cluster in [&empty, &large] {
        cluster.api().create(&objects::csi_driver(reviews::DRIVER)).succeeds();
        cluster.api().create(&reviews::default_class()).succeeds();
    }
    let (claim, class) = reviews::of_claim_and_bad_class(&empty);
    fill(&large);
    let (gate, large_gate, null) = (empty.gate().start(), large.gate().start(), NullWebhook::start());
    let (ca, large_ca) = (gate.ca_bundle(), large_gate.ca_bundle());
    let null_target = Target { process: &null.process, address: null.port.address(), ca: &null.ca };

    // In turns, so that a change in the machine's speed falls on all alike.
    let rounds: Vec<_> = (0..ROUNDS)
        .map(|_| {
            [
                null_target.cpu_per_review(&claim, r#""allowed":true"#),
                target(&gate, &ca).cpu_per_review(&claim, ADMITTED),
                target(&large_gate, &large_ca).cpu_per_review(&claim, ADMITTED),
                null_target.cpu_per_review(&class, r#""allowed":true"#),
                target(&gate, &ca).cpu_per_review(&class, "[misplaced-field]"),
            ]
        })
        .collect();
    let compare = |figure: &str, ours: usize, base: usize| {
        let of = |column: usize| median(rounds.iter().map(|round| round[column]).collect());
        let ratio = median(rounds.iter().map(|round| round[ours] / round[base]).collect());
        report(figure, format!("{:.1} µs against {:.1} µs: {ratio:.2} x", of(ours), of(base)));
    };
    compare(&format!("CPU per admitted claim ({} bytes), against the null webhook", claim.len()), 1, 0);
    compare(&format!("CPU per denied class ({} bytes), against the null webhook", class.len()), 4, 3);
    compare("CPU per admitted claim, large cluster against empty", 2, 1);
    report("Peak memory, null webhook", format!("{:.1} MiB", null.process.peak_mib()));
    report("Peak memory, empty cluster", format!("{:.1} MiB", gate.replicas[0].peak_mib()));
    report("Peak memory, large cluster", format!("{:.1} MiB", large_gate.replicas[0].peak_mib()));
    drop(large_gate);
    report("Start to ready, large cluster", format!("{:.0} ms", crate::start::time_to_ready(&large)));
}

fn target<'a>(gate: &'a Gate, ca: &'a str) -> Target<'a> {
    Target { process: &gate.replicas[0], address: gate.port().address(), ca }
}

/// 10,000 bound volumes, 1,000 Nodes, 1,000 namespaces and 1,000 HelmReleases with about 2 kB of values each.
fn fill(cluster: &Cluster) {
    cluster.install_flux_crds();
    let values: serde_json::Map<_, _> =
        (0..40).map(|key| (format!("section{key}"), json!({"enabled": true, "image": "shop:1.2.3"}))).collect();
    let fill_namespace = |index: usize| {
        let namespace = format!("team-{index}");
        let create = |object: Value| cluster.api().create(&object).succeeds();
        create(objects::namespace(&namespace));
        let base = json!([{"namespace": "team-0", "name": "base"}]);
        create(objects::helm_release(&namespace, "app").with(json!({"spec": {"values": values, "dependsOn": base}})));
        for volume in 0..10 {
            let claim =
                json!({"namespace": namespace, "name": format!("data-{volume}"), "uid": format!("{index}-{volume}")});
            create(
                objects::volume(&format!("disk-{index}-{volume}"))
                    .with(json!({"spec": {"storageClassName": "gp3", "claimRef": claim}})),
            );
        }
    };
    fleet::create_each(1000, fill_namespace);
    fleet::create_nodes(cluster.api(), reviews::DRIVER);
}
