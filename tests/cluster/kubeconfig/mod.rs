//! Kubeconfigs, each tried with real kubectl and then with `doctor` and `check --cluster`, on one control plane.

mod certificates;
mod files;
mod oidc;
mod plugins;
mod proxies;
mod servers;
mod stand_ins;

use std::process::Command;

use serde_json::{Value, json};

use self::certificates::ClientCa;
use rig::objects::{self, With};
use rig::{Cluster, Kubernetes, Output, Run, Scratch, binary, tools};

/// Stands for a token, key or password. No output may show it.
const MARKER: &str = "hush-hush";

#[test]
fn what_kubectl_takes_works_for_us() {
    let (ca, scratch) = (ClientCa::new(), Scratch::default());
    let flag = format!("--client-ca-file={}", scratch.write("clients.crt", ca.pem()));
    let cluster = Cluster::builder(Kubernetes::V1_34).api_server_flag(&flag).start();
    cluster.workload_api("user");
    cluster.api().create(&objects::claim_of_class("default", "stuck", "gone")).succeeds();
    let user = User { token: cluster.api().token("default", "user"), cluster, ca };

    files::lists_and_contexts(&user);
    files::written_by_kubectl(&user);
    files::fields(&user);
    files::mistakes(&user);
    servers::tls_settings(&user);
    servers::plain_http(&user);
    servers::throttling(&user);
    certificates::of_each_version(&user);
    proxies::from_the_kubeconfig(&user);
    proxies::from_the_environment(&user);
    plugins::run_once(&user);
    plugins::failures(&user);
    oidc::refresh(&user);
    plugins::in_the_server(&user);
    servers::taken_port(&user);
}

struct User {
    cluster: Cluster,
    /// The token of a ServiceAccount that may do anything.
    token: String,
    ca: ClientCa,
}

impl User {
    /// A kubeconfig whose cluster entry has these changes.
    fn config(&self, cluster: Value, user: Value) -> Value {
        let server = format!("https://{}", self.cluster.port());
        let cluster = json!({"server": server, "certificate-authority": self.path("api.crt")}).with(cluster);
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": user}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        })
    }

    fn with_cluster(&self, cluster: Value) -> Attempt<'_> {
        self.attempt(&self.config(cluster, json!({"token": self.token})))
    }

    fn with_login(&self, user: Value) -> Attempt<'_> {
        self.attempt(&self.config(json!({}), user))
    }

    fn attempt(&self, config: &impl ToString) -> Attempt<'_> {
        let attempt = Attempt { user: self, environment: Vec::new(), flags: Vec::new() };
        attempt.env("KUBECONFIG", &self.write("tried.yaml", config.to_string()))
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        self.cluster.scratch().write(name, content)
    }

    fn path(&self, name: &str) -> String {
        self.cluster.scratch().path(name)
    }
}

struct Attempt<'a> {
    user: &'a User,
    environment: Vec<(String, String)>,
    flags: Vec<String>,
}

impl Attempt<'_> {
    fn env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    fn flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.into());
        self
    }

    fn run(&self, mut program: Command, args: &[&str], input: &str) -> Output {
        program.envs(self.environment.clone()).args(args).args(&self.flags).run_with_input(input)
    }

    fn kubectl(&self) -> Output {
        let args = ["get", "--raw=/api/v1/persistentvolumeclaims", "--request-timeout=60s"];
        self.run(self.user.cluster.command(tools::kubectl()), &args, "")
    }

    #[track_caller]
    fn ours(&self, args: &[&str], input: &str) -> Output {
        let output = self.run(self.user.cluster.command(binary()), args, input);
        let text = output.text();
        assert!(!text.contains(MARKER) && !text.contains(&self.user.token), "a credential is shown:\n{text}");
        output
    }

    /// Only a user who got in can see the stuck PVC.
    #[track_caller]
    fn doctor_works(&self) {
        self.ours(&["doctor"], "").fails_with(&["class-not-found", "stuck"]);
    }

    #[track_caller]
    fn check_works(&self) {
        let claim = objects::claim_of_class("default", "new", "gone").to_string();
        let output = self.ours(&["check", "--cluster", "-"], &claim);
        assert!(output.text().contains("class-not-found"), "{}", output.text());
    }

    #[track_caller]
    fn works(&self) {
        self.kubectl().succeeds_with(&["stuck"]);
        self.doctor_works();
        self.check_works();
    }

    #[track_caller]
    fn fails_with(&self, parts: &[&str]) {
        assert!(!self.kubectl().success(), "kubectl takes it");
        self.doctor_fails_with(parts);
    }

    #[track_caller]
    fn doctor_fails_with(&self, parts: &[&str]) {
        assert_eq!(self.ours(&["doctor"], "").fails_with(parts).code, Some(2));
    }
}
