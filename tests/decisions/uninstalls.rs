//! The webhook only warns if Flux would uninstall the HelmRelease after a denial, and so delete an existing PVC.

use storage_gate::model::Kind;
use storage_gate::serve::admission::Webhook;

use crate::server::{Healthy, answer, review, settings};
use crate::{claim, class, cluster, merged, object, rows, yaml};

#[test]
fn only_a_release_whose_uninstall_would_take_an_earlier_claim() {
    // The release's spec, its status, the metadata of an existing PVC, and the result.
    // `@` stands for the PVC's Helm annotation.
    let table = "
upgrade: {remediation: {strategy: uninstall, retries: 1}} | history: [{status: deployed}] | @: app} | warn
upgrade: {remediation: {strategy: uninstall, retries: 1}} | history: [{status: deployed}] | @: app, helm.sh/resource-policy: keep} | deny
upgrade: {remediation: {strategy: uninstall, retries: 1}} | history: [{status: deployed}] | @: other} | deny
upgrade: {remediation: {strategy: uninstall}, strategy: {name: RetryOnFailure}} | history: [{status: deployed}] | @: app} | deny
upgrade: {remediation: {retries: 3}} | history: [{status: deployed}] | @: app} | deny
install: {remediation: {retries: 3}} | history: [{status: deployed}] | @: app} | deny
install: {remediation: {retries: 3}} | | labels: {} | warn
install: {remediation: {retries: -1}} | | @: app}, creationTimestamp: '2029-01-01T00:00:00Z' | warn
install: {remediation: {remediateLastFailure: true}} | | @: other, helm.sh/resource-policy: keep} | warn
install: {remediation: {retries: 3}} | | @: app} | deny
install: {remediation: {retries: 3}} | | namespace: elsewhere | deny
 | | labels: {} | deny
";
    let labels =
        "metadata: {name: shared, labels: {helm.toolkit.fluxcd.io/namespace: shop, helm.toolkit.fluxcd.io/name: app}}";
    let shared = review(Kind::PersistentVolumeClaim, &merged(claim("accessModes: [ReadWriteMany]"), labels));
    let flux = "userInfo: {username: 'system:serviceaccount:flux-system:helm-controller'}";
    let body = merged(shared, &format!("request: {{{flux}, options: {{fieldManager: helm-controller}}}}")).to_string();
    for (line, cells) in rows(table) {
        let metadata = "{namespace: shop, name: app, creationTimestamp: '2029-12-31T23:59:50Z'}";
        let release = yaml(&format!("{{metadata: {metadata}, spec: {{{}}}, status: {{{}}}}}", cells[0], cells[1]));
        let just_made = merged(claim(""), "metadata: {creationTimestamp: '2029-12-31T23:59:58Z'}");
        let stored = merged(
            just_made,
            &format!("metadata: {{{}}}", cells[2].replace('@', "annotations: {meta.helm.sh/release-name")),
        );
        let mut store = cluster([
            object(Kind::StorageClass, &class("ebs.csi.aws.com", "")),
            object(Kind::HelmRelease, &release),
            object(Kind::PersistentVolumeClaim, &stored),
        ]);
        store.set_complete(Kind::PersistentVolumeClaim, true);
        let response = answer(Webhook::Validate, body.as_bytes(), &Healthy(&store), &settings()).unwrap();
        let (text, words) = match cells[3] {
            "deny" => (&response["status"]["message"], "ReadWriteMany cannot be provisioned"),
            _ => (&response["warnings"][0], "which could delete the PVC \"data\""),
        };
        let is_right =
            text.as_str().is_some_and(|text| text.contains("[driver-refuses-claim]") && text.contains(words));
        assert!(is_right && response["allowed"] == (cells[3] == "warn"), "{line}\n{response:#}");
    }
}
