//! HelmReleases at admission. No Flux controller runs; its CRDs and its way of applying do.

mod checks;
mod injection;

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Gate, eventually};

fn release(name: &str, spec: Value) -> Value {
    objects::helm_release("default", name).with(json!({"spec": spec}))
}

/// Installs Flux's CRDs and the releases' source, and waits until the running webhook has noticed.
fn install_flux(cluster: &Cluster, gate: &Gate) {
    cluster.install_flux_crds();
    let source = json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1",
        "kind": "HelmRepository",
        "metadata": {"namespace": "default", "name": "charts"},
        "spec": {"interval": "1h", "url": "https://charts.example.com"},
    });
    cluster.api().create(&source).succeeds();
    eventually("the gate watches HelmReleases", || {
        gate.metrics().sum("storage_gate_watch_up", &[("resource", "helmreleases")]) == 1.0
    });
}
