//! The server in a cluster that would take minutes to create. A stand-in for the API server lists its objects.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::objects::{self, With};
use super::{Http, Port, Replica, Scratch, binary, eventually};

const DRIVER: &str = "ebs.csi.aws.com";
/// Stands for the number of each copy of an object.
const NUMBER: &str = "{n}";
const WATCH_PERIOD: Duration = Duration::from_secs(20);

/// Copies of one object. Each has its number in place of [`NUMBER`].
pub struct Copies(pub &'static str, pub usize, pub Value);

pub struct LargeCluster {
    pub server: Replica,
    api: Arc<StandIn>,
    http: Http,
    _scratch: Scratch,
}

struct StandIn {
    port: Port,
    /// The resource, the number of copies, and their JSON.
    objects: Vec<(&'static str, usize, String)>,
    /// Raising it ends every watch with an error.
    generation: AtomicUsize,
    /// The open watches of this generation.
    watches: AtomicUsize,
}

/// Nodes with 150 labels, each of which has a value of its own, and their CSINodes.
pub fn nodes(count: usize) -> [Copies; 2] {
    let label = |number| (format!("feature.node.kubernetes.io/cpu-feature-{number}"), json!("value-{n}"));
    let labels = Value::from((2..150).map(label).collect::<Map<_, _>>())
        .with(json!({"kubernetes.io/hostname": "node-{n}", "topology.kubernetes.io/zone": "a"}));
    let drivers = json!([{"name": DRIVER, "topologyKeys": ["topology.kubernetes.io/zone"]}]);
    [
        Copies("nodes", count, json!({"metadata": {"name": "node-{n}", "labels": labels}})),
        Copies("csinodes", count, json!({"metadata": {"name": "node-{n}"}, "spec": {"drivers": drivers}})),
    ]
}

/// Deployments with a PVC each, and the labels and annotations that Helm gives them.
pub fn deployments(count: usize) -> Copies {
    let labels =
        json!({"app.kubernetes.io/name": "app", "app.kubernetes.io/instance": "app-{n}", "helm.sh/chart": "app-1.2.3"});
    let metadata = json!({"labels": labels, "annotations": {"meta.helm.sh/release-name": "app-{n}"}});
    let stored = json!({"uid": "0b8e3f5c-6f0a-4c1d-9d53-{n}", "creationTimestamp": "2025-01-01T00:00:00Z"});
    let patch = json!({"metadata": metadata.with(stored), "spec": {"template": {"metadata": {"labels": labels}}}});
    Copies("deployments", count, objects::deployment_mounting("shop", "app-{n}", "data-{n}").with(patch))
}

/// Deployments of 1.1 MB in the namespace "tenant", which mount the PVCs `data-N`.
pub fn huge_deployments(count: usize) -> Copies {
    let tolerations =
        Vec::from_iter((0..10_000).map(|number| json!({"key": format!("{number:063}"), "value": "x".repeat(25)})));
    let patch = json!({"spec": {"replicas": 0, "template": {"spec": {"tolerations": tolerations}}}});
    Copies("deployments", count, objects::deployment_mounting("tenant", "huge-{n}", "data-{n}").with(patch))
}

/// A StatefulSet of three pods, which that many terms keep on different nodes.
pub fn stateful_set(terms: usize) -> Value {
    let term = json!({"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "db"}}});
    let affinity = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": vec![term; terms]}});
    let template = json!({"metadata": {"name": "data"}, "spec": claim("", "")["spec"]});
    let spec = json!({"replicas": 3, "template": {"spec": {"affinity": affinity}}, "volumeClaimTemplates": [template]});
    objects::stateful_set("shop", "db").with(json!({"spec": spec}))
}

pub fn claim(namespace: &str, name: &str) -> Value {
    objects::claim_of_class(namespace, name, "gp3")
}

impl LargeCluster {
    /// Starts the server among these objects and an EBS class, and waits until it is ready.
    pub fn start(copies: impl IntoIterator<Item = Copies>) -> Self {
        let class =
            objects::class("gp3").with(json!({"provisioner": DRIVER, "volumeBindingMode": "WaitForFirstConsumer"}));
        let storage = [Copies("storageclasses", 1, class), Copies("csidrivers", 1, objects::csi_driver(DRIVER))];
        let all = copies.into_iter().chain(storage);
        let objects = all.map(|Copies(resource, count, object)| (resource, count, object.to_string())).collect();
        let api = Arc::new(StandIn { port: Port::reserve(), objects, generation: 0.into(), watches: 0.into() });
        let (listener, weak) = (TcpListener::bind(api.port.address()).unwrap(), Arc::downgrade(&api));
        thread::spawn(move || {
            for (stream, api) in listener.incoming().flatten().map_while(|stream| Some((stream, weak.upgrade()?))) {
                thread::spawn(move || api.answer(&stream));
            }
        });

        let scratch = Scratch::default();
        let kubeconfig = json!({
            "clusters": [{"name": "large", "cluster": {"server": format!("http://{}", api.port)}}],
            "users": [{"name": "gate", "user": {}}],
            "contexts": [{"name": "large", "context": {"cluster": "large", "user": "gate"}}],
            "current-context": "large",
        });
        let pair = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let mut serve = scratch.command(binary());
        serve.env("KUBECONFIG", scratch.write("kubeconfig", kubeconfig.to_string())).arg("serve");
        serve.args(["--tls-cert", &scratch.write("tls.crt", pair.cert.pem())]);
        serve.args(["--tls-key", &scratch.write("tls.key", pair.signing_key.serialize_pem())]);
        let mut server = Replica::spawn(&mut serve, Arc::new(Port::reserve()), &scratch.root().join("log"));
        server.wait_until_ready();
        Self { server, api, http: Http::trusting(&pair.cert.pem()), _scratch: scratch }
    }

    /// The response of `/validate` to creating a PVC or a workload.
    pub fn validate(&self, object: &Value) -> Value {
        let group = object["apiVersion"].as_str().unwrap().split_once('/').map_or("", |(group, _)| group);
        let review =
            objects::claim_review(object).with(json!({"request": {"kind": {"group": group, "kind": object["kind"]}}}));
        self.http.post_json(&format!("https://{}/validate", self.server.webhook), review.to_string()).succeeds()["response"].take()
    }

    /// Breaks every watch, and repeats `meanwhile` until the server has listed everything again.
    pub fn relist(&self, meanwhile: impl Fn()) {
        let watched = storage_gate_core::model::Kind::watched().filter(|kind| !kind.is_optional()).count();
        eventually("every watch is open", || self.api.watches.load(SeqCst) >= watched);
        self.api.watches.store(0, SeqCst);
        self.api.generation.fetch_add(1, SeqCst);
        eventually("every watch is open again", || {
            meanwhile();
            self.api.watches.load(SeqCst) >= watched
        });
    }
}

impl Drop for LargeCluster {
    fn drop(&mut self) {
        self.api.generation.fetch_add(1, SeqCst);
    }
}

impl StandIn {
    /// One request for each connection. A list is never paged, and one within a namespace or by name is empty.
    fn answer(&self, stream: &TcpStream) -> io::Result<()> {
        let (mut from, mut to) = (BufReader::new(stream), BufWriter::new(stream));
        let head: Vec<_> = from.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let target = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        to.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n")?;
        match path {
            _ if let Some(length @ 1..) = length => io::copy(&mut from.take(length), &mut to).map(drop),
            "/version" => to.write_all(br#"{"gitVersion": "v1.34.3"}"#),
            "/apis" => to.write_all(br#"{"groups": []}"#),
            _ if query.contains("watch=true") => self.watch(&mut to),
            _ => {
                let is_whole = !path.contains("/namespaces/") && !query.contains("fieldSelector");
                let listed =
                    self.objects.iter().filter(|(resource, ..)| is_whole && path.ends_with(&format!("/{resource}")));
                let items =
                    listed.flat_map(|(_, count, json)| (0..*count).map(|n| json.replace(NUMBER, &n.to_string())));
                to.write_all(br#"{"metadata": {"resourceVersion": "1"}, "items": ["#)?;
                for (index, item) in items.enumerate() {
                    write!(to, "{}{item}", if index > 0 { "," } else { "" })?;
                }
                to.write_all(b"]}")
            }
        }
    }

    fn watch(&self, to: &mut impl Write) -> io::Result<()> {
        let (generation, start) = (self.generation.load(SeqCst), Instant::now());
        to.flush()?;
        self.watches.fetch_add(1, SeqCst);
        while self.generation.load(SeqCst) == generation {
            if start.elapsed() > WATCH_PERIOD {
                let _ = self.watches.fetch_update(SeqCst, SeqCst, |open| open.checked_sub(1));
                return Ok(());
            }
            thread::sleep(Duration::from_millis(50));
        }
        writeln!(to, r#"{{"type": "ERROR", "object": {{"code": 410}}}}"#)
    }
}
