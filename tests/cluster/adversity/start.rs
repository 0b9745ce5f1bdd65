//! A mistake in the set-up stops the server before it connects to a cluster.

use rig::{Cluster, Kubernetes, Run, Scratch, binary};

#[test]
fn a_bad_flag_is_named() {
    let folder = Scratch::default();
    for (flag, parts) in [
        ("--hold=soon", ["--hold", "60s or 2m"]),
        ("--listen=10250", ["--listen", "socket address"]),
        ("--expected-class=My Class", ["--expected-class", "lower-case"]),
        ("--tls-cert=tls.crt", ["--tls-key", "required"]),
        ("--config=missing.yaml", ["missing.yaml", "No such file"]),
    ] {
        folder.command(binary()).args(["serve", flag]).run().fails_with(&parts);
    }
}

#[test]
fn a_bad_configuration_is_named_with_its_key_and_line() {
    let folder = Scratch::default();
    for (text, parts) in [
        ("mode: warn\nmoed: warn\n", ["line 2", "moed"]),
        ("# a trial\n\nmode: audit\n", ["line 3", "mode: audit"]),
        ("rules:\n  misplaced-field: warn\n  no-defualt-class: off\n", ["line 3", "Did you mean \"no-default-class\""]),
        ("rules:\n  misplaced-field: allow\n", ["line 2", "misplaced-field: allow"]),
        ("drivers:\n- name: a.example.com\n  parameters:\n    size: {type: big}\n", ["line 4", "type: big"]),
        (
            "drivers:\n- name: a.example.com\n  checks:\n  - {when: [size set], problem: p, fix: f}\n",
            ["line 2", "\"size\""],
        ),
    ] {
        let file = folder.write("gate.yaml", text);
        folder.command(binary()).args(["serve", "--config", &file]).run().fails_with(&["gate.yaml"]).fails_with(&parts);
    }
}

#[test]
fn unusable_certificate_files_are_named() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    let junk = cluster.scratch().write("tls.crt", "junk");
    let mut serve = cluster.command(binary());
    serve.args([
        "serve",
        "--listen=127.0.0.1:0",
        "--health-listen=127.0.0.1:0",
        "--tls-cert",
        &junk,
        "--tls-key",
        &junk,
    ]);
    serve.run().fails_with(&["--tls-cert", "tls.crt", "contains no certificate"]);
}
