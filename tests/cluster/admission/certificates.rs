//! storage-gate's own CA, and certificates from `certs/own-ca.sh`.

use std::fs;

use serde_json::json;

use super::NO_DEFAULT;
use rig::{CHART, Cluster, Helm, Kubernetes, NAME, Run, Scratch, eventually, objects, repository};

#[test]
fn the_ca_bundle_and_the_secret_come_back_when_erased() {
    let cluster = Cluster::start(Kubernetes::V1_29);
    let mut gate = cluster.gate().start();
    let ca = gate.ca_bundle();

    let erase = r#"[{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}]"#;
    cluster.kubectl(&["patch", "validatingwebhookconfiguration", NAME, "--type=json", "-p", erase]).succeeds();
    eventually("the same caBundle is back", || gate.ca_bundle() == ca);

    // This replaces both configurations and the Secret with the chart's empty ones.
    cluster.helm_version(Helm::V3_19, &["upgrade", NAME, CHART, "-n", NAME, "--reuse-values", "--force"]).succeeds();
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": NAME, "name": "storage-gate-certs"}});
    let is_filled = || cluster.api().read(&secret).json()["data"].is_object();
    eventually("both are filled in again", || is_filled() && !gate.ca_bundle().is_empty());
    gate.wait_until_called();

    cluster.api().delete(&secret).succeeds();
    eventually("the Secret is back", is_filled);
    gate.wait_until_called();
}

#[test]
fn the_scripts_certificate_serves_and_renews_under_one_ca() {
    let folder = Scratch::default();
    let script = || folder.command(repository("certs/own-ca.sh"));
    let read = |name| fs::read_to_string(folder.path(&format!("my certs/{name}"))).unwrap();
    script().run().fails_with(&["usage:"]);
    script().args([&folder.path("my certs"), "a,DNS:b"]).run().fails_with(&["not a host name"]);

    script().arg(folder.path("my certs")).run().succeeds();
    let (ca, first) = (read("ca.crt"), read("tls.crt"));
    script().arg(folder.path("my certs")).run().succeeds();
    assert!(read("ca.crt") == ca && read("tls.crt") != first);

    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster
        .gate()
        .through_service()
        .values(json!({"certificates": {"source": "secret", "secretName": "mine", "caBundle": ca}}))
        .arg(format!("--tls-cert={}", folder.path("my certs/tls.crt")))
        .arg(format!("--tls-key={}", folder.path("my certs/tls.key")))
        .start();
    cluster.apply(objects::claim("default", "data")).fails_with(&[NO_DEFAULT]);
    assert_eq!(gate.ca_bundle(), ca);
}

#[test]
fn no_private_key_is_kept_in_certs() {
    for entry in fs::read_dir(repository("certs")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap_or_default();
        assert!(!text.contains("PRIVATE KEY"), "{} holds a private key", path.display());
    }
}
