//! How much longer it takes to create a claim, through two API servers side by side: one with the gate, one without.

use std::time::Instant;

use serde_json::json;

use crate::null_webhook::NullWebhook;
use crate::rig::{Cluster, Kubernetes, NAME, objects};
use crate::{median, report, reviews};

const WARM_UP: usize = 200;
const CLAIMS: usize = 1500;
/// Claims sent to one server before it is the other's turn.
const BATCH: usize = 25;

pub fn run() {
    let [plain, gated] = [(); 2].map(|()| Cluster::start(Kubernetes::V1_34));
    for cluster in [&plain, &gated] {
        cluster.api().create(&objects::csi_driver(reviews::DRIVER)).succeeds();
        cluster.api().create(&reviews::default_class()).succeeds();
    }
    let gate = gated.gate().through_service().start();
    let calls = || ["mutate", "validate"].map(|webhook| gate.metrics().reviews(webhook)).iter().sum::<u64>();
    let before = calls();
    compare("Creating a claim, with the gate against without", "gate", &plain, &gated);
    report("Webhook calls for each claim", format!("{:.2}", (calls() - before) as f64 / (WARM_UP + CLAIMS) as f64));

    // The floor: one call to a webhook that decides nothing, with no selectors or conditions to evaluate.
    drop(gate);
    gated.helm(&["uninstall", NAME, "-n", NAME]).succeeds();
    let null = NullWebhook::start();
    let bundle = k8s_openapi::ByteString(null.ca.clone().into());
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "null"},
        "webhooks": [{
            "name": "null.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {"url": format!("https://{}/validate", null.port), "caBundle": bundle},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["persistentvolumeclaims"], "operations": ["CREATE"]}],
        }],
    });
    gated.api().create(&configuration).succeeds();
    compare("Creating a claim, with the null webhook against without", "null", &plain, &gated);
}

fn compare(figure: &str, prefix: &str, plain: &Cluster, gated: &Cluster) {
    let mut samples = [Vec::new(), Vec::new()];
    for batch in (0..WARM_UP + CLAIMS).step_by(BATCH) {
        for (cluster, samples) in [plain, gated].into_iter().zip(&mut samples) {
            for index in batch..batch + BATCH {
                let claim = reviews::claim(&format!("{prefix}-{index}"));
                let start = Instant::now();
                let reply = cluster.api().create(&claim);
                samples.extend((index >= WARM_UP).then(|| start.elapsed().as_secs_f64() * 1e3));
                reply.succeeds_quietly();
            }
        }
    }
    let [without, with] = samples.map(median);
    report(figure, format!("{with:.2} ms against {without:.2} ms: {:.2} x", with / without));
}
