//! What is known of vendors, platforms and charts apart from any one driver or chart. The data is `conventions.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

pub static CONVENTIONS: LazyLock<Conventions> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/conventions.json"))).expect("a test reads it")
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Conventions {
    pub switched_kinds: Vec<SwitchedKind>,
    /// For an API group, parts of the names of the charts that may bring its CRDs.
    pub(super) crd_chart_words: BTreeMap<String, Vec<String>>,
    /// So many charts need these API groups that their CRDs are usually installed before Flux.
    pub crds_installed_first: Vec<String>,
    /// Flux cannot start before the network does, so these charts are installed before it.
    pub network_charts: Vec<String>,
    /// Words in the name of a chart that may create classes or drivers.
    pub storage_chart_words: Vec<String>,
    pub generic_chart: GenericChart,
    /// Name prefixes of the classes that a cloud or a distribution installs.
    pub platform_classes: Vec<String>,
    /// The ConfigMaps whose YAML has claim templates.
    pub claim_config_maps: Vec<String>,
    /// Controllers put these into every namespace.
    pub everywhere_config_maps: Vec<String>,
    /// Prefixes of the annotations that ask for a Secret or ConfigMap to be copied to other namespaces.
    pub copy_annotations: Vec<String>,
    /// A backup tool puts these into a PVC's selector while it creates the PV.
    pub restore_labels: Vec<String>,
    /// On the nodes of an autoscaler that starts a node to suit a pod's volumes.
    pub on_demand_node_labels: Vec<String>,
    /// On nodes that use the cluster's DNS when they mount a volume.
    pub cluster_dns_node_labels: Vec<String>,
    /// Nodes that are started for one pod. They have a taint with the label's key, which that pod need not tolerate.
    pub serverless_nodes: NodeLabel,
    /// Parts of the addresses of Flux's own controllers and CRDs, in lower case and without separators.
    pub flux_addresses: Vec<String>,
    /// In the keys of labels and annotations on a platform that gives each pod an `fsGroup`.
    pub fs_group_platform_domains: Vec<String>,
    /// The CRDs of resources that are used on such a platform.
    pub fs_group_platform_crds: Vec<String>,
    /// Words in the name or namespace of a database whose data is not meant to last.
    pub throwaway_words: Vec<String>,
    /// These folders belong to the node or are temporary, so a pod that mounts one expects different content on each
    /// node.
    pub node_folders: Vec<String>,
    /// Node agents mount these under the same path, and nothing else has a name close to them.
    pub often_mounted_node_paths: Vec<String>,
}

/// A custom kind that many charts can turn on.
#[derive(Deserialize)]
pub struct SwitchedKind {
    pub kind: String,
    pub crd: String,
    /// The keys of the values that turn it on, in lower case and without separators.
    pub keys: Vec<String>,
}

/// A chart that creates only the PVCs that its values describe, and that quotes every value itself.
#[derive(Deserialize)]
pub struct GenericChart {
    pub name: String,
    /// We recognise the chart's values by the map under this key.
    key: String,
}

#[derive(Deserialize)]
pub struct NodeLabel {
    pub label: String,
    pub value: String,
}

impl GenericChart {
    pub fn takes(&self, values: &Value) -> bool {
        values[&self.key].is_object()
    }
}
