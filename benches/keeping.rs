//! What `keepDeleted` adds to a deletion, and how long `restore` and the expiry take. docs/performance.md has the method.

use std::thread::sleep;
use std::time::{Duration, Instant};

use rig::{Cluster, Fields, Kubernetes, Run, binary, eventually, objects};
use serde_json::json;

const CLAIMS: usize = 1000;
const SINGLES: usize = 50;

fn main() {
    for kubernetes in [Kubernetes::V1_24, Kubernetes::V1_34] {
        println!("Kubernetes {}", kubernetes.version());
        let cluster = Cluster::builder(kubernetes).controllers().start();
        cluster.api().create(&objects::default_class("disks")).succeeds();
        let gate = cluster.gate().start();
        deletions(&cluster, "off");
        wait_for_volumes(&cluster, 0);
        drop(gate);

        let limit = json!({"keepDeletedMaxSize": "10Ti"});
        let gate = cluster.gate().keep_deleted("7d").values(limit).arg("--keep-deleted-max-size=10Ti").start();
        deletions(&cluster, "on");
        assert_eq!(
            gate.metrics().sum("storage_gate_deletions_total", &[("outcome", "kept")]),
            (CLAIMS + SINGLES) as f64
        );
        println!("  the gate's peak: {:.0} MiB", gate.replicas[0].peak_mib());
        let restore = |arguments: &[&str]| cluster.command(binary()).arg("restore").args(arguments).run().succeeds();
        timed("restore, one of them", || drop(restore(&["pvc/data-0", "-n=on", "--yes"])));
        timed("restore, all of them", || drop(restore(&["-n=on", "--yes"])));

        fill(&cluster, "short", CLAIMS);
        cluster.kubectl(&["label", "namespace/short", "storage-gate.dev/keep-deleted=1s"]).succeeds();
        cluster.kubectl(&["delete", "namespace/short"]).succeeds();
        timed("from a namespace with a period of 1 s being gone until its volumes are", || {
            wait_for_volumes(&cluster, CLAIMS + SINGLES);
        });
    }
}

fn deletions(cluster: &Cluster, mode: &str) {
    let singles = format!("singles-{mode}");
    fill(cluster, &singles, SINGLES);
    let one = |number| {
        sleep(Duration::from_millis(50));
        let start = Instant::now();
        cluster.api().delete(&objects::claim(&singles, &format!("data-{number}"))).succeeds();
        start.elapsed()
    };
    let mut times = Vec::from_iter((0..SINGLES).map(one));
    times.sort();
    println!("  keepDeleted {mode}, one PVC: median {:.1?}, longest {:.1?}", times[SINGLES / 2], times[SINGLES - 1]);
    fill(cluster, mode, CLAIMS);
    timed(&format!("keepDeleted {mode}, a namespace with {CLAIMS} PVCs"), || {
        cluster.kubectl(&["delete", "namespace", mode]).succeeds();
    });
}

fn fill(cluster: &Cluster, namespace: &str, count: usize) {
    cluster.create_namespace(namespace);
    for number in 0..count {
        cluster.api().create(&objects::claim(namespace, &format!("data-{number}"))).succeeds();
    }
    eventually("all are bound, and have the provisioner's finalizer", || {
        sleep(Duration::from_secs(1));
        let volumes = cluster.api().list("/api/v1/persistentvolumes");
        let own = volumes.iter().filter(|volume| volume.text("/spec/claimRef/namespace") == namespace);
        own.filter(|volume| volume.items("/metadata/finalizers").len() == 2).count() == count
    });
}

fn wait_for_volumes(cluster: &Cluster, count: usize) {
    eventually("the volumes are gone", || cluster.api().list("/api/v1/persistentvolumes").len() == count);
}

fn timed(what: &str, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    println!("  {what}: {:.2?}", start.elapsed());
}
