//! A running etcd, and its keys.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Fields, Http, Port, Process, Scratch, tools};

/// The revision that last changed each key.
pub type Revisions = BTreeMap<String, String>;

pub struct Etcd {
    pub process: Process,
    client: Port,
    _peer: Port,
    http: Http,
}

impl Etcd {
    pub fn spawn(scratch: &Scratch) -> Self {
        let (client, peer) = (Port::reserve(), Port::reserve());
        let process = Process::spawn(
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
        Self { process, client, _peer: peer, http: Http::plain() }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.client)
    }

    /// The revisions of all of Kubernetes' keys.
    pub fn revisions(&self) -> Revisions {
        let [key, end] = ["/registry/", "/registry0"].map(|key| BASE64_STANDARD.encode(key));
        let range = self.call("range", &json!({"key": key, "range_end": end, "keys_only": true}));
        let decoded = |entry: &Value| String::from_utf8(BASE64_STANDARD.decode(entry.text("/key")).unwrap()).unwrap();
        range.items("/kvs").iter().map(|entry| (decoded(entry), entry.text("/mod_revision").to_owned())).collect()
    }

    /// One key at a time, as Kubernetes expects each change to have a revision of its own.
    pub fn delete_all_but(&self, kept: &Revisions) {
        for key in self.revisions().keys().filter(|key| !kept.contains_key(*key)) {
            self.call("deleterange", &json!({"key": BASE64_STANDARD.encode(key)}));
        }
    }

    fn call(&self, method: &str, request: &Value) -> Value {
        self.http.post_json(&format!("{}/v3/kv/{method}", self.url()), request.to_string()).succeeds()
    }
}
