//! The forms of a server's address, and how its certificate is verified.

use std::io::Write;
use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::json;

use super::stand_ins::{Listener, read_head};
use super::{MARKER, User};
use rig::{Http, Port, Process, eventually, tools};

pub fn tls_settings(user: &User) {
    let port = user.cluster.port();
    user.with_cluster(json!({"server": format!("https://{port}/")})).works();
    // The certificate names only 127.0.0.1.
    let by_name = format!("https://localhost:{}", port.number());
    user.with_cluster(json!({"server": by_name})).fails_with(&["no answer from localhost", "certificate"]);
    user.with_cluster(json!({"server": by_name, "tls-server-name": "127.0.0.1"})).works();
    let unverified = json!({"server": by_name, "certificate-authority": null, "insecure-skip-tls-verify": true});
    user.with_cluster(unverified).env("SSL_CERT_FILE", &user.path("absent")).works();
    let system_roots = || user.with_cluster(json!({"certificate-authority": null}));
    system_roots().fails_with(&["certificate"]);
    system_roots().env("SSL_CERT_FILE", &user.path("api.crt")).works();

    let closed = Port::reserve();
    user.with_cluster(json!({"server": format!("https://user:{MARKER}@{closed}")}))
        .fails_with(&[&format!("no answer from {closed}")]);
    for server in
        ["", "/", "https://", "a b", ":6443", "?a", "ftp://127.0.0.1", &format!("{closed}/{}", "a".repeat(65_505))]
    {
        user.with_cluster(json!({"server": server})).doctor_fails_with(&["server must be a URL"]);
    }
}

pub fn plain_http(user: &User) {
    for (prefix, scheme) in [("", ""), ("/clusters/c-1", "http://")] {
        let port = Port::reserve();
        let mut kubectl = user.cluster.command(tools::kubectl());
        kubectl.args(["proxy", &format!("--port={}", port.number()), &format!("--api-prefix={prefix}/")]);
        let _proxy = Process::spawn(&mut kubectl, user.path("proxy.log").as_ref());
        eventually("kubectl proxy answers", || Http::plain().get(&format!("http://{port}{prefix}/version")).success());
        user.with_cluster(json!({"server": format!("{scheme}{port}{prefix}")})).works();
    }
    let no_scheme = json!({"server": user.cluster.port().to_string()});
    user.with_cluster(no_scheme).fails_with(&["HTTP request to an HTTPS server"]);

    let eavesdropper = Listener::start(|mut client, seen| seen.push(read_head(&mut client)));
    user.with_cluster(json!({"server": eavesdropper.port.to_string()})).doctor_fails_with(&["no answer"]);
    let request = eavesdropper.take_seen().concat();
    assert!(request.starts_with("GET /version") && !request.contains(&user.token), "a token went out in the clear");
}

pub fn throttling(user: &User) {
    let has_throttled = AtomicBool::new(false);
    let server = Listener::start(move |mut client, seen| {
        seen.push(read_head(&mut client));
        let status = if has_throttled.swap(true, SeqCst) { 500 } else { 429 };
        write!(client, "HTTP/1.1 {status} -\r\nRetry-After: 1\r\nConnection: close\r\n\r\n").unwrap();
    });
    user.with_cluster(json!({"server": server.port.to_string()})).doctor_fails_with(&["HTTP 500"]);
    let requests = server.take_seen();
    assert_eq!(requests[0], requests[1]);
}

pub fn taken_port(user: &User) {
    let (port, health) = (Port::reserve(), Port::reserve());
    let _holder = TcpListener::bind(port.address()).unwrap();
    let serve = ["serve", &format!("--listen={port}"), &format!("--health-listen={health}")];
    let output = user.with_cluster(json!({})).ours(&serve, "");
    output.fails_with(&[&format!("cannot listen on {port}"), "ports.webhook", "EKS Fargate"]);
}
