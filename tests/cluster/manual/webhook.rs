//! No container runs here, so the test starts the server that the chart's pods would run.

use rig::{Cluster, Fields, Gate, NAME};

/// Sends the Service of the installed release to a port on loopback. The release keeps its values.
pub fn reroute(cluster: &Cluster) -> Gate {
    let values = cluster.helm(&["get", "values", NAME, "-n", NAME, "-o=json"]).succeeds().stdout;
    cluster.gate().through_service().values(serde_json::from_str(&values).unwrap()).install()
}

/// Starts a new server with the Deployment's configuration file and its `--keep-deleted`.
pub fn restart_as_deployed(cluster: &Cluster, gate: &mut Gate) {
    let api = cluster.api();
    let deployment = api.get(&format!("/apis/apps/v1/namespaces/{NAME}/deployments/{NAME}")).succeeds();
    let config =
        api.get(&format!("/api/v1/namespaces/{NAME}/configmaps?fieldSelector=metadata.name={NAME}")).succeeds();
    let file = format!("--config={}", cluster.scratch().write("config.yaml", config.text("/items/0/data/config.yaml")));
    let deployed = deployment.items("/spec/template/spec/containers/0/args").iter();
    let args = deployed.filter_map(|arg| match arg.as_str()?.split_once('=')?.0 {
        "--config" => Some(file.as_str()),
        "--keep-deleted" => arg.as_str(),
        _ => None,
    });
    gate.restart_with(&args.collect::<Vec<_>>());
}
