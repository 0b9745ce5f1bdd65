//! A workload's mounts, when the input does not show every object that will exist.

use crate::support::{Folder, check};

fn deployment(volumes: &str) -> String {
    format!(
        "apiVersion: apps/v1
kind: Deployment
metadata: {{name: web, namespace: shop}}
spec:
  selector: {{matchLabels: {{app: web}}}}
  template:
    spec:
      containers: [{{name: web, image: web, volumeMounts: [{{name: data, mountPath: /data}}]}}]
      volumes: [{volumes}]
"
    )
}

#[test]
fn a_volume_may_come_from_a_patch_or_a_variable() {
    let listed_as = |field: &str, volumes: &str| {
        let kustomization = format!("{field}: [web.yaml]\n");
        Folder::with(&[("kustomization.yaml", &kustomization), ("web.yaml", &deployment(volumes))]).check(&["."])
    };
    listed_as("patchesStrategicMerge", "{name: date}").is_clean();
    listed_as("resources", "").is_clean();
    listed_as("resources", "{name: date}").finds("invalid-field", "Did you mean \"date\"?");
    check(&[], &deployment("{name: '${VOLUME}'}")).is_clean();
    check(&[], &deployment("'${VOLUMES}'")).is_clean();
}

#[test]
fn a_mounted_secret_is_missing_only_if_nothing_may_make_it() {
    let web = deployment("{name: data, secret: {secretName: web-tls, items: [{key: tls.crt, path: a}]}}");
    let beside = |other: &str| check(&["--whole-cluster"], &format!("{web}---\n{{{other}}}\n"));
    let (secret, role) = ("apiVersion: v1, kind: Secret", "apiVersion: rbac.authorization.k8s.io/v1, kind: Role");
    let creates = "rules: [{resources: [secrets], verbs: [create]}]";
    check(&[], &web).is_clean();
    check(&["--whole-cluster"], &deployment("{name: data, secret: {secretName: web-tls, optional: true}}")).is_clean();
    check(&["--whole-cluster"], &deployment("{name: data, configMap: {name: kube-root-ca.crt}}")).is_clean();
    for other in [
        &format!("{secret}, metadata: {{name: web-tls, namespace: shop}}, data: {{tls.crt: ''}}"),
        &format!("{secret}, metadata: {{name: web-tls, namespace: shop}}"),
        &format!("{secret}, metadata: {{name: web-tls, namespace: a, annotations: {{kubed.appscode.com/sync: ''}}}}"),
        &format!("{role}, metadata: {{name: hook, namespace: shop}}, {creates}"),
        "apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {secretName: web-tls}",
        "apiVersion: db.example.com/v1, kind: Cluster, metadata: {name: web}",
        "apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {tls: [{secretName: web-tls}]}",
        "secretGenerator: [{name: web-tls}]",
        "apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{image: a, args: [--secret=web-tls]}]}",
    ] {
        beside(other).is_clean();
    }
    for (other, words) in [
        ("apiVersion: v1, kind: Service, metadata: {name: web-tls, namespace: shop}", "does not exist"),
        (&format!("{role}, metadata: {{name: hook, namespace: other}}, {creates}"), "does not exist"),
        (&format!("{secret}, metadata: {{name: web-tls, namespace: other}}"), "in the namespace \"other\""),
        (
            &format!("{secret}, metadata: {{name: web-tls, namespace: shop}}, data: {{tls.cert: ''}}"),
            "no key \"tls.crt\"",
        ),
    ] {
        beside(other).finds("mounted-object-not-found", words);
    }
}
