//! `grow` on a small and a large StatefulSet, beside kubectl patching only its PVCs. docs/performance.md has the method.

mod measure;

use measure::in_turns;
use rig::objects::{self, With};
use rig::{Cluster, Fields, Kubernetes, binary, eventually, tools};
use serde_json::json;

const RUNS: usize = 3;

fn main() {
    let cluster = Cluster::builder(Kubernetes::V1_34).resizer().start();
    let api = cluster.api();
    api.create(&objects::default_class("disks").with(json!({"allowVolumeExpansion": true}))).succeeds();
    for replicas in [3, 100] {
        let namespace = format!("with-{replicas}");
        cluster.create_namespace(&namespace);
        let template = json!({"metadata": {"name": "data"}, "spec": objects::claim("", "")["spec"]});
        let spec = json!({"replicas": replicas, "podManagementPolicy": "Parallel", "volumeClaimTemplates": [template]});
        let set = objects::stateful_set(&namespace, "db").with(json!({"spec": spec}));
        api.create(&set).succeeds();
        let claims: Vec<_> = (0..replicas).map(|ordinal| format!("data-db-{ordinal}")).collect();
        claims.iter().for_each(|claim| drop(cluster.wait_until_bound(&namespace, claim)));

        let mut rounds = [(); RUNS].map(|()| [0.0; 2]);
        for (number, round) in (1..).zip(&mut rounds) {
            eventually("the StatefulSet has its pods", || api.read(&set).json()["status"]["replicas"] == replicas);
            let [smaller, size] = [2 * number, 2 * number + 1].map(|gigabytes| format!("{gigabytes}Gi"));
            let (mut kubectl, mut grow) = (cluster.command(tools::kubectl()), cluster.command(binary()));
            let patch = json!({"spec": {"resources": {"requests": {"storage": smaller}}}}).to_string();
            kubectl.args(["patch", "pvc", "-n", &namespace, "-p", &patch]).args(&claims);
            grow.args(["grow", "statefulset/db", &size, "-n", &namespace, "--yes"]);
            let costs = in_turns(&[kubectl, grow], 1);
            *round = [costs[1].seconds, costs[0].seconds];
            let grown = api.read(&set).succeeds();
            assert_eq!(grown.text("/spec/volumeClaimTemplates/0/spec/resources/requests/storage"), size);
            println!("  {:.2} s, peak {:.0} MiB", costs[1].seconds, costs[1].peak_mib);
        }
        rounds.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let [ours, kubectl] = rounds[RUNS / 2];
        println!("grow, {replicas} replicas: {ours:.2} s. kubectl patch of the PVCs alone: {kubectl:.2} s");
    }
}
