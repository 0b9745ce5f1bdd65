//! Requests that no API server sends. Each is refused, and good calls go on.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::traffic::{Traffic, bad_class, fail_closed};
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, Wire, assert_contains, eventually};

const MIB: usize = 1 << 20;

/// Fails if the server keeps the connection for a minute and a half.
fn read_until_closed(mut stream: &TcpStream) -> Vec<u8> {
    stream.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
    let mut answer = Vec::new();
    let error = stream.read_to_end(&mut answer).err().map(|error| error.kind());
    assert_ne!(error, Some(std::io::ErrorKind::WouldBlock), "the connection was never closed");
    answer
}

#[test]
fn bad_requests_are_refused_in_bounded_time_and_memory() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().values(fail_closed()).start();
    let (address, ca) = (gate.port().address(), gate.ca_bundle());
    let open = || Wire::open(address, "127.0.0.1", &ca).unwrap();
    let sent = |bytes: &str| {
        let mut wire = open();
        wire.send(bytes).unwrap();
        wire
    };
    let post = |body: &str| sent(&(Wire::head("/validate", body.len()) + body)).receive().unwrap();
    let refused = |reply: Option<(u16, String)>, status, cause: &str| {
        assert!(reply.as_ref().is_some_and(|reply| reply.0 == status && reply.1.contains(cause)), "{reply:?}");
    };

    let at_rest = gate.replicas[0].peak_mib();
    Traffic::during(&cluster, |_| {
        let idle: Vec<_> = (0..100).map(|_| (TcpStream::connect(address).unwrap(), open())).collect();
        let mut slow_head = sent("POST /validate HTTP/1.1\r\nHo");
        let mut slow_body = sent(&(Wire::head("/validate", 1000) + "{"));

        refused(sent(&Wire::head("/validate", 1024 * MIB)).receive(), 413, "larger than 8 MiB");
        let mut truncated = sent(&(Wire::head("/validate", 1000) + "{\"kind\":"));
        truncated.finish();
        assert!(truncated.receive().is_none_or(|(status, _)| status == 400));
        refused(Some(post("{\"kind\": \"AdmissionReview\", \"request\": {")), 400, "EOF while parsing");
        refused(Some(post(&"[".repeat(MIB))), 400, "not an AdmissionReview");

        let nested = format!("{}1{}", "[".repeat(100_000), "]".repeat(100_000));
        let release = objects::helm_release("default", "app").with(json!({"spec": {"values": "NESTED"}}));
        let kind = json!({"request": {"kind": {"group": "helm.toolkit.fluxcd.io", "kind": "HelmRelease"}}});
        let review = objects::claim_review(&release).with(kind).to_string().replace("\"NESTED\"", &nested);
        refused(Some(post(&review)), 200, "admitted it unchecked");

        let mut plain = TcpStream::connect(address).unwrap();
        plain.write_all(b"GET / HTTP/1.1\r\nHost: gate\r\n\r\n").unwrap();
        assert!(!read_until_closed(&plain).starts_with(b"HTTP"));

        // Bodies of no declared length, which together are far more than the server may keep in memory.
        thread::scope(|scope| {
            for _ in 0..24 {
                scope.spawn(|| {
                    let mut wire = sent("POST /validate HTTP/1.1\r\nHost: gate\r\nTransfer-Encoding: chunked\r\n\r\n");
                    let chunk = format!("{MIB:x}\r\n{}\r\n", " ".repeat(MIB));
                    let accepted = (0..64).take_while(|_| wire.send(&chunk).is_ok()).count();
                    assert!(accepted < 64, "an endless body was read");
                });
            }
        });

        refused(slow_body.receive(), 408, "did not arrive within 10 s");
        assert_eq!(slow_head.receive(), None);
        for (tcp, mut tls) in idle {
            assert!(read_until_closed(&tcp).is_empty());
            assert_eq!(tls.receive(), None);
        }
    });
    // Half of what the 24 bodies would take together. The allocator keeps a varying number of freed ones for a while.
    let growth = gate.replicas[0].peak_mib() - at_rest;
    assert!(growth < 96.0, "{growth} MiB");
}

#[test]
fn an_update_with_two_objects_of_3_mib_is_judged() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().start();
    let old = bad_class().with(json!({"metadata": {"annotations": {"padding": "x".repeat(3 * MIB)}}}));
    let new =
        old.clone().with(json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "yes"}}}));
    let update =
        json!({"operation": "UPDATE", "oldObject": old, "kind": {"group": "storage.k8s.io", "kind": "StorageClass"}});
    let review =
        objects::claim_review(&new).with(json!({"request": update})).with(json!({"request": {"namespace": null}}));

    let answer = gate.client().post_json(&gate.url("/validate"), review.to_string()).succeeds();
    let message = answer["response"]["status"]["message"].as_str().unwrap();
    assert!(message.contains("[ignored-default-marker]") && message.contains("\"yes\""), "{message}");
    assert!(!message.contains("[misplaced-field]"), "{message}");
}

#[test]
fn idle_connections_and_stalled_uploads_make_way_for_the_api_server() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let gate = cluster.gate().values(fail_closed()).start();
    let (address, api) = (gate.port().address(), cluster.api().dry_run());
    let evictions = |what| gate.metrics().sum("storage_gate_evictions_total", &[("what", what)]);

    let stall = |_| {
        let mut wire = Wire::open(address, "127.0.0.1", &gate.ca_bundle()).unwrap();
        wire.send(Wire::head("/validate", 8 * MIB) + &" ".repeat(MIB)).unwrap();
        wire
    };
    let _stalled = [0, 1].map(stall);
    let large = bad_class().with(json!({"metadata": {"annotations": {"padding": "x".repeat(100_000)}}}));
    eventually("an upload is dropped", || {
        api.create(&large).fails_with(403, &["[misplaced-field]"]);
        evictions("upload") > 0.0
    });

    let _idle: Vec<_> = (0..1100).map(|_| TcpStream::connect(address).unwrap()).collect();
    // The API server's connection is among the first to be dropped, and a call at that very moment would fail.
    eventually("connections are dropped", || evictions("connection") > 50.0);
    api.create(&bad_class()).fails_with(403, &["[misplaced-field]"]);
    assert_contains(&gate.log(), &["dropping the longest idle", "\"what\":\"upload\"", "\"what\":\"connection\""]);
}
