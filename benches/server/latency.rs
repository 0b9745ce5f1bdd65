//! How much longer it takes to create an object, through two API servers side by side: one with a null webhook, one with
//! the chart.

use std::time::Instant;

use serde_json::{Value, json};

use crate::null_webhook::NullWebhook;
use crate::{fleet, median, report, reviews};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, NAME, eventually};

const WARM_UP: usize = 200;
const OBJECTS: usize = 1000;
/// Objects sent to one server before it is the other's turn.
const BATCH: usize = 25;

pub fn run() {
    let clusters = [(); 2].map(|()| Cluster::start(Kubernetes::V1_34));
    for cluster in &clusters {
        cluster.api().create(&objects::csi_driver(reviews::DRIVER)).succeeds();
        let late = json!({"volumeBindingMode": "WaitForFirstConsumer"});
        cluster.api().create(&reviews::default_class().with(late)).succeeds();
        fleet::create_nodes(cluster.api(), reviews::DRIVER);
    }
    let ([yardstick, gated], null) = (&clusters, NullWebhook::start());
    let to_null = json!({"url": format!("https://{}/validate", null.port), "caBundle": k8s_openapi::ByteString(null.ca.clone().into())});
    let rule = |group, resource| json!({"apiGroups": [group], "apiVersions": ["v1"], "resources": [resource], "operations": ["CREATE"]});
    let entry = json!({
        "name": "null.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": to_null,
        "rules": [rule("", "persistentvolumeclaims"), rule("apps", "deployments")],
    });
    yardstick.api().create(&configuration("Validating").with(json!({"webhooks": [entry]}))).succeeds();

    let gate = gated.gate().start();
    let through_gate = |figure: &str, object: &dyn Fn(usize) -> Value| {
        let spent = || {
            let reads = gate.metrics().sum("storage_gate_live_reads_total", &[]);
            [gate.replicas[0].cpu_time().as_secs_f64() * 1e6, reads].map(|total| total / (WARM_UP + OBJECTS) as f64)
        };
        let before = spent();
        compare(figure, &clusters, object);
        let after = spent();
        let (cpu, reads) = (after[0] - before[0], after[1] - before[1]);
        report("  The gate's part in each", format!("{cpu:.0} µs of CPU, {reads:.1} live reads"));
    };
    through_gate("Creating a claim, against the null webhook", &|at| reviews::claim(&format!("data-{at}")));
    through_gate("Creating a Deployment among 1,000 Nodes, against the same", &|at| {
        objects::deployment_mounting("default", &format!("app-{at}"), &format!("data-{at}"))
            .with(json!({"spec": {"strategy": {"type": "Recreate"}}}))
    });

    // The API server's share: the chart's entries, with the null webhook behind them. A running gate would put its
    // `caBundle` back, and a call that failed open would go unnoticed.
    drop(gate);
    for sort in ["Mutating", "Validating"] {
        let mut stored = gated.api().read(&configuration(sort)).succeeds();
        for entry in stored["webhooks"].as_array_mut().unwrap() {
            (entry["clientConfig"], entry["failurePolicy"]) = (to_null.clone(), json!("Fail"));
        }
        gated.api().replace(&stored).succeeds();
    }
    eventually("the null webhook is called", || gated.api().dry_run().create(&reviews::claim("probe")).status == 201);
    compare("A claim, with the chart's entries and a null handler", &clusters, |at| reviews::claim(&format!("a-{at}")));
    gated.api().delete(&configuration("Mutating")).succeeds();
    compare("The same with only its validating entries", &clusters, |at| reviews::claim(&format!("b-{at}")));
}

fn configuration(sort: &str) -> Value {
    let kind = format!("{sort}WebhookConfiguration");
    json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": NAME}})
}

fn compare(figure: &str, clusters: &[Cluster; 2], object: impl Fn(usize) -> Value) {
    let mut samples = [Vec::new(), Vec::new()];
    for batch in (0..WARM_UP + OBJECTS).step_by(BATCH) {
        for (cluster, samples) in clusters.iter().zip(&mut samples) {
            for index in batch..batch + BATCH {
                let object = object(index);
                let start = Instant::now();
                let reply = cluster.api().create(&object);
                samples.extend((index >= WARM_UP).then(|| start.elapsed().as_secs_f64() * 1e3));
                reply.succeeds_quietly();
            }
        }
    }
    let [yardstick, ours] = samples.map(median);
    report(figure, format!("{ours:.2} ms against {yardstick:.2} ms: {:.2} x", ours / yardstick));
}
