//! The chart, installed by Helm, and the built binary running under the chart's ServiceAccount.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::balancer::Balancer;
use super::objects::{self, With};
use super::{Api, CHART, Cluster, Http, Metrics, NAME, Port, Replica, Scratch, binary, eventually};

pub struct GateBuilder<'a> {
    cluster: &'a Cluster,
    through_service: bool,
    replicas: usize,
    balanced: bool,
    args: Vec<String>,
    values: Value,
    chart: String,
    scratch: Scratch,
}

impl<'a> GateBuilder<'a> {
    pub(super) fn new(cluster: &'a Cluster) -> Self {
        Self {
            cluster,
            through_service: false,
            replicas: 1,
            balanced: false,
            args: Vec::new(),
            values: json!({}),
            chart: CHART.into(),
            scratch: Scratch::default(),
        }
    }

    /// Makes the API server call the chart's Service, as in production, rather than a URL.
    pub fn through_service(mut self) -> Self {
        self.through_service = true;
        self
    }

    /// Starts this many replicas at once, behind a stand-in for kube-proxy.
    pub fn replicas(mut self, count: usize) -> Self {
        self.replicas = count;
        self.balanced = true;
        self
    }

    /// A flag for `serve`, such as `--hold=10s`.
    pub fn arg(mut self, arg: impl Into<String>) -> Self {
        self.args.push(arg.into());
        self
    }

    /// The text of the configuration file.
    pub fn config(self, yaml: &str) -> Self {
        let path = self.scratch.write("config.yaml", yaml);
        self.arg(format!("--config={path}"))
    }

    /// Chart values. No Pod runs, so what they would pass to the server needs [`Self::arg`].
    pub fn values(mut self, values: Value) -> Self {
        self.values = self.values.with(values);
        self
    }

    /// `keepDeleted`, for the chart and the server.
    pub fn keep_deleted(self, period: &str) -> Self {
        self.values(json!({"keepDeleted": period})).arg(format!("--keep-deleted={period}"))
    }

    /// Another release's chart. [`Gate::binary`] is for its server.
    pub fn chart(mut self, path: &str) -> Self {
        self.chart = path.into();
        self
    }

    /// Installs the chart, starts the server, and waits until the API server calls it.
    pub fn start(self) -> Gate {
        let count = self.replicas;
        let mut gate = self.install();
        for _ in 0..count {
            gate.spawn_replica();
        }
        gate.wait_until_called();
        gate
    }

    /// Installs or upgrades the chart, and starts no server.
    pub fn install(self) -> Gate {
        let Self { cluster, scratch, .. } = self;
        let port = Arc::new(Port::reserve());
        let route = if self.through_service {
            json!({"ports": {"service": port.number(), "webhook": port.number()}})
        } else {
            json!({"externalUrl": format!("https://{port}")})
        };
        let values = scratch.write("values.json", self.values.with(route).to_string());
        let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"namespace": NAME, "name": NAME}});
        // An earlier gate's Service no longer matches its release.
        cluster.api().delete(&service);
        let install = ["upgrade", "--install", NAME, &self.chart, "-n", NAME, "--create-namespace", "-f", &values];
        // Fetching the schemas takes most of an install. The chart's own tests have its objects validated.
        cluster.helm(&[&install[..], &["--disable-openapi-validation"]].concat()).succeeds();
        if self.through_service {
            let to_loopback = json!({"spec": {"type": "ExternalName", "externalName": "127.0.0.1"}});
            cluster.api().patch(&service, &to_loopback).succeeds();
        }
        Gate {
            replicas: Vec::new(),
            balancer: self.balanced.then(|| Balancer::start(Arc::clone(&port))),
            port,
            binary: binary().into(),
            args: self.args,
            environment: Vec::new(),
            kubeconfig: cluster.kubeconfig_for(NAME, NAME),
            api: cluster.api().clone(),
            spawned: 0,
            scratch,
        }
    }
}

/// Dropping it kills the servers and leaves the chart installed.
pub struct Gate {
    pub replicas: Vec<Replica>,
    /// The program that the next replica runs.
    pub binary: String,
    /// The flags that the next replica gets.
    pub args: Vec<String>,
    /// The variables that the next replica gets.
    pub environment: Vec<(&'static str, String)>,
    /// The path of the kubeconfig that the next replica gets.
    pub kubeconfig: String,
    balancer: Option<Balancer>,
    port: Arc<Port>,
    api: Api,
    spawned: usize,
    scratch: Scratch,
}

impl Gate {
    /// The port that the API server calls.
    pub fn port(&self) -> &Port {
        &self.port
    }

    /// Starts a server without waiting for it. Without [`GateBuilder::replicas`] it listens on
    /// [`Self::port`], so the one before it must have ended.
    pub fn spawn_replica(&mut self) -> &mut Replica {
        let port = match self.balancer {
            Some(_) => Arc::new(Port::reserve()),
            None => Arc::clone(&self.port),
        };
        self.spawned += 1;
        let log = self.scratch.root().join(format!("gate-{}.log", self.spawned));
        let mut serve = self.scratch.command(&self.binary);
        serve.env("KUBECONFIG", &self.kubeconfig).envs(self.environment.clone()).arg("serve").args(&self.args);
        let replica = Replica::spawn(&mut serve, port, &log);
        if let Some(balancer) = &self.balancer {
            balancer.add(&replica);
        }
        self.replicas.push_mut(replica)
    }

    /// Replaces all servers with one that has these flags, and waits until it is called.
    pub fn restart_with(&mut self, args: &[&str]) {
        self.replicas.clear();
        self.args = args.iter().map(|arg| (*arg).to_owned()).collect();
        self.spawn_replica();
        self.wait_until_called();
    }

    /// Waits until every replica is ready and a dry run reaches both webhooks. The API server
    /// takes a moment to load a configuration, and fails open meanwhile.
    #[track_caller]
    pub fn wait_until_called(&mut self) {
        for replica in &mut self.replicas {
            replica.wait_until_ready();
        }
        // The data source makes the PVC pass the matchConditions of /mutate.
        let probe = objects::claim_of_class("kube-public", "rig-probe", "")
            .with(json!({"spec": {"dataSource": {"kind": "PersistentVolumeClaim", "name": "none"}}}));
        eventually("the API server calls both webhooks", || {
            let before = self.metrics();
            self.api.dry_run().create(&probe);
            let after = self.metrics();
            ["mutate", "validate"].iter().all(|hook| after.reviews(hook) > before.reviews(hook))
        });
    }

    /// Waits until every replica knows whether there is a default class.
    #[track_caller]
    pub fn wait_until_default_exists(&self, exists: bool) {
        eventually("the gate has seen the default class change", || {
            let seen = |replica: &Replica| replica.metrics().sum("storage_gate_default_class_exists", &[]) > 0.0;
            self.replicas.iter().all(|replica| seen(replica) == exists)
        });
    }

    /// The metrics of all replicas on one page, for sums.
    pub fn metrics(&self) -> Metrics {
        Metrics { text: self.replicas.iter().map(|replica| replica.metrics().text).collect() }
    }

    /// The logs of all replicas.
    pub fn log(&self) -> String {
        self.replicas.iter().map(|replica| replica.log()).collect()
    }

    /// The PEM that the API server trusts for `/validate`; empty until it is filled in.
    pub fn ca_bundle(&self) -> String {
        let path = format!("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/{NAME}");
        let configuration = self.api.get(&path).succeeds();
        let encoded = configuration["webhooks"][0]["clientConfig"]["caBundle"].as_str();
        String::from_utf8(BASE64_STANDARD.decode(encoded.unwrap_or_default()).unwrap()).unwrap()
    }

    /// A client for [`Self::url`]. The certificate names 127.0.0.1 only when no Service is used.
    pub fn client(&self) -> Http {
        Http::trusting(&self.ca_bundle())
    }

    pub fn url(&self, path: &str) -> String {
        format!("https://{}{path}", self.port)
    }
}
