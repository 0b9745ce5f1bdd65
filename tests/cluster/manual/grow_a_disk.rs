use super::reader::Reader;
use super::{cluster_with_nodes, running_pod};
use rig::objects;

#[test]
fn the_page_can_be_followed() {
    let cluster = cluster_with_nodes();
    let mut reader = Reader::of_task("grow-a-disk").on(&cluster);
    let template = objects::stateful_set("shop", "db").to_string().replace("1Gi", "{{ .Values.size }}");
    reader.write("chart/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}");
    reader.write("chart/templates/db.yaml", &template);
    reader.shell("helm install db ./chart -n shop --set size=10Gi").succeeds();
    let before = (running_pod(&cluster), cluster.volume_of("shop", "data-db-0"));

    reader.finish();
    // The page warns of both.
    for old_size in ["helm upgrade db ./chart -n shop --set size=10Gi", "helm rollback db 1 -n shop"] {
        reader.shell(old_size).fails_with(&["Forbidden"]);
    }
    assert_eq!((running_pod(&cluster), cluster.volume_of("shop", "data-db-0")), before);
}
