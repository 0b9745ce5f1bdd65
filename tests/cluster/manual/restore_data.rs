use super::reader::Reader;
use super::{cluster_with_nodes, running_pod, webhook};
use rig::{eventually, objects};

#[test]
fn the_page_can_be_followed() {
    let cluster = cluster_with_nodes();
    let mut gate = cluster.gate().through_service().install();
    let reader = Reader::of_task("restore-data").on(&cluster);
    let mut reader = reader.with_link("manifests").with_link("tests/fixtures/charts/notes");
    reader.shell("helm install notes ./notes -n shop").succeeds();
    running_pod(&cluster);
    let volume = cluster.volume_of("shop", "notes");
    cluster.disks.write(&volume, "the notes");

    reader.run_through("kubectl rollout status");
    webhook::restart_as_deployed(&cluster, &mut gate);
    eventually("the API server sends deletions to the webhook", || {
        reader.shell("kubectl delete pvc notes -n shop --dry-run=server").stdout.contains("Warning")
    });
    reader.run_through("helm uninstall");
    eventually("the PV is Released", || {
        cluster.api().read(&objects::volume(&volume)).succeeds()["status"]["phase"] == "Released"
    });
    reader.run_through("helm install");
    assert_eq!(cluster.volume_of("shop", "notes"), volume);
    reader.finish();
    assert_eq!(cluster.disks.read(&volume).as_deref(), Some("the notes"));
}
