//! Minimal valid objects. Change one with [`With::with`].

use serde_json::{Value, json};

use super::PROVISIONER;

pub trait With {
    /// Applies a JSON merge patch: maps merge, `null` removes, anything else replaces.
    fn with(self, patch: Value) -> Value;
}

impl With for Value {
    fn with(mut self, patch: Value) -> Value {
        json_patch::merge(&mut self, &patch);
        self
    }
}

/// The documents of a YAML stream, without the empty ones.
pub fn from_yaml(text: &str) -> Vec<Value> {
    let documents: Vec<Value> = serde_saphyr::from_multiple(text).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
    documents.into_iter().filter(|document| !document.is_null()).collect()
}

pub fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

pub fn csi_driver(name: &str) -> Value {
    json!({"apiVersion": "storage.k8s.io/v1", "kind": "CSIDriver", "metadata": {"name": name}, "spec": {}})
}

pub fn class(name: &str) -> Value {
    json!({
        "apiVersion": "storage.k8s.io/v1",
        "kind": "StorageClass",
        "metadata": {"name": name},
        "provisioner": PROVISIONER,
    })
}

pub fn default_class(name: &str) -> Value {
    class(name).with(json!({
        "metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
    }))
}

/// A 1Gi PVC without a StorageClass.
pub fn claim(namespace: &str, name: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"namespace": namespace, "name": name},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
    })
}

pub fn claim_of_class(namespace: &str, name: &str, class: &str) -> Value {
    claim(namespace, name).with(json!({"spec": {"storageClassName": class}}))
}

/// A PV without a StorageClass that fits [`claim`].
pub fn volume(name: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name},
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "capacity": {"storage": "1Gi"},
            "csi": {"driver": PROVISIONER, "volumeHandle": name},
        },
    })
}

/// What a pod's or a volume's node affinity requires.
pub fn node_selector(key: &str, operator: &str, values: &[&str]) -> Value {
    json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": operator, "values": values}]}]})
}

/// A Deployment with no volumes.
pub fn deployment(namespace: &str, name: &str) -> Value {
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"namespace": namespace, "name": name},
        "spec": {
            "selector": {"matchLabels": {"app": name}},
            "template": {
                "metadata": {"labels": {"app": name}},
                "spec": {"containers": [{"name": "app", "image": "app"}]},
            },
        },
    })
}

/// A Deployment that mounts a PVC as a filesystem.
pub fn deployment_mounting(namespace: &str, name: &str, claim: &str) -> Value {
    deployment(namespace, name).with(json!({"spec": {"template": {"spec": {
        "containers": [{"name": "app", "image": "app", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}],
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}],
    }}}}))
}

/// A StatefulSet with one claim template that names no StorageClass. Its first PVC is `data-NAME-0`.
pub fn stateful_set(namespace: &str, name: &str) -> Value {
    deployment_mounting(namespace, name, "").with(json!({
        "kind": "StatefulSet",
        "spec": {
            "serviceName": name,
            "template": {"spec": {"volumes": null}},
            "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim("", "")["spec"]}],
        },
    }))
}

/// A HelmRelease that Flux's real CRD accepts. Its source is the HelmRepository `charts`.
pub fn helm_release(namespace: &str, name: &str) -> Value {
    json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2",
        "kind": "HelmRelease",
        "metadata": {"namespace": namespace, "name": name},
        "spec": {
            "interval": "10m",
            "chart": {"spec": {"chart": name, "sourceRef": {"kind": "HelmRepository", "name": "charts"}}},
        },
    })
}

/// The AdmissionReview for `kubectl create` of a PVC, with the uid `review-1`.
pub fn claim_review(claim: &Value) -> Value {
    json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "review-1",
            "kind": {"group": "", "version": "v1", "kind": "PersistentVolumeClaim"},
            "resource": {"group": "", "version": "v1", "resource": "persistentvolumeclaims"},
            "namespace": claim["metadata"]["namespace"],
            "name": claim["metadata"]["name"],
            "operation": "CREATE",
            "userInfo": {"username": "developer", "groups": ["system:authenticated"]},
            "object": claim,
            "dryRun": false,
            "options": {"apiVersion": "meta.k8s.io/v1", "kind": "CreateOptions", "fieldManager": "kubectl-create"},
        },
    })
}
