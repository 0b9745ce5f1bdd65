use super::reader::Reader;
use super::{cluster_with_nodes, webhook};

#[test]
fn the_page_can_be_followed() {
    let cluster = cluster_with_nodes();
    let mut reader = Reader::of_task("getting-started").on(&cluster).with_link("Makefile").with_link("manifests");
    // `make test-install` and `make test-image` cover the two builds.
    reader.leave_out("cargo install");
    reader.run_through("storage-gate check");
    reader.leave_out("make image");
    reader.leave_out("docker push");

    reader.run_through("kubectl rollout status");
    let mut gate = webhook::reroute(&cluster);
    webhook::restart_as_deployed(&cluster, &mut gate);
    reader.run_through("kubectl rollout status");
    webhook::restart_as_deployed(&cluster, &mut gate);
    reader.finish();
}
