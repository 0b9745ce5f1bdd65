//! A tenant in the namespace "shop" cannot avoid a denial through what it writes, and learns nothing about "payroll".

use std::sync::Arc;

use serde_json::{Value, json};
use storage_gate::model::Kind;
use storage_gate::serve::admission::{Cached, Read, Sources, Webhook};
use storage_gate::view::{Answer, Query, Store, View};

use crate::server::{Healthy, answer, read_from, review, settings};
use crate::{claim, class, merged, object, rows, yaml};

/// These objects, an EBS class, and nothing else.
fn cluster(objects: impl IntoIterator<Item = (Kind, Value)>) -> Store {
    let driver = (Kind::CSIDriver, yaml("metadata: {name: ebs.csi.aws.com}"));
    let class = (Kind::StorageClass, class("ebs.csi.aws.com", ""));
    let mut store: Store = objects.into_iter().chain([driver, class]).map(|(kind, it)| object(kind, &it)).collect();
    Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
    store
}

fn stored(kind: Kind, id: &str, rest: &str) -> (Kind, Value) {
    let (namespace, name) = id.split_once('/').unwrap_or(("", id));
    (kind, merged(json!({"metadata": {"namespace": namespace, "name": name}}), &format!("{{{rest}}}")))
}

fn ask(webhook: Webhook, review: &Value, store: &Store) -> Value {
    answer(webhook, review.to_string().as_bytes(), &Healthy(store), &settings()).unwrap()
}

/// `user` is a name, or `NAMESPACE:ACCOUNT`. `words` is empty for a denial.
#[track_caller]
fn assert_shared_claim(line: &str, metadata: &str, user: &str, manager: &str, store: &Store, words: &str) {
    let shared = merged(claim("accessModes: [ReadWriteMany]"), &format!("metadata: {{name: shared, {metadata}}}"));
    let user = if user.contains(':') { format!("system:serviceaccount:{user}") } else { user.into() };
    let caller = json!({"request": {"userInfo": {"username": user}, "options": {"fieldManager": manager}}});
    let response =
        ask(Webhook::Validate, &merged(review(Kind::PersistentVolumeClaim, &shared), &caller.to_string()), store);
    let text = response.to_string();
    let is_right =
        response["allowed"] != words.is_empty() && text.contains("[driver-refuses-claim]") && text.contains(words);
    assert!(is_right && !text.contains("salaries"), "{line}\n{response:#}");
}

#[test]
fn flux_is_known_by_its_user_and_a_stored_release() {
    // The release's namespace and spec, the user, and the words of the warning.
    let table = "
shop | | flux-system:helm-controller | could delete the PVC
shop | | shop:default | could delete the PVC
shop | | alice |
shop | serviceAccountName: deployer | shop:deployer | could delete the PVC
shop | serviceAccountName: deployer | shop:default |
flux-system | targetNamespace: shop | gitops:flux | could delete the PVC
flux-system | targetNamespace: shop | shop:helm-controller |
payroll | | shop:helm-controller |
payroll | | other:helm-controller |
payroll | | flux-system:helm-controller | which would delete its PVCs
";
    for (line, cells) in rows(table) {
        let (kind, release) =
            stored(Kind::HelmRelease, &format!("{}/app", cells[0]), &format!("spec: {{{}}}", cells[1]));
        let release = (kind, merged(release, "spec: {install: {remediation: {retries: 3}}}"));
        let claims = ["shop/data", "payroll/salaries"].map(|id| stored(Kind::PersistentVolumeClaim, id, ""));
        let labels =
            format!("labels: {{helm.toolkit.fluxcd.io/namespace: {}, helm.toolkit.fluxcd.io/name: app}}", cells[0]);
        let store = cluster(claims.into_iter().chain([release]));
        assert_shared_claim(line, &labels, cells[2], "helm-controller", &store, cells[3]);
    }
}

#[test]
fn a_k3s_job_is_known_by_its_user_and_a_stored_chart_and_the_policy_of_its_config_wins() {
    // The specs of the chart and its config, the user, the PVC's release namespace, and the words of the warning.
    let table = "
targetNamespace: shop | none | kube-system:helm-app | | abort in the HelmChart.
targetNamespace: shop | none | shop:helm-app | |
none | none | kube-system:helm-app | |
targetNamespace: payroll | none | kube-system:helm-app | shop |
targetNamespace: payroll | none | kube-system:helm-app | payroll | abort in the HelmChart.
targetNamespace: shop, failurePolicy: abort | none | kube-system:helm-app | |
targetNamespace: shop, failurePolicy: abort | | kube-system:helm-app | | abort in the HelmChartConfig
targetNamespace: shop, failurePolicy: reinstall | failurePolicy: retry | kube-system:helm-app | |
";
    for (line, cells) in rows(table) {
        let specs =
            [Kind::K3sHelmChart, Kind::HelmChartConfig].into_iter().zip(&cells).filter(|(_, spec)| **spec != "none");
        let store = cluster(specs.map(|(kind, spec)| stored(kind, "kube-system/app", &format!("spec: {{{spec}}}"))));
        let annotations = format!("annotations: {{meta.helm.sh/release-namespace: '{}'}}", cells[3]);
        assert_shared_claim(line, &annotations, cells[2], "helm", &store, cells[4]);
    }
}

/// Like the webhook, it does not watch PVCs or k3s's kinds.
struct Unwatched(Store);

impl Sources for Unwatched {
    type Permit = ();

    fn cached(&self, query: &Query<'_>) -> Cached {
        match Kind::watched().any(|kind| kind == query.kind) {
            true => Cached::Current(self.0.ask(query)),
            false => Cached::Partial(Answer::unknown()),
        }
    }

    async fn permit(&self, _: bool) -> Option<()> {
        Some(())
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        Some(read_from(&self.0, read))
    }

    fn is_outage(&self, _: Kind) -> bool {
        false
    }
}

#[test]
fn using_up_the_live_reads_lifts_no_denial() {
    let volume = |n| json!({"name": format!("v{n}"), "persistentVolumeClaim": {"claimName": format!("data-{n}")}});
    let template = json!({"metadata": {"name": "data"}, "spec": claim("accessModes: [ReadWriteMany]")["spec"]});
    let spec = json!({"volumeClaimTemplates": [template], "template": {"spec": {"volumes": Vec::from_iter((0..120).map(volume))}}});
    let set = review(Kind::StatefulSet, &json!({"metadata": {"namespace": "shop", "name": "db"}, "spec": spec}));
    let body = merged(set, "request: {userInfo: {username: 'system:serviceaccount:shop:helm-app'}}").to_string();
    let response = answer(Webhook::Validate, body.as_bytes(), &Unwatched(cluster([])), &settings()).unwrap();
    assert!(
        response["status"]["code"] == 403 && response.to_string().contains("[driver-refuses-claim]"),
        "{response:#}"
    );
}

#[test]
fn fields_that_kubernetes_drops_lift_no_denial() {
    let restore = claim("dataSource: {kind: VolumeSnapshot, name: nightly}");
    for patch in ["metadata: {deletionTimestamp: '2029-01-01T00:00:00Z'}", "status: {phase: Bound}"] {
        let review = review(Kind::PersistentVolumeClaim, &merged(restore.clone(), patch));
        let response = ask(Webhook::Mutate, &review, &cluster([]));
        assert!(response["status"].to_string().contains("[dropped-data-source]"), "{patch}\n{response:#}");
    }
}

#[test]
fn no_answer_tells_of_another_namespace() {
    use Kind::{
        HelmRelease, Namespace, PersistentVolume, PersistentVolumeClaim, VolumeSnapshot, VolumeSnapshotContent,
    };
    let bound = "spec: {storageClassName: disks, volumeName: disk, resources: {requests: {storage: 777Gi}}}, status: {phase: Bound}";
    let of_release = |namespace: &str| {
        let labels = format!("labels: {{helm.toolkit.fluxcd.io/namespace: {namespace}}}");
        format!("metadata: {{{labels}, annotations: {{meta.helm.sh/release-name: books}}}}, {bound}")
    };
    let store = cluster([
        stored(Namespace, "shop", ""),
        stored(Namespace, "payroll", ""),
        stored(Namespace, "outlet", ""),
        stored(PersistentVolume, "disk", "spec: {claimRef: {namespace: payroll, name: salaries}}"),
        stored(PersistentVolume, "salaries", "spec: {claimRef: {namespace: payroll, name: salaries}}"),
        stored(VolumeSnapshotContent, "content", "spec: {volumeSnapshotRef: {namespace: payroll, name: salaries}}"),
        stored(PersistentVolumeClaim, "payroll/ledger", &of_release("payroll")),
        stored(PersistentVolumeClaim, "outlet/stock", &of_release("shop")),
        stored(HelmRelease, "payroll/front", "spec: {dependsOn: [{name: salaries}]}"),
        stored(
            HelmRelease,
            "payroll/salaries",
            "spec: {releaseName: books, dependsOn: [{namespace: shop, name: app}]}",
        ),
    ]);
    let in_shop = |kind, spec: &str| stored(kind, "shop/app", &format!("spec: {{{spec}}}"));
    let pvc = |spec| (PersistentVolumeClaim, claim(spec));
    let shrinks =
        |namespace| format!("targetNamespace: {namespace}, releaseName: books, values: {{persistence: {{size: 1Gi}}}}");
    let mounts = "template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: ledger}}]}}";
    // The object, what the answer must not say, and what it does say.
    for ((kind, subject), secret, words) in [
        (pvc("volumeName: disk"), "payroll", "reserved for a PVC in another namespace. [volume-cannot-bind]"),
        (pvc("volumeName: salariez"), "salaries", "it does not exist. [volume-cannot-bind]"),
        (pvc("dataSourceRef: {kind: PersistentVolumeClaim, namespace: payroll, name: ledger}"), "777", ""),
        (pvc("dataSource: {kind: PersistentVolumeClaim, name: ledger}"), "payroll", ""),
        (in_shop(Kind::Deployment, mounts), "payroll", ""),
        (
            in_shop(VolumeSnapshot, "source: {volumeSnapshotContentName: content}"),
            "payroll",
            "in another namespace. [snapshot-content",
        ),
        (in_shop(HelmRelease, "dependsOn: [{name: front}]"), "payroll", "does not exist. [missing-dependency]"),
        (in_shop(HelmRelease, "dependsOn: [{namespace: payroll, name: salariez}]"), "salaries", "[missing-dependency]"),
        (
            in_shop(HelmRelease, "dependsOn: [{namespace: payroll, name: front}]"),
            "salaries",
            "another namespace. [dependency-cycle]",
        ),
        (in_shop(HelmRelease, "targetNamespace: payrolk"), "payroll", "[missing-namespace]"),
        (in_shop(HelmRelease, "storageNamespace: payroll, releaseName: books"), "salaries", ""),
        (in_shop(HelmRelease, &shrinks("payroll")), "ledger", ""),
        (in_shop(HelmRelease, &shrinks("outlet")), "payroll", "from 777Gi to 1Gi"),
    ] {
        let response = ask(Webhook::Validate, &review(kind, &subject), &store).to_string();
        assert!(!response.contains(secret) && response.contains(words), "{subject}\n{response}");
    }
}
