//! Values that cannot work are refused before anything is installed.

use serde_json::json;

use super::{CA, template};
use rig::{CHART, Helm, Kubernetes, Run, Scratch, tools};

#[test]
fn bad_values_are_refused_by_name() {
    let cases = [
        (json!({"replica": 2}), "replica"),
        (json!({"replicas": 0}), "replicas"),
        (json!({"name": "Gate"}), "name"),
        (json!({"hold": 60}), "hold"),
        (json!({"hold": "soon"}), "hold"),
        (json!({"keepDeleted": 7}), "keepDeleted"),
        (json!({"keepDeleted": true}), "keepDeleted"),
        (json!({"keepDeleted": "a week"}), "keepDeleted: \"a week\" is not a duration: write it as 7d"),
        (json!({"keepDeleted": "7d", "keepDeletedMaxSize": "500"}), "keepDeletedMaxSize: \"500\" is not a size"),
        (json!({"expectedClass": "a\n- --hold=0"}), "expectedClass"),
        (json!({"failurePolicy": "fail"}), "failurePolicy"),
        (json!({"timeoutSeconds": 31}), "timeoutSeconds"),
        (json!({"excludedNamespaces": ["team-*"]}), "excludedNamespaces"),
        (json!({"externalUrl": "http://gate.example"}), "externalUrl"),
        (json!({"externalUrl": "https://gate.example/validate"}), "externalUrl"),
        (json!({"config": {"mod": "warn"}}), "mod"),
        (json!({"config": {"mode": "audit"}}), "mode"),
        (json!({"config": {"rules": {"misplaced-field": true}}}), "misplaced-field"),
        (json!({"ports": {"webhook": 443}}), "webhook"),
        (json!({"ports": {"health": 10250}}), "ports.health must differ"),
        (json!({"audit": {"interval": "0s"}}), "interval"),
        (json!({"audit": {"interval": "25h"}}), "interval"),
        (json!({"audit": {"enable": false}}), "enable"),
        (json!({"enabled": "yes"}), "enabled"),
        (json!({"hostNetwork": true}), "10250, which the kubelet uses"),
        (json!({"podLabels": {"eks.amazonaws.com/fargate-profile": "system"}}), "Fargate cannot use port 10250"),
        (
            json!({"hostNetwork": true, "ports": {"webhook": 9443}, "networkPolicy": {"enabled": true}}),
            "does not apply to hostNetwork",
        ),
        (json!({"certificates": {"source": "secret", "caBundle": CA}}), "needs certificates.secretName"),
        (json!({"certificates": {"source": "secret", "secretName": "tls", "caBundle": "LS0t"}}), "as PEM, not base64"),
        (
            json!({"certificates": {"source": "secret", "secretName": "tls", "caBundle": format!("{CA}BEGIN PRIVATE KEY")}}),
            "contains a private key",
        ),
        (json!({"certificates": {"secretName": "tls"}}), "need certificates.source=secret"),
        (json!({"certificates": {"issuerRef": {"name": "ca"}}}), "needs certificates.source=cert-manager"),
        (
            json!({"externalUrl": "https://gate.example", "serviceMonitor": {"enabled": true}}),
            "the chart creates no pods",
        ),
        (json!({"podLabels": {"app.kubernetes.io/name": "other"}}), "podLabels cannot set"),
        (json!({"alerts": {"enabled": true, "skip": ["Down"]}}), "Down is not one of StorageGate"),
    ];
    // Helm 3.9 and Helm 4 check the schema with different libraries.
    for helm in [Helm::V3_9, Helm::V4] {
        for (values, complaint) in &cases {
            template(helm, Kubernetes::V1_34, values).fails_with(&[complaint]);
        }
    }
}

#[test]
fn versions_are_read_as_providers_write_them() {
    let scratch = Scratch::default();
    let for_version =
        |version| scratch.command(tools::helm(Helm::V3_19)).args(["template", CHART, "--kube-version", version]).run();
    for_version("v1.23.17").fails_with(&["kubeVersion"]);
    for_version("v1.28.0-eks-5e0fdde").succeeds_with(&["matchConditions:"]);
    assert!(!for_version("v1.27.9-gke.100").succeeds().stdout.contains("matchConditions:"));
}

#[test]
fn the_notes_name_the_fargate_port_on_eks_only() {
    let scratch = Scratch::default();
    // `helm template` shows no notes, and `helm install` takes no version. So they are included in an object.
    let chart = scratch.path("chart");
    scratch.command("cp").args(["-R", CHART, &chart]).run().succeeds();
    scratch.write("chart/templates/notes.yaml", r#"notes: {{ include "storage-gate/templates/NOTES.txt" . | quote }}"#);
    let warns = |version: &str, port: u16| {
        let flags = [format!("--kube-version={version}"), format!("--set=ports.webhook={port}")];
        // Helm 3.19 drops the suffix of --kube-version.
        let notes = scratch.command(tools::helm(Helm::V3_9)).args(["template", &chart]).args(flags).run();
        notes
            .succeeds_with(&["To switch storage-gate off"])
            .stdout
            .contains("on Fargate, add `--set ports.webhook=10260`")
    };
    assert!(warns("v1.28.0-eks-5e0fdde", 10250));
    assert!(!warns("v1.28.0-eks-5e0fdde", 10260) && !warns("v1.27.9-gke.100", 10250));
}
