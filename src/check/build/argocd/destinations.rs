//! The clusters that Argo CD deploys to.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::prelude::*;

/// The label of the Secrets in which Argo CD keeps its clusters.
pub const CLUSTER_SECRETS: (&str, &str) = ("argocd.argoproj.io/secret-type", "cluster");
pub const LOCAL: &str = "in-cluster";
const LOCAL_SERVER: &str = "https://kubernetes.default.svc";

#[derive(Default)]
pub struct Destinations {
    /// What the `clusters` generator gives for each Secret. `None` if the Secrets were not read.
    known: Option<Vec<Value>>,
    /// The name or server of `--destination`.
    chosen: Option<String>,
}

impl Destinations {
    /// Of the `secrets`, only names, addresses, labels and annotations are kept.
    pub fn new(secrets: Option<Vec<Value>>, chosen: Option<String>) -> Self {
        let is_cluster = |secret: &&Value| secret["metadata"]["labels"][CLUSTER_SECRETS.0] == CLUSTER_SECRETS.1;
        Self { known: secrets.map(|all| all.iter().filter(is_cluster).map(of_secret).collect()), chosen }
    }

    pub fn are_known(&self) -> bool {
        self.known.is_some()
    }

    pub fn chosen(&self) -> Option<&str> {
        self.chosen.as_deref()
    }

    /// The clusters that a generator chooses from. If a cluster has no `metadata`, we do not know its labels.
    pub fn for_generator(&self, has_selector: bool) -> Option<Vec<Value>> {
        let mut all = self.known.clone().unwrap_or_default();
        if !has_selector && all.iter().all(|cluster| cluster["server"] != LOCAL_SERVER) {
            all.push(json!({"name": LOCAL, "server": LOCAL_SERVER, "project": "", "metadata": {}}));
        }
        let Some(chosen) = &self.chosen else { return (self.known.is_some() || !has_selector).then_some(all) };
        all.retain(|cluster| cluster["name"] == **chosen || cluster["server"] == **chosen);
        let server = if chosen == LOCAL { LOCAL_SERVER } else { chosen };
        let is_unknown = all.is_empty() && !(chosen == LOCAL && self.known.is_some());
        all.extend(is_unknown.then(|| json!({"name": chosen, "server": server, "project": ""})));
        Some(all)
    }

    /// One name for a cluster, whether an Application's `destination` has its name or its server.
    pub fn name_of(&self, destination: &Value) -> String {
        let written =
            ["server", "name"].into_iter().find_map(|key| destination[key].as_str().filter(|it| !it.is_empty()));
        let written = written.unwrap_or(LOCAL).trim_end_matches('/');
        let known = self.known.iter().flatten().find(|it| it["name"] == written || it["server"] == written);
        match known.and_then(|cluster| cluster["server"].as_str()).unwrap_or(written) {
            server if server.starts_with(LOCAL_SERVER) => LOCAL.into(),
            server => server.into(),
        }
    }

    /// The cluster that `--cluster` and `--stored` describe.
    pub fn name_of_stored(&self) -> String {
        self.name_of(&json!({"name": self.chosen}))
    }
}

fn of_secret(secret: &Value) -> Value {
    let decoded = |key: &str| String::from_utf8(BASE64_STANDARD.decode(secret["data"][key].as_str()?).ok()?).ok();
    let field =
        |key: &str| secret["stringData"][key].as_str().map(String::from).or_else(|| decoded(key)).unwrap_or_default();
    let [labels, mut annotations] = ["labels", "annotations"].map(|key| secret["metadata"][key].clone());
    // This annotation contains the whole Secret.
    annotations.as_object_mut().and_then(|all| all.remove("kubectl.kubernetes.io/last-applied-configuration"));
    let metadata = json!({"labels": labels, "annotations": annotations});
    json!({"name": field("name"), "server": field("server"), "project": field("project"), "metadata": metadata})
}
