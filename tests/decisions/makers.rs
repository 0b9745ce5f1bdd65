//! How the webhook checks the StorageClasses in a HelmRelease's values.

use serde_json::json;
use storage_gate::model::Kind;
use storage_gate::serve::admission::Webhook;
use storage_gate::view::Store;

use crate::server::{Healthy, answer, review, settings};
use crate::{object, rows, yaml};

#[test]
fn the_server_warns_of_what_the_values_make_and_name() {
    let table = "
rook-ceph-cluster | cephBlockPools: [{storageClass: {enabled: true, name: a, parameters: {reclaimPolicy: Retain}}}] | misplaced-field
rook-ceph-cluster | cephBlockPools: [{storageClass: {enabled: true, name: a, parameters: {imageFeatures: '{{ .Values.x }}'}}}] |
rook-ceph-cluster | cephClusterSpec: {mon: {volumeClaimTemplate: {spec: {storageClassName: ceph-block}}}} |
aws-ebs-csi-driver | storageClasses: [{name: a, parameters: {type: gp3}}] |
aws-ebs-csi-driver | storageClasses: [{name: a, parameters: {tpye: gp3}}] | unknown-parameter
openebs | mayastor: {etcd: {persistence: {storageClass: mayastor-etcd-localpv}}} |
web | mayastor: {etcd: {persistence: {storageClass: mayastor-etcd-localpv}}} | values-class-not-found
";
    let metadata = json!({"namespace": "shop", "name": "app"});
    for (line, cells) in rows(table) {
        let source = json!({"metadata": metadata, "spec": {"url": format!("oci://example.com/{}", cells[0])}});
        let cluster = [object(Kind::OCIRepository, &source)];
        let values = yaml(&format!("{{{}}}", cells[1]));
        let spec = json!({"chartRef": {"kind": "OCIRepository", "name": "app"}, "values": values});
        let mut store = Store::from_iter(cluster);
        Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
        let body = review(Kind::HelmRelease, &json!({"metadata": metadata, "spec": spec})).to_string();
        let response = answer(Webhook::Validate, body.as_bytes(), &Healthy(&store), &settings()).unwrap();
        let warnings = response["warnings"].as_array().cloned().unwrap_or_default();
        let is_right = warnings.is_empty() == cells[2].is_empty() && response.to_string().contains(cells[2]);
        assert!(response["allowed"] == true && is_right, "{line}\n{response:#}");
    }
}
