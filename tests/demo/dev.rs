//! A cluster with storage-gate, to try by hand.

use std::thread;
use std::time::Duration;

use rig::{Cluster, Driver, Kubernetes, PROVISIONER, binary, tools};

pub fn run() {
    let kubernetes = Kubernetes::V1_34;
    let cluster = Cluster::builder(kubernetes).nodes([Driver::new(PROVISIONER)]).start();
    cluster.install_flux_crds();
    let gate = cluster.gate().arg("--log-format=text").start();

    let programs = [tools::kubectl(), tools::helm(kubernetes.helm()), binary().into()];
    let folders = programs.map(|program| program.parent().unwrap().display().to_string()).join(":");
    let quote = |text| shlex::try_quote(text).unwrap();
    println!(
        "
Kubernetes {version} and storage-gate are running. In another terminal, in this folder:

  export KUBECONFIG={kubeconfig}
  export PATH={folders}:\"$PATH\"

  kubectl apply -f tests/fixtures/one-indent/class-indented.yaml   # denied
  helm install blog tests/fixtures/charts/blog &                   # held, until...
  kubectl apply -f tests/fixtures/kublr-system.yaml                # ...there is a default
  kubectl apply -f tests/fixtures/wiki.yaml                        # warned, and runs until...
  kubectl set image deployment/wiki wiki=wiki:2                    # ...its rollout hangs
  storage-gate doctor

Classes with the provisioner {PROVISIONER} get PVs. Pods are scheduled on five stand-in
nodes and reported as running, but no container runs.
Metrics: http://{health}/metrics
storage-gate's log follows. Ctrl-C stops and removes everything.
",
        version = kubernetes.version(),
        kubeconfig = quote(cluster.kubeconfig()),
        folders = quote(&folders),
        health = gate.replicas[0].health,
    );

    let mut shown = 0;
    loop {
        let log = gate.log();
        let complete = log.rfind('\n').map_or(0, |end| end + 1);
        print!("{}", &log[shown..complete]);
        shown = complete;
        thread::sleep(Duration::from_millis(250));
    }
}
