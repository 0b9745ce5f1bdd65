//! Changes to stored objects, against a real API server with its controllers.

mod refusals;
mod strategy;
mod values;

use std::thread;

use rig::{Cluster, Kubernetes};

#[test]
fn refused_changes_are_predicted() {
    let cluster = Cluster::builder(Kubernetes::V1_34).controllers().start();
    cluster.install_flux_crds();
    let _gate = cluster.gate().start();
    thread::scope(|scope| {
        scope.spawn(|| values::are_judged_before_the_upgrade(&cluster));
        scope.spawn(|| values::a_rename_draws_a_warning(&cluster));
        scope.spawn(|| strategy::advice_works_with_each_tool(&cluster));
        scope.spawn(|| refusals::are_predicted(&cluster, "client", &["--openapi-patch=false"]));
        refusals::are_predicted(&cluster, "server", &["--server-side", "--force-conflicts"]);
    });
}
