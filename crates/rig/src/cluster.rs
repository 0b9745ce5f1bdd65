//! A cluster as a user sees it: kubectl, Helm and the API.

use std::ffi::OsStr;
use std::fmt::Display;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use super::control_plane::ControlPlane;
use super::stand_ins::StandIns;
use super::{
    Api, Disks, Driver, Fields, GateBuilder, Helm, Kubernetes, Output, PROVISIONER, Port, Process, Run, Scratch,
    eventually, eventually_some, nodes, objects, repository, tools,
};

pub struct ClusterBuilder {
    kubernetes: Kubernetes,
    api_server_flags: Vec<String>,
    drivers: Vec<Driver>,
    has_nodes: bool,
    has_resizer: bool,
}

impl ClusterBuilder {
    /// The controller manager gets `--feature-gates` too.
    pub fn api_server_flag(mut self, flag: &str) -> Self {
        self.api_server_flags.push(flag.to_owned());
        self
    }

    /// Also runs the controller manager, and provisions the classes that name [`PROVISIONER`].
    pub fn controllers(self) -> Self {
        self.driver(PROVISIONER)
    }

    /// As [`Self::controllers`], and volumes grow.
    pub fn resizer(self) -> Self {
        Self { has_resizer: true, ..self.controllers() }
    }

    /// Also runs the controller manager, registers this CSI driver, and provisions its classes.
    pub fn driver(mut self, name: &str) -> Self {
        self.drivers.push(Driver::new(name));
        self
    }

    /// Also runs the controller manager and the scheduler, on the five [`nodes`] with these drivers. Stand-ins
    /// provision, attach and resize their volumes, and start pods.
    pub fn nodes(mut self, drivers: impl IntoIterator<Item = Driver>) -> Self {
        self.drivers.extend(drivers);
        self.has_nodes = true;
        // No controller would remove a new node's not-ready taint, and a pod need not wait for its account.
        self.api_server_flag("--disable-admission-plugins=TaintNodesByCondition,ServiceAccount")
    }

    pub fn start(self) -> Cluster {
        let mut plane = ControlPlane::start(self.kubernetes, &self.api_server_flags);
        let names: Vec<_> = self.drivers.iter().map(|driver| driver.name.clone()).collect();
        let disks = Disks::default();
        let stand_ins = if self.has_nodes {
            for object in nodes::objects(&self.drivers) {
                plane.server().api.create(&object).succeeds();
            }
            plane.start_scheduler_and_controllers();
            Some(StandIns::all(plane.server().api.clone(), names, disks.clone()))
        } else if names.is_empty() {
            None
        } else {
            for name in &names {
                plane.server().api.create(&objects::csi_driver(name)).succeeds();
            }
            plane.start_controllers();
            Some(StandIns::without_nodes(plane.server().api.clone(), names, self.has_resizer, disks.clone()))
        };
        Cluster {
            _stand_ins: stand_ins,
            disks,
            kubernetes: self.kubernetes,
            kubeconfig: plane.write_kubeconfig("admin", &plane.server().admin_token),
            plane,
        }
    }
}

pub struct Cluster {
    _stand_ins: Option<StandIns>,
    pub disks: Disks,
    plane: ControlPlane,
    kubernetes: Kubernetes,
    kubeconfig: String,
}

impl Cluster {
    /// etcd and the API server alone: nothing binds, and finalizers stay.
    pub fn start(kubernetes: Kubernetes) -> Self {
        Self::builder(kubernetes).start()
    }

    pub fn builder(kubernetes: Kubernetes) -> ClusterBuilder {
        ClusterBuilder {
            kubernetes,
            api_server_flags: Vec::new(),
            drivers: Vec::new(),
            has_nodes: false,
            has_resizer: false,
        }
    }

    pub fn gate(&self) -> GateBuilder<'_> {
        GateBuilder::new(self)
    }

    pub fn kubernetes(&self) -> Kubernetes {
        self.kubernetes
    }

    /// The administrator's client. Its group is exempt from Priority and Fairness.
    pub fn api(&self) -> &Api {
        &self.plane.server().api
    }

    /// The path of the administrator's kubeconfig.
    pub fn kubeconfig(&self) -> &str {
        &self.kubeconfig
    }

    /// The path of a kubeconfig for a ServiceAccount that exists.
    pub fn kubeconfig_for(&self, namespace: &str, account: &str) -> String {
        let token = self.api().token(namespace, account);
        self.plane.write_kubeconfig(&format!("{namespace}.{account}"), &token)
    }

    /// The client of a new ServiceAccount in `default` that may do anything, but queues like
    /// any workload.
    pub fn workload_api(&self, account: &str) -> Api {
        let api = self.api();
        api.create(&json!({
            "apiVersion": "v1",
            "kind": "ServiceAccount",
            "metadata": {"namespace": "default", "name": account},
        }))
        .succeeds();
        let subject = format!("--serviceaccount=default:{account}");
        self.kubectl(&["create", "clusterrolebinding", account, "--clusterrole=cluster-admin", &subject]).succeeds();
        let workload = api.with_token(&api.token("default", account));
        eventually("the role binding applies", || workload.get("/api/v1/namespaces").success());
        workload
    }

    pub fn port(&self) -> &Port {
        &self.plane.server().port
    }

    /// The API server's certificate, as PEM.
    pub fn ca(&self) -> &str {
        &self.plane.server().ca
    }

    pub fn scratch(&self) -> &Scratch {
        &self.plane.scratch
    }

    /// For signals: `STOP` makes it unreachable without closing connections, until `CONT`.
    pub fn api_server(&self) -> &Process {
        self.plane.server().process().expect("the API server is stopped")
    }

    pub fn stop_api_server(&mut self) {
        self.plane.server_mut().stop();
    }

    /// Starts it again on the same port and data, and waits until it is ready.
    pub fn start_api_server(&mut self) {
        self.plane.server_mut().start();
    }

    /// Any program, as the administrator, with this cluster's kubectl and Helm first on PATH.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let ours = [tools::helm(self.kubernetes.helm()), tools::kubectl()];
        let ours = ours.iter().map(|tool| tool.parent().unwrap().to_owned());
        let path = env::join_paths(ours.chain(env::split_paths(tools::path()))).unwrap();
        let mut command = self.scratch().command(program);
        command.env("KUBECONFIG", &self.kubeconfig).env("PATH", path);
        command
    }

    pub fn kubectl(&self, args: &[&str]) -> Output {
        self.command(tools::kubectl()).args(args).run()
    }

    /// `kubectl apply` of YAML or JSON.
    pub fn apply(&self, manifests: impl Display) -> Output {
        self.command(tools::kubectl()).args(["apply", "-f", "-"]).run_with_input(&manifests.to_string())
    }

    /// Runs the Helm that is as old as the cluster.
    pub fn helm(&self, args: &[&str]) -> Output {
        self.helm_version(self.kubernetes.helm(), args)
    }

    pub fn helm_version(&self, helm: Helm, args: &[&str]) -> Output {
        self.command(tools::helm(helm)).args(args).run()
    }

    /// Installs Flux's CRDs and the snapshot CRDs. `STORAGE_GATE_FLUX_CRDS` names a folder with
    /// Flux's real ones, as `*fluxcd.io*` files, to use in place of our minimal set.
    pub fn install_flux_crds(&self) {
        self.install_real_or_minimal_crds("STORAGE_GATE_FLUX_CRDS", "fluxcd.io", "flux.yaml");
        self.install_crds(&repository("tests/fixtures/crds/snapshots.yaml"));
    }

    /// Installs the CRDs of OpenReports and PolicyReports. `STORAGE_GATE_REPORT_CRDS` names a folder with the real ones.
    pub fn install_report_crds(&self) {
        self.install_real_or_minimal_crds("STORAGE_GATE_REPORT_CRDS", "reports.", "reports.yaml");
    }

    fn install_real_or_minimal_crds(&self, variable: &str, in_file_name: &str, minimal: &str) {
        let Ok(folder) = env::var(variable) else {
            return self.install_crds(&repository(&format!("tests/fixtures/crds/{minimal}")));
        };
        let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap());
        let real: Vec<_> = files
            .filter(|file| file.file_name().to_string_lossy().contains(in_file_name))
            .map(|file| file.path().display().to_string())
            .collect();
        self.install_crds(&real.join(","));
    }

    /// Installs the CRDs in a folder or in files separated by commas, and waits until all are served.
    pub fn install_crds(&self, path: &str) {
        self.kubectl(&["apply", "--server-side", "--validate=false", "-f", path]).succeeds();
        for crd in self.api().list("/apis/apiextensions.k8s.io/v1/customresourcedefinitions") {
            let text = |pointer| crd.pointer(pointer).and_then(Value::as_str).unwrap();
            let (group, plural) = (text("/spec/group"), text("/spec/names/plural"));
            let discovery = format!("/apis/{group}/{}", text("/status/storedVersions/0"));
            eventually(&format!("{plural}.{group} are served"), || {
                self.api().get(&discovery).text.contains(&format!("\"{plural}\""))
                    && self.api().get(&format!("{discovery}/{plural}")).success()
            });
        }
    }

    pub fn create_namespace(&self, name: &str) {
        self.api().create(&objects::namespace(name)).succeeds();
    }

    /// Waits until the PVC exists and is Bound, and returns it.
    #[track_caller]
    pub fn wait_until_bound(&self, namespace: &str, name: &str) -> Value {
        eventually_some(&format!("the claim {namespace}/{name} is Bound"), || {
            let claim = self.api().read(&objects::claim(namespace, name)).json();
            (claim["status"]["phase"] == "Bound").then_some(claim)
        })
    }

    /// The name of a PVC's PV, once the PVC is Bound. A provisioned PV's disk has that name too.
    #[track_caller]
    pub fn volume_of(&self, namespace: &str, claim: &str) -> String {
        self.wait_until_bound(namespace, claim).text("/spec/volumeName").to_owned()
    }

    /// Without nodes, does what the scheduler does for a WaitForFirstConsumer PVC once its Pod has a node.
    pub fn schedule_consumer(&self, namespace: &str, claim: &str) {
        let selected = json!({"metadata": {"annotations": {"volume.kubernetes.io/selected-node": "node-1"}}});
        self.api().patch(&objects::claim(namespace, claim), &selected).succeeds();
    }

    /// storage-gate's Events about objects of this name, in all namespaces.
    pub fn gate_events(&self, name: &str) -> Vec<Value> {
        let mut events = self.api().list("/apis/events.k8s.io/v1/events");
        events.retain(|event| event["reportingController"] == super::NAME && event["regarding"]["name"] == name);
        events
    }

    /// Waits for storage-gate's Event with this reason about an object, and returns its note.
    #[track_caller]
    pub fn wait_for_event(&self, name: &str, reason: &str) -> String {
        eventually_some(&format!("there is a {reason} Event about {name}"), || {
            let event = self.gate_events(name).into_iter().find(|event| event["reason"] == reason)?;
            Some(event["note"].as_str()?.to_owned())
        })
    }
}
