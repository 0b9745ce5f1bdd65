//! Changes to stored objects, against a real API server with its controllers.

mod recipe;
mod refusals;
mod strategy;

use std::thread;

use crate::rig::{Cluster, Helm, Kubernetes};

#[test]
fn refused_changes_are_predicted_and_disks_grow_by_the_recipe() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.install_flux_crds();
    let _gate = cluster.gate().start();
    thread::scope(|scope| {
        scope.spawn(|| recipe::works_with_kubectl(&cluster));
        scope.spawn(|| recipe::works_with_helm(&cluster, Helm::V3_19, "three"));
        scope.spawn(|| recipe::works_with_helm(&cluster, Helm::V4, "four"));
        scope.spawn(|| strategy::advice_works_with_each_tool(&cluster));
        scope.spawn(|| refusals::are_predicted(&cluster, "client", &["--openapi-patch=false"]));
        refusals::are_predicted(&cluster, "server", &["--server-side", "--force-conflicts"]);
    });
}
