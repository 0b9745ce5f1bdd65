//! One test's control plane: an API server that it has to itself, a controller manager and a scheduler.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::api_server::ApiServer;
use super::slot::Slot;
use super::{Kubernetes, Process, Scratch, eventually, spares, tools};

/// Enough to bind PVCs, run workloads up to their Pods, and finish deletions.
const CONTROLLERS: &str = "persistentvolume-binder,pvc-protection,pv-protection,ephemeral-volume,\
    statefulset,deployment,replicaset,job,namespace,garbagecollector,serviceaccount";
const CONTROLLERS_WITH_NODES: &str = "attachdetach,daemonset,persistentvolume-expander,resourcequota";

pub struct ControlPlane {
    /// The controller manager and the scheduler, if they run.
    clients: Vec<Process>,
    /// `None` only while it is dropped.
    server: Option<ApiServer>,
    pub scratch: Scratch,
    _slot: Slot,
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        self.clients.clear();
        // A call that fails open leaves no trace anywhere else.
        if let Some(process) = self.server().process().filter(|_| std::thread::panicking()) {
            eprintln!(
                "--- the last webhook calls that failed ---\n{}",
                process.last_lines_with("Failed calling webhook")
            );
        }
        self.server.take().into_iter().for_each(spares::keep_or_end);
    }
}

impl ControlPlane {
    pub fn start(kubernetes: Kubernetes, extra_flags: &[String]) -> Self {
        let slot = Slot::take();
        let (server, scratch) = (spares::take_or_start(kubernetes, extra_flags), Scratch::default());
        scratch.write("api.crt", &server.ca);
        Self { clients: Vec::new(), server: Some(server), scratch, _slot: slot }
    }

    pub fn server(&self) -> &ApiServer {
        self.server.as_ref().unwrap()
    }

    pub fn server_mut(&mut self) -> &mut ApiServer {
        self.server.as_mut().unwrap()
    }

    pub fn start_controllers(&mut self) {
        self.start_controller_manager(CONTROLLERS);
    }

    pub fn start_scheduler_and_controllers(&mut self) {
        let version = if self.server().kubernetes == Kubernetes::V1_24 { "v1beta3" } else { "v1" };
        let kubeconfig = self.write_kubeconfig("scheduler", &self.server().scheduler_token);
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
                .command(tools::server("kube-scheduler", self.server().kubernetes))
                .args([&format!("--config={config}"), "--secure-port=0"]),
            &self.scratch.root().join("kube-scheduler.log"),
        );
        self.start_controller_manager(&format!("{CONTROLLERS},{CONTROLLERS_WITH_NODES}"));
        scheduler.assert_running();
        self.clients.push(scheduler);
    }

    /// Each controller runs under its own ServiceAccount, as in a real cluster.
    fn start_controller_manager(&mut self, controllers: &str) {
        let kubeconfig = self.write_kubeconfig("controllers", &self.server().controller_token);
        let mut manager = Process::spawn(
            self.scratch
                .command(tools::server("kube-controller-manager", self.server().kubernetes))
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
                .args(self.server().extra_flags.iter().filter(|flag| flag.starts_with("--feature-gates="))),
            &self.scratch.root().join("kube-controller-manager.log"),
        );
        eventually("the controllers run", || {
            manager.assert_running();
            self.server().api.get("/api/v1/namespaces/default/serviceaccounts/default").success()
        });
        self.clients.push(manager);
    }

    pub fn write_kubeconfig(&self, name: &str, token: &str) -> String {
        let cluster = json!({
            "server": format!("https://{}", self.server().port),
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
