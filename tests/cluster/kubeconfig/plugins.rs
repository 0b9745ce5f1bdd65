//! Credential plugins. Each is a shell script that notes what it was asked.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use x509_parser::x509::X509Version;

use super::stand_ins::http_proxy;
use super::{MARKER, User};
use rig::NAME;
use rig::objects::{self, With};

const API_VERSION: &str = "client.authentication.k8s.io/v1";

/// A user entry for a plugin that runs `script`, named by a path relative to the kubeconfig.
fn plugin(user: &User, script: &str) -> Value {
    let runs = user.write("runs", "");
    let text = format!("#!/bin/sh\necho $KUBERNETES_EXEC_INFO >>'{runs}'\n{script}\n");
    fs::set_permissions(user.write("bin/made-up-login", text), Permissions::from_mode(0o755)).unwrap();
    json!({"exec": {
        "apiVersion": API_VERSION,
        "command": "bin/made-up-login",
        "args": [MARKER],
        "env": [{"name": "PASSWORD", "value": MARKER}],
        "interactiveMode": "IfAvailable",
    }})
}

fn printing(status: Value) -> String {
    let credential = json!({"apiVersion": API_VERSION, "kind": "ExecCredential", "status": status});
    format!("[ \"$1 $PASSWORD\" = '{MARKER} {MARKER}' ] && printf '%s' '{credential}'")
}

/// What the plugin was asked at each run since the last call.
fn take_runs(user: &User) -> Vec<Value> {
    let runs = fs::read_to_string(user.path("runs")).unwrap();
    user.write("runs", "");
    serde_json::Deserializer::from_str(&runs).into_iter().map(Result::unwrap).collect()
}

pub fn run_once(user: &User) {
    let (certificate, key) = user.ca.issue(X509Version::V3);
    let soon = k8s_openapi::jiff::Timestamp::now() + std::time::Duration::from_secs(59);
    let statuses = [
        json!({"token": user.token, "expirationTimestamp": soon}),
        json!({"token": user.token}),
        json!({"clientCertificateData": certificate, "clientKeyData": key}),
    ];
    for status in statuses {
        let login = plugin(user, &printing(status)).with(json!({"exec": {"provideClusterInfo": true}}));
        let attempt = user.with_login(login);
        attempt.kubectl().succeeds();
        let mut by_kubectl = take_runs(user);
        by_kubectl[0]["spec"]["cluster"].as_object_mut().unwrap().retain(|_, value| !value.is_null());
        attempt.doctor_works();
        assert_eq!(take_runs(user), by_kubectl[..1]);
        attempt.check_works();
        assert_eq!(take_runs(user), by_kubectl[..1]);
    }
    user.with_login(plugin(user, "exit 1").with(json!({"token": user.token}))).works();
    assert!(take_runs(user).is_empty());
}

pub fn failures(user: &User) {
    let changed = |exec| user.with_login(plugin(user, "").with(json!({"exec": exec})));
    changed(json!({"command": "made-up-absent-login", "installHint": "Ask the platform team."}))
        .fails_with(&["cannot run the credential plugin \"made-up-absent-login\"", "Ask the platform team."]);

    let running = |script: &str| user.with_login(plugin(user, script));
    running("echo $1; echo 'Log in first.' >&2; exit 3").fails_with(&["made-up-login\" failed", "Log in first."]);
    running("echo $1").fails_with(&["made-up-login\" printed no ExecCredential"]);
    running(&printing(json!({}))).fails_with(&["neither a token nor a certificate"]);
}

/// The plugin first gives an expired token, then one that is refused, and then storage-gate's own token.
pub fn in_the_server(user: &User) {
    let mut gate = user.cluster.gate().arg("--hold=0").install();
    let script = format!(
        "case $(($(wc -l <'{}'))) in 1) {} ;; 2) {} ;; *) {} ;; esac",
        user.path("runs"),
        printing(json!({"token": MARKER, "expirationTimestamp": "2020-01-01T00:00:00Z"})),
        printing(json!({"token": MARKER})),
        printing(json!({"token": user.cluster.api().token(NAME, NAME)})),
    );
    let proxy = http_proxy(user.cluster.port().address());
    let config = user.config(json!({"proxy-url": format!("http://{}", proxy.port)}), plugin(user, &script));
    gate.kubeconfig = user.write("gate.yaml", config.to_string());
    gate.spawn_replica();
    gate.wait_until_called();
    user.cluster.apply(objects::claim("default", "data")).fails_with(&["[no-default-class]"]);
    assert!(take_runs(user).len() >= 3 && !proxy.take_seen().is_empty());
    assert!(!gate.log().contains(MARKER));
}
