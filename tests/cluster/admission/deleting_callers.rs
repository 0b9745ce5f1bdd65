//! Callers that delete objects after a failure. No Flux or k3s runs here: real Helm and kubectl act under their names.
//! Helm 3 on 1.24 and Helm 4 on 1.34 reach a deletion in different ways.

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Api, Cluster, Kubernetes, assert_contains, eventually, flux, repository};

const EBS: &str = "ebs.csi.aws.com";
const REFUSED: &str = "[driver-refuses-claim]";

#[test]
fn on_1_24() {
    nothing_is_lost(Kubernetes::V1_24);
}

#[test]
fn on_1_34() {
    nothing_is_lost(Kubernetes::V1_34);
}

fn nothing_is_lost(kubernetes: Kubernetes) {
    let cluster = Cluster::builder(kubernetes).driver(EBS).start();
    flux::install(&cluster);
    cluster.install_crds(&repository("tests/fixtures/crds/k3s.yaml"));
    let _gate = cluster.gate().config("allowIgnoreAnnotation: false").start();
    cluster.api().as_manager("kustomize-controller").apply(&ebs(json!({"type": "gp3"}))).succeeds();

    a_k3s_job_is_warned(&cluster);
    a_release_that_flux_would_uninstall_is_warned(&cluster);
    a_tenant_cannot_pass_for_one_of_them(&cluster);
    force_keeps_an_object_whose_replacement_would_be_denied(&cluster);
}

fn ebs(parameters: Value) -> Value {
    objects::class("ebs").with(json!({"provisioner": EBS, "parameters": parameters}))
}

fn claim(namespace: &str, name: &str, mode: &str) -> Value {
    objects::claim_of_class(namespace, name, "ebs").with(json!({"spec": {"accessModes": [mode]}}))
}

fn a_k3s_job_is_warned(cluster: &Cluster) {
    let scratch = cluster.scratch();
    scratch.write("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}");
    scratch.write("app/templates/data.yaml", claim("default", "data", "ReadWriteOnce").to_string());
    let helm = |account: &str| {
        let user = format!("--kube-as-user=system:serviceaccount:kube-system:{account}");
        cluster.helm(&["upgrade", "--install", "app", &scratch.path("app"), &user, "--kube-as-group=system:masters"])
    };
    helm("helm-app").succeeds();
    scratch.write("app/templates/shared.yaml", claim("default", "shared", "ReadWriteMany").to_string());
    helm("helm-deployer").fails_with(&[REFUSED, "ReadWriteMany"]);
    helm("helm-app").fails_with(&[REFUSED]);
    let k3s = |kind: &str, spec: Value| {
        let metadata = json!({"namespace": "kube-system", "name": "app"});
        cluster
            .api()
            .create(&json!({"apiVersion": "helm.cattle.io/v1", "kind": kind, "metadata": metadata, "spec": spec}))
    };
    k3s("HelmChart", json!({"targetNamespace": "default", "failurePolicy": "abort"})).succeeds();
    helm("helm-app").fails_with(&[REFUSED]);
    k3s("HelmChartConfig", json!({"failurePolicy": "reinstall"})).succeeds();
    let why = "k3s and RKE2 uninstall a release that fails";
    helm("helm-app").succeeds_with(&["STATUS: deployed", REFUSED, why, "abort in the HelmChartConfig"]);
    assert_contains(&cluster.wait_for_event("shared", "AdmittedWithWarning"), &[REFUSED, "uninstall"]);
}

fn a_release_that_flux_would_uninstall_is_warned(cluster: &Cluster) {
    let api = cluster.api();
    let controller = api.as_user("system:serviceaccount:flux-system:helm-controller").as_manager("helm-controller");
    let retries = json!({"install": {"remediation": {"retries": 3}}});
    let uninstall = json!({"upgrade": {"remediation": {"retries": 1, "strategy": "uninstall"}}});
    // Its namespace, its spec, who created its earlier PVC, and whether it gets a warning instead of a denial.
    for (namespace, spec, creator, is_spared) in [
        ("upgraded", &uninstall, Some(&controller), true),
        ("adopting", &retries, Some(api), true),
        ("fresh", &retries, None, false),
        ("plain", &json!({}), Some(&controller), false),
    ] {
        let of_release = json!({"metadata": {
            "labels": {"helm.toolkit.fluxcd.io/namespace": namespace, "helm.toolkit.fluxcd.io/name": "app"},
            "annotations": {"meta.helm.sh/release-name": "app"},
        }});
        cluster.create_namespace(namespace);
        if let Some(creator) = creator {
            let marks = if std::ptr::eq(creator, api) { json!({}) } else { of_release.clone() };
            creator.create(&claim(namespace, "data", "ReadWriteOnce").with(marks)).succeeds();
        }
        api.create(&flux::release(namespace, "app").with(json!({"spec": spec}))).succeeds();
        let name = format!("{namespace}-shared");
        let reply = controller.apply(&claim(namespace, &name, "ReadWriteMany").with(of_release));
        if is_spared {
            reply.warns_with(&[REFUSED, "would uninstall the release", "could delete the PVC"]);
            assert_contains(&cluster.wait_for_event(&name, "AdmittedWithWarning"), &[REFUSED]);
        } else {
            reply.fails_with(403, &[REFUSED, "ReadWriteMany"]);
        }
    }
}

/// The tenant may only create PVCs in "tenant".
/// Someone else owns the HelmChart "app" and the HelmRelease "upgraded/app".
fn a_tenant_cannot_pass_for_one_of_them(cluster: &Cluster) {
    cluster.create_namespace("tenant");
    for arguments in [
        "serviceaccount helm-app",
        "role claims --verb=create --resource=persistentvolumeclaims",
        "rolebinding claims --role=claims --serviceaccount=tenant:helm-app",
    ] {
        cluster.kubectl(&Vec::from_iter(["create", "-n", "tenant"].into_iter().chain(arguments.split(' ')))).succeeds();
    }
    let tenant = cluster.api().with_token(&cluster.api().token("tenant", "helm-app"));
    eventually("the role applies", || tenant.dry_run().create(&claim("tenant", "own", "ReadWriteOnce")).success());

    let labels = json!({"helm.toolkit.fluxcd.io/namespace": "upgraded", "helm.toolkit.fluxcd.io/name": "app"});
    let annotations = json!({"meta.helm.sh/release-name": "app", "meta.helm.sh/release-namespace": "default"});
    let shared = claim("tenant", "shared", "ReadWriteMany")
        .with(json!({"metadata": {"labels": labels, "annotations": annotations}}));
    for manager in ["helm", "kube-controller-manager", "helm-controller"] {
        tenant.as_manager(manager).create(&shared).fails_with(403, &[REFUSED, "ReadWriteMany"]);
    }

    let theirs = cluster.wait_until_bound("upgraded", "data");
    let pinned =
        claim("tenant", "pinned", "ReadWriteOnce").with(json!({"spec": {"volumeName": theirs["spec"]["volumeName"]}}));
    let reply = tenant.create(&pinned);
    reply.warns_with(&["[volume-cannot-bind]", "reserved for a PVC in another namespace"]);
    let said = reply.warnings.concat() + &cluster.wait_for_event("pinned", "AdmittedWithWarning");
    assert!(!said.contains("upgraded"), "{said}");
}

/// Flux deletes an object whose dry run ends in 409 or 422, or whose error has certain words.
#[track_caller]
fn is_kept(flux: &Api, object: &Value, words: &[&str]) {
    let reply = flux.dry_run().apply(object);
    reply.fails_with(403, words);
    assert!(
        reply.message().contains("stays as it is") && !reply.message().contains("immutable"),
        "{}",
        reply.message()
    );
}

fn force_keeps_an_object_whose_replacement_would_be_denied(cluster: &Cluster) {
    let flux = cluster.api().as_manager("kustomize-controller");
    let misindented = ebs(json!({"type": "gp3", "reclaimPolicy": "Retain"}));
    is_kept(&flux, &misindented, &["[misplaced-field]", "does not let parameters.reclaimPolicy change"]);
    flux.dry_run().apply(&ebs(json!({"type": "gp2"}))).fails_with(422, &["parameters"]);

    flux.apply(&claim("default", "forced", "ReadWriteOnce")).succeeds();
    let bound = cluster.wait_until_bound("default", "forced");
    let shared = claim("default", "forced", "ReadWriteMany");
    is_kept(&flux, &shared, &[REFUSED, "spec.accessModes"]);
    let as_block = claim("default", "forced", "ReadWriteOnce").with(json!({"spec": {"volumeMode": "Block"}}));
    flux.dry_run().apply(&as_block).fails_with(422, &["spec"]);

    let set = |mode: &str| {
        let template = json!({"metadata": {"name": "data"}, "spec": claim("", "", mode)["spec"]});
        objects::stateful_set("default", "db")
            .with(json!({"spec": {"replicas": 0, "volumeClaimTemplates": [template]}}))
    };
    flux.apply(&set("ReadWriteOnce")).succeeds();
    is_kept(&flux, &set("ReadWriteMany"), &[REFUSED, "spec.volumeClaimTemplates"]);

    for (object, rule) in [(&misindented, "[misplaced-field]"), (&shared, REFUSED)] {
        let file = cluster.scratch().write("forced.json", object.to_string());
        cluster.kubectl(&["apply", "--force", "-f", &file]).fails_with(&[rule, "stays as it is"]);
    }
    assert_eq!(flux.read(&misindented).succeeds()["parameters"], json!({"type": "gp3"}));
    let kept = flux.read(&shared).succeeds();
    assert_eq!(
        (&kept["metadata"]["uid"], &kept["metadata"]["deletionTimestamp"]),
        (&bound["metadata"]["uid"], &Value::Null)
    );
}
