//! The processes of a control plane: etcd, the API server, the controller manager and the scheduler.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::slot::Slot;
use super::{Api, Kubernetes, Port, Process, Scratch, eventually, http, tools};

/// Enough to bind claims, run workloads up to their Pods, and finish deletions.
const CONTROLLERS: &str = "persistentvolume-binder,pvc-protection,pv-protection,ephemeral-volume,\
    statefulset,deployment,replicaset,job,namespace,garbagecollector,serviceaccount";
const CONTROLLERS_WITH_NODES: &str = "attachdetach,daemonset,persistentvolume-expander,resourcequota";

pub struct ControlPlane {
    // Dropped in this order: the processes, then what they use.
    scheduler: Option<Process>,
    controller_manager: Option<Process>,
    api_server: Option<Process>,
    etcd: Process,
    kubernetes: Kubernetes,
    api_server_flags: Vec<String>,
    api_port: Port,
    _etcd_ports: [Port; 2],
    controller_token: String,
    scheduler_token: String,
    pub admin_token: String,
    /// The API server's self-signed certificate, as PEM.
    pub ca: String,
    pub api: Api,
    pub scratch: Scratch,
    _slot: Slot,
}

impl ControlPlane {
    pub fn start(kubernetes: Kubernetes, extra_flags: &[String]) -> Self {
        let slot = Slot::take();
        let scratch = Scratch::default();
        let (api_port, client, peer) = (Port::reserve(), Port::reserve(), Port::reserve());

        let pair = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let ca = pair.cert.pem();
        let certificate = scratch.write("api.crt", &ca);
        let key = scratch.write("api.key", pair.signing_key.serialize_pem());
        let (admin_token, controller_token, scheduler_token) = (random_token(), random_token(), random_token());
        let tokens = scratch.write(
            "tokens.csv",
            format!(
                "{admin_token},admin,admin,system:masters\n\
                 {controller_token},system:kube-controller-manager,controllers,system:authenticated\n\
                 {scheduler_token},system:kube-scheduler,scheduler,system:authenticated\n"
            ),
        );

        let etcd = Process::spawn(
            scratch.command(tools::etcd()).args([
                format!("--data-dir={}", scratch.path("etcd")),
                format!("--listen-client-urls=http://{client}"),
                format!("--advertise-client-urls=http://{client}"),
                format!("--listen-peer-urls=http://{peer}"),
                format!("--initial-advertise-peer-urls=http://{peer}"),
                format!("--initial-cluster=default=http://{peer}"),
                "--unsafe-no-fsync".to_owned(),
            ]),
            &scratch.root().join("etcd.log"),
        );

        let mut api_server_flags = vec![
            format!("--etcd-servers=http://{client}"),
            format!("--secure-port={}", api_port.number()),
            format!("--tls-cert-file={certificate}"),
            format!("--tls-private-key-file={key}"),
            format!("--token-auth-file={tokens}"),
            format!("--service-account-key-file={certificate}"),
            format!("--service-account-signing-key-file={key}"),
        ];
        api_server_flags.extend_from_slice(extra_flags);

        let mut plane = Self {
            scheduler: None,
            controller_manager: None,
            api_server: None,
            etcd,
            kubernetes,
            api_server_flags,
            api: Api::new(&format!("https://{api_port}"), &ca, &admin_token),
            api_port,
            _etcd_ports: [client, peer],
            controller_token,
            scheduler_token,
            admin_token,
            ca,
            scratch,
            _slot: slot,
        };
        plane.start_api_server();
        plane
    }

    pub fn port(&self) -> &Port {
        &self.api_port
    }

    pub fn start_api_server(&mut self) {
        assert!(self.api_server.is_none(), "the API server is already running");
        let mut server = Process::spawn(
            self.scratch
                .command(tools::server("kube-apiserver", self.kubernetes))
                .args([
                    "--bind-address=127.0.0.1",
                    "--advertise-address=127.0.0.1",
                    "--endpoint-reconciler-type=none",
                    "--authorization-mode=RBAC",
                    "--allow-privileged",
                    "--service-cluster-ip-range=10.96.0.0/24",
                    "--service-account-issuer=https://127.0.0.1",
                ])
                .args(&self.api_server_flags),
            &self.scratch.root().join("kube-apiserver.log"),
        );
        let paths = ["/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-public"];
        eventually("the API server is ready", || {
            self.etcd.assert_running();
            server.assert_running();
            paths.iter().all(|path| self.api.get(path).success())
        });
        self.api_server = Some(server);
    }

    pub fn stop_api_server(&mut self) {
        self.api_server = None;
    }

    pub fn api_server(&self) -> &Process {
        self.api_server.as_ref().expect("the API server is stopped")
    }

    pub fn start_controllers(&mut self) {
        self.start_controller_manager(CONTROLLERS);
    }

    pub fn start_scheduler_and_controllers(&mut self) {
        let version = if self.kubernetes == Kubernetes::V1_24 { "v1beta3" } else { "v1" };
        let kubeconfig = self.write_kubeconfig("scheduler", &self.scheduler_token);
        let config = json!({
            "apiVersion": format!("kubescheduler.config.k8s.io/{version}"),
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": kubeconfig, "qps": 300, "burst": 600},
            "leaderElection": {"leaderElect": false},
            // With the default of ten, a pod that is about to be placed looks stuck for that long.
            "podMaxBackoffSeconds": 1,
        });
        let config = self.scratch.write("scheduler.json", config.to_string());
        let mut scheduler = Process::spawn(
            self.scratch
                .command(tools::server("kube-scheduler", self.kubernetes))
                .args([&format!("--config={config}"), "--secure-port=0"]),
            &self.scratch.root().join("kube-scheduler.log"),
        );
        self.start_controller_manager(&format!("{CONTROLLERS},{CONTROLLERS_WITH_NODES}"));
        scheduler.assert_running();
        self.scheduler = Some(scheduler);
    }

    /// Each controller runs under its own ServiceAccount, as in a real cluster.
    fn start_controller_manager(&mut self, controllers: &str) {
        let kubeconfig = self.write_kubeconfig("controllers", &self.controller_token);
        let mut manager = Process::spawn(
            self.scratch
                .command(tools::server("kube-controller-manager", self.kubernetes))
                .args([
                    &format!("--kubeconfig={kubeconfig}"),
                    &format!("--controllers={controllers}"),
                    "--use-service-account-credentials",
                    "--leader-elect=false",
                    "--secure-port=0",
                    "--pvclaimbinder-sync-period=2s",
                    "--kube-api-qps=200",
                    "--kube-api-burst=400",
                    &format!("--flex-volume-plugin-dir={}", self.scratch.path("flex")),
                ])
                .args(self.api_server_flags.iter().filter(|flag| flag.starts_with("--feature-gates="))),
            &self.scratch.root().join("kube-controller-manager.log"),
        );
        eventually("the controllers run", || {
            manager.assert_running();
            self.api.get("/api/v1/namespaces/default/serviceaccounts/default").success()
        });
        self.controller_manager = Some(manager);
    }

    pub fn write_kubeconfig(&self, name: &str, token: &str) -> String {
        let cluster = json!({
            "server": format!("https://{}", self.api_port),
            "certificate-authority": self.scratch.path("api.crt"),
        });
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "rig",
            "clusters": [{"name": "rig", "cluster": cluster}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": "rig", "context": {"cluster": "rig", "user": name}}],
        });
        let path = self.scratch.write(&format!("{name}.kubeconfig"), config.to_string());
        // Helm warns about a kubeconfig that others can read.
        fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
        path
    }
}

fn random_token() -> String {
    let mut bytes = [0; 16];
    http::crypto().secure_random.fill(&mut bytes).unwrap();
    format!("{:032x}", u128::from_le_bytes(bytes))
}
