//! Which files are read, and what their fields mean.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{MARKER, User};
use rig::objects::With;
use rig::{Run, tools};

pub fn lists_and_contexts(user: &User) {
    let good = user.config(json!({}), json!({"token": user.token}));
    let unset = json!({"apiVersion": "v1", "kind": "Config", "current-context": "", "clusters": null, "users": null});
    let list = [
        user.path("absent.yaml"),
        String::new(),
        user.write("empty.yaml", ""),
        user.write("comment.yaml", "# nothing yet\n"),
        user.write("unset.yaml", unset.to_string()),
        user.write("good.yaml", good.to_string()),
        user.write("later.yaml", user.config(json!({}), json!({"token": MARKER})).to_string()),
        String::new(),
    ];
    user.attempt(&"").env("KUBECONFIG", &list.join(":")).works();
    user.attempt(&"").flag(&format!("--kubeconfig={}", list[5])).works();
    user.attempt(&good)
        .flag(&format!("--kubeconfig={}", list[0]))
        .fails_with(&["failed to read kubeconfig", "absent.yaml"]);
    user.write("home/.kube/config", good.to_string());
    user.attempt(&"").env("KUBECONFIG", "").env("HOME", &user.path("home")).works();

    let utf16: Vec<_> = format!("\u{feff}{good}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    user.attempt(&"").env("KUBECONFIG", &user.write("utf16.yaml", utf16)).works();

    let no_current = good.with(json!({"current-context": ""}));
    user.attempt(&no_current).flag("--context=test").works();
    user.attempt(&no_current).flag("--context=tset").fails_with(&["no context \"tset\". Did you mean \"test\"?"]);
    // Here kubectl would try localhost:8080, which is not ours.
    user.attempt(&no_current).doctor_fails_with(&["no current-context; pass --context"]);
    user.attempt(&"").doctor_fails_with(&["set KUBECONFIG or pass --kubeconfig"]);
}

/// kubectl writes null and empty fields, also for entries that are unfinished. Other tools write through its library.
pub fn written_by_kubectl(user: &User) {
    let attempt = user.attempt(&"");
    let commands = [
        format!("set-cluster test --server=https://{}", user.cluster.port()),
        format!("set-cluster test --embed-certs --certificate-authority={}", user.path("api.crt")),
        format!("set-credentials test --token={}", user.token),
        "set-context test --cluster=test --user=test".into(),
        "use-context test".into(),
        "set-cluster unfinished".into(),
        "set-context unfinished --namespace=shop".into(),
        "set-credentials unfinished".into(),
        "set-credentials provider --auth-provider=oidc".into(),
        "set-credentials plugin --exec-command=made-up-login --exec-api-version=client.authentication.k8s.io/v1beta1"
            .into(),
    ];
    for command in commands {
        let mut kubectl = user.cluster.command(tools::kubectl());
        kubectl.env("KUBECONFIG", user.path("tried.yaml")).arg("config").args(command.split(' ')).run().succeeds();
    }
    attempt.works();
    let written = std::fs::read_to_string(user.path("tried.yaml")).unwrap();
    assert!(["args: null", "env: null"].iter().all(|field| written.contains(field)), "{written}");
    // Releases before 1.34 also write this.
    user.attempt(&format!("{}preferences: {{}}\n", written.replace("preferences: {}\n", ""))).works();
}

pub fn fields(user: &User) {
    user.write("token", format!("{}\r\n", user.token));
    user.attempt(&user.config(json!({"certificate-authority": "api.crt"}), json!({"tokenFile": "token"}))).works();
    user.with_login(json!({"token": MARKER, "tokenFile": "token"})).works();
    user.with_login(json!({"token": user.token, "tokenFile": "absent"})).works();

    let encoded = BASE64_STANDARD.encode(user.cluster.ca());
    let wrapped = format!("{}\n{}\n", &encoded[..64], &encoded[64..]);
    let cluster = json!({
        "certificate-authority": "", "certificate-authority-data": wrapped, "proxy-url": "", "tls-server-name": "",
    });
    let login = json!({
        "token": "", "tokenFile": "token", "client-certificate": "", "client-key-data": "", "username": "", "as": "",
    });
    let mut config = user.config(cluster, login);
    config["contexts"][0]["context"]["namespace"] = json!("");
    user.attempt(&config).works();

    let impersonating = |groups| json!({"token": user.token, "as": "visitor", "as-groups": groups});
    user.with_login(impersonating(json!(["guests", "system:masters"]))).works();
    let guest = user.with_login(impersonating(json!(["guests"])));
    guest.kubectl().fails_with(&["Forbidden"]);
    assert!(guest.ours(&["doctor"], "").text().contains("do not have permission to list"));
}

pub fn mistakes(user: &User) {
    let broken = format!("users:\n- name: test\n  user:\n    token: {MARKER}\n   as: {MARKER}\n");
    user.attempt(&broken).fails_with(&["tried.yaml is not a valid kubeconfig (line 5)"]);
    user.with_login(json!({"as-groups": MARKER})).fails_with(&["tried.yaml is not a valid kubeconfig"]);
    let twice = user.attempt(&format!("users:\n- name: test\n  user: {{token: {MARKER}, token: {MARKER}}}\n"));
    twice.doctor_fails_with(&["tried.yaml is not a valid kubeconfig (line 3)"]);
    user.with_login(json!({"token": MARKER})).fails_with(&["HTTP 401"]);
    user.with_login(json!({"token": format!("{MARKER}\n{MARKER}")})).fails_with(&["the token has a line break"]);
    user.with_login(json!({"tokenFile": MARKER})).fails_with(&["cannot read the tokenFile"]);
    user.with_login(json!({"auth-provider": {"name": "made-up", "config": {"access-token": MARKER}}}))
        .fails_with(&["the auth-provider \"made-up\" is not supported"]);
}
