//! Certificates change while calls go on.

use std::collections::HashSet;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::traffic::{Traffic, bad_class, fail_closed};
use rig::objects::With;
use rig::{Cluster, Kubernetes, NAME, Replica, Run, Scratch, Wire, eventually, repository};

/// The API server keeps its connections, so only our own handshake shows which certificate a new connection gets.
fn served(replica: &Replica, ca: &str) -> Vec<u8> {
    let wire = Wire::open(replica.webhook.address(), "storage-gate.storage-gate.svc", ca);
    wire.expect("the served certificate is not trusted").server_certificate()
}

fn signing_ca(cluster: &Cluster) -> String {
    let secret = cluster.api().get(&format!("/api/v1/namespaces/{NAME}/secrets/{NAME}-certs")).succeeds();
    String::from_utf8(BASE64_STANDARD.decode(secret["data"]["ca.crt"].as_str().unwrap()).unwrap()).unwrap()
}

#[test]
fn two_replicas_agree_on_one_ca_and_rotate_it_with_no_failed_call() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let builder = cluster.gate().through_service().replicas(2).values(fail_closed());
    let mut gate = builder.arg("--certificate-lifetime=10s").start();
    let first_ca = signing_ca(&cluster);
    assert_eq!(gate.ca_bundle(), first_ca);
    assert_eq!(gate.log().matches("stored the certificate authorities").count(), 1);

    let mut leaves = HashSet::new();
    Traffic::during(&cluster, |traffic| {
        eventually("a second CA signs for both replicas", || {
            traffic.keeps_flowing();
            let (bundle, signer) = (gate.ca_bundle(), signing_ca(&cluster));
            leaves.extend(gate.replicas.iter().map(|replica| served(replica, &bundle)));
            let signed = |replica: &Replica| {
                Wire::open(replica.webhook.address(), "storage-gate.storage-gate.svc", &signer).is_ok()
            };
            signer != first_ca && gate.replicas.iter().all(signed)
        });
    });
    assert!(leaves.len() > 4, "the leaves were not renewed");
    assert!(gate.ca_bundle().contains(&first_ca), "the old CA left the bundle before it expired");

    // A new replica makes the API server do a new TLS handshake.
    gate.restart_with(&[]);
    cluster.api().create(&bad_class()).fails_with(403, &["[misplaced-field]"]);
}

#[test]
fn replaced_files_are_served_and_broken_ones_are_not() {
    let folder = Scratch::default();
    let issue = || folder.command(repository("certs/own-ca.sh")).arg(folder.root()).run().succeeds();
    issue();
    let ca = fs::read_to_string(folder.path("ca.crt")).unwrap();
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster
        .gate()
        .through_service()
        .values(fail_closed().with(json!({"certificates": {"source": "secret", "secretName": "mine", "caBundle": ca}})))
        .arg(format!("--tls-cert={}", folder.path("tls.crt")))
        .arg(format!("--tls-key={}", folder.path("tls.key")))
        .start();
    let replica = &gate.replicas[0];

    Traffic::during(&cluster, |traffic| {
        let first = served(replica, &ca);
        let first_key = fs::read(folder.path("tls.key")).unwrap();
        issue();
        eventually("the new certificate is served", || served(replica, &ca) != first);
        let second = served(replica, &ca);

        let breakages =
            [("tls.key", &first_key[..], "the key does not belong"), ("tls.crt", b"oops", "contains no certificate")];
        for (file, content, complaint) in breakages {
            let before = replica.log().matches(complaint).count();
            folder.write(file, content);
            eventually("the broken file is noticed", || replica.log().matches(complaint).count() > before);
            traffic.keeps_flowing();
            assert_eq!(served(replica, &ca), second);
            assert!(replica.is_ready());
        }
        issue();
        eventually("a fixed pair is served", || served(replica, &ca) != second);
    });
}

#[test]
fn a_secret_of_a_later_format_is_left_whole() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let mut gate = cluster.gate().install();
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": NAME, "name": "storage-gate-certs"}});
    let stored = cluster.api().patch(&secret, &json!({"stringData": {"format": "2", "authority": "x"}})).succeeds();

    let replica = gate.spawn_replica();
    eventually("readiness names the cause", || replica.get("/readyz").text.contains("its format is \"2\""));
    assert_eq!(cluster.api().read(&secret).succeeds(), stored);
}
