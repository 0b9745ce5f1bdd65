use super::reader::Reader;
use rig::{Cluster, Kubernetes, objects};

/// The cluster has no default StorageClass. Argo CD does not run.
#[test]
fn the_page_can_be_followed() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    cluster.create_namespace("shop");
    cluster.api().create(&objects::class("standard")).succeeds();
    let _gate = cluster.gate().start();
    let mut reader = Reader::of_task("argocd").on(&cluster);
    reader.shell("git init -b main").succeeds();
    reader.finish();
}
