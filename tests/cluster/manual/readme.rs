use super::reader::Reader;
use rig::{Cluster, Kubernetes, objects};

/// The `sh` blocks are left out. They have the `make` targets, and a list of commands with no output.
#[test]
fn the_denial_and_the_plan_are_real() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.create_namespace("shop");
    cluster.api().create(&objects::class("standard")).succeeds();
    let _gate = cluster.gate().start();
    let mut reader = Reader::of("README.md", &["sh"]).on(&cluster).with_link("tests/fixtures/charts/notes");
    reader.write("pvc.yaml", &objects::claim("shop", "data").to_string());
    reader.run_through("kubectl apply");

    cluster.apply(objects::default_class("standard")).succeeds();
    reader.shell("helm install notes ./notes -n shop").succeeds();
    cluster.wait_until_bound("shop", "notes");
    reader.run_through("storage-gate plan");
    reader.finish();
}
