//! Each option renders what it should, and the API server accepts the result.

use std::collections::BTreeSet;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{CA, find, find_of_audit, render, template, webhooks};
use rig::objects::{self, With};
use rig::{Cluster, Helm, Kubernetes, NAME, Run, assert_contains, eventually, repository, tools};

#[test]
fn rendering_is_deterministic() {
    let values = json!({
        "config": {"rules": {"a": "off", "b": "warn", "c": "deny"}},
        "alerts": {"enabled": true},
        "certificates": {"source": "cert-manager"},
    });
    for values in [json!({}), values] {
        let text = |helm| template(helm, Kubernetes::V1_34, &values).succeeds().stdout;
        let first = text(Helm::V4);
        assert!(text(Helm::V4) == first, "two renderings differ");
        // Each Helm has its own order of kinds.
        let sorted = |text: &str| {
            let mut objects = objects::from_yaml(text);
            objects.sort_by_key(Value::to_string);
            objects
        };
        assert!(sorted(&text(Helm::V3_9)) == sorted(&first), "Helm 3 and 4 differ");
    }
}

#[test]
fn each_option_takes_effect_and_is_accepted() {
    let cluster = Cluster::start(Kubernetes::V1_34);
    cluster.install_crds(&repository("tests/fixtures/crds/chart-options.yaml"));
    let restricted = json!({"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}});
    cluster.api().create(&objects::namespace(NAME).with(restricted)).succeeds();
    let account = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"namespace": NAME, "name": NAME}});
    cluster.api().create(&account).succeeds();

    defaults(&cluster);
    server_settings(&cluster);
    webhook_settings(&cluster);
    gke_autopilot(&cluster);
    external_url(&cluster);
    own_secret(&cluster);
    cert_manager(&cluster);
    host_network(&cluster);
    placement(&cluster);
    monitoring_and_network_policy(&cluster);
}

/// Renders the chart, and has the API server validate every object strictly.
fn accepted(cluster: &Cluster, values: Value) -> Vec<Value> {
    let manifests = template(Helm::V4, Kubernetes::V1_34, &values).succeeds().stdout;
    cluster
        .command(tools::kubectl())
        .args(["apply", "--server-side", "--dry-run=server", "--validate=strict", "-f", "-"])
        .run_with_input(&manifests)
        .succeeds();
    objects::from_yaml(&manifests)
}

/// The Pod that the Deployment would create.
fn pod(objects: &[Value]) -> Value {
    let template = find(objects, "Deployment")["spec"]["template"].clone();
    template.with(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": NAME, "name": NAME}}))
}

fn args(objects: &[Value]) -> String {
    pod(objects)["spec"]["containers"][0]["args"].to_string()
}

#[track_caller]
fn assert_restricted(cluster: &Cluster, objects: &[Value]) {
    let pod = pod(objects);
    // The ServiceAccount plugin reads from a cache.
    eventually("the ServiceAccount is known", || {
        !cluster.api().dry_run().create(&pod).text.contains("service account")
    });
    cluster.api().dry_run().create(&pod).succeeds_quietly();
    let mut audit = pod;
    audit["spec"] = find_of_audit(objects, "Deployment")["spec"]["template"]["spec"].clone();
    audit["spec"]["serviceAccountName"] = NAME.into();
    cluster.api().dry_run().create(&audit).succeeds_quietly();
}

fn defaults(cluster: &Cluster) {
    let objects = accepted(cluster, json!({}));
    assert_restricted(cluster, &objects);
    assert_eq!(find(&objects, "Deployment")["spec"]["replicas"], 2);
    assert_eq!(find(&objects, "PodDisruptionBudget")["spec"]["maxUnavailable"], 1);
    assert!(!args(&objects).contains("--hold"), "the server chooses the hold by the cluster's age");
    assert_eq!(find(&objects, "Secret").get("data"), None);
    let spec = &pod(&objects)["spec"];
    assert_eq!(spec["topologySpreadConstraints"][0]["topologyKey"], "kubernetes.io/hostname");
    assert_eq!(spec["containers"][0]["readinessProbe"]["httpGet"]["path"], "/readyz");
    assert_eq!(spec["containers"][0]["livenessProbe"]["httpGet"]["path"], "/livez");
    for webhook in webhooks(&objects) {
        assert_eq!(webhook["failurePolicy"], "Ignore");
        assert_eq!(webhook["clientConfig"].get("caBundle"), None);
    }
}

fn server_settings(cluster: &Cluster) {
    // Helm reads an unquoted `off` as `false`.
    let config = json!({"mode": "warn", "rules": {"class-not-found": false}});
    let values = json!({"hold": 0, "expectedClass": "fast", "listenAddress": "::", "config": config});
    let objects = accepted(cluster, values);
    assert_restricted(cluster, &objects);
    assert_contains(&args(&objects), &["--hold=0s", "--expected-class=fast", "--listen=[::]:10250", "--config="]);
    let file = find(&objects, "ConfigMap")["data"]["config.yaml"].as_str().unwrap();
    assert_eq!(objects::from_yaml(file), [json!({"mode": "warn", "rules": {"class-not-found": "off"}})]);

    assert_contains(&args(&render(&json!({"hold": "1m30s"}))), &["--hold=1m30s"]);
    let changed = render(&json!({"config": {"mode": "enforce"}}));
    assert_ne!(pod(&changed)["metadata"], pod(&objects)["metadata"], "a new configuration must roll the pods");
}

#[test]
fn the_chart_takes_every_key_of_the_configuration() {
    let manual = fs::read_to_string(repository("docs/configuration.md")).unwrap();
    let example = manual.split("```").nth(1).and_then(|block| block.strip_prefix("yaml")).unwrap();
    let config = objects::from_yaml(example).remove(0);
    let objects = render(&json!({"config": config}));
    let file = objects::from_yaml(find(&objects, "ConfigMap")["data"]["config.yaml"].as_str().unwrap()).remove(0);
    let keys = |config: &Value| Vec::from_iter(config.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>());
    assert_eq!(keys(&file), keys(&config));
}

fn webhook_settings(cluster: &Cluster) {
    let annotations = json!({"admissions.enforcer/disabled": "true"});
    let values = json!({"failurePolicy": "Fail", "timeoutSeconds": 3, "excludedNamespaces": ["123", "velero"], "webhookAnnotations": annotations});
    let objects = accepted(cluster, values);
    for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
        assert_eq!(find(&objects, kind)["metadata"]["annotations"], annotations);
    }
    for webhook in webhooks(&objects) {
        let always_open = [
            "helmreleases.storage-gate.dev",
            "kustomizations.storage-gate.dev",
            "replacements.storage-gate.dev",
            "snapshots.storage-gate.dev",
            "volumes.storage-gate.dev",
        ]
        .iter()
        .any(|name| webhook["name"] == *name);
        assert_eq!(webhook["failurePolicy"], if always_open { "Ignore" } else { "Fail" });
        assert_eq!(webhook["timeoutSeconds"], 3);
        let excluded = &webhook["namespaceSelector"]["matchExpressions"][0]["values"];
        assert_eq!(*excluded, json!(["kube-system", NAME, "123", "velero"]));
    }
}

fn gke_autopilot(cluster: &Cluster) {
    let mutates_volumes =
        |objects: &[Value]| find(objects, "MutatingWebhookConfiguration").to_string().contains("\"persistentvolumes\"");
    assert!(!mutates_volumes(&accepted(cluster, json!({"explainVolumeUpdates": false}))));
    // Null removes the value, as --reuse-values from 0.2.0 does.
    assert!(mutates_volumes(&render(&json!({}))) && mutates_volumes(&render(&json!({"explainVolumeUpdates": null}))));
}

/// OpenShift's restricted-v2 assigns the user and groups from the namespace's range, and refuses any other.
#[test]
fn pods_name_no_user_and_mount_nothing_that_only_one_can_read() {
    let certificates = json!({"source": "secret", "secretName": "tls", "caBundle": CA});
    let objects = render(&json!({"certificates": certificates, "config": {"mode": "warn"}}));
    for deployment in [find(&objects, "Deployment"), find_of_audit(&objects, "Deployment")] {
        let pod = &deployment["spec"]["template"]["spec"];
        assert_eq!(pod["securityContext"]["runAsNonRoot"], true);
        for field in ["runAsUser", "runAsGroup", "fsGroup", "defaultMode"] {
            assert!(!pod.to_string().contains(field), "{pod}");
        }
    }
    // A kubelet can enforce runAsNonRoot only on a number.
    assert_contains(&fs::read_to_string(repository("Dockerfile")).unwrap(), &["\nUSER 65532:65532\n"]);
}

fn external_url(cluster: &Cluster) {
    let objects = accepted(cluster, json!({"externalUrl": "https://gate.example:9443/"}));
    assert!(objects.iter().all(|object| object["kind"] != "Deployment" && object["kind"] != "Service"));
    let client = &find(&objects, "MutatingWebhookConfiguration")["webhooks"][0]["clientConfig"];
    assert_eq!(*client, json!({"url": "https://gate.example:9443/mutate"}));
}

fn own_secret(cluster: &Cluster) {
    let objects =
        accepted(cluster, json!({"certificates": {"source": "secret", "secretName": "mine", "caBundle": CA}}));
    assert_restricted(cluster, &objects);
    assert_eq!(pod(&objects)["spec"]["volumes"][0]["secret"]["secretName"], "mine");
    assert_contains(&args(&objects), &["--tls-cert=", "--tls-key="]);
    for webhook in webhooks(&objects) {
        assert_eq!(webhook["clientConfig"]["caBundle"], BASE64_STANDARD.encode(CA));
    }
}

fn cert_manager(cluster: &Cluster) {
    let objects = accepted(cluster, json!({"certificates": {"source": "cert-manager"}}));
    let certificate = find(&objects, "Certificate");
    assert_eq!(certificate["spec"]["dnsNames"], json!(["storage-gate.storage-gate.svc"]));
    assert_eq!(certificate["spec"]["secretName"], pod(&objects)["spec"]["volumes"][0]["secret"]["secretName"]);
    assert_eq!(certificate["spec"]["issuerRef"]["name"], find(&objects, "Issuer")["metadata"]["name"]);
    let annotations = &find(&objects, "ValidatingWebhookConfiguration")["metadata"]["annotations"];
    assert_eq!(annotations["cert-manager.io/inject-ca-from"], "storage-gate/storage-gate");

    let shared_ca = fs::read_to_string(repository("certs/cert-manager.yaml")).unwrap();
    cluster.create_namespace("cert-manager");
    cluster.apply(shared_ca).succeeds_with(&["clusterissuer.cert-manager.io/storage-gate-ca"]);
    let issuer = json!({"kind": "ClusterIssuer", "name": "storage-gate-ca"});
    let objects = accepted(cluster, json!({"certificates": {"source": "cert-manager", "issuerRef": issuer}}));
    assert_eq!(find(&objects, "Certificate")["spec"]["issuerRef"], issuer);
    assert!(objects.iter().all(|object| object["kind"] != "Issuer"));
}

fn host_network(cluster: &Cluster) {
    let objects = accepted(cluster, json!({"hostNetwork": true, "ports": {"webhook": 9443, "health": 9444}}));
    assert_eq!(pod(&objects)["spec"]["dnsPolicy"], "ClusterFirstWithHostNet");
    assert_contains(&args(&objects), &["--listen=0.0.0.0:9443", "--health-listen=0.0.0.0:9444"]);
    assert_eq!(find(&objects, "Deployment")["spec"]["strategy"]["rollingUpdate"]["maxSurge"], 0);
    // Also shows that the namespace does enforce the level that the other Pods pass.
    cluster.api().dry_run().create(&pod(&objects)).fails_with(403, &["violates PodSecurity", "hostNetwork"]);
}

fn placement(cluster: &Cluster) {
    let term = json!({"matchExpressions": [{"key": "pool", "operator": "Exists"}]});
    let passed_on = json!({
        "priorityClassName": "system-cluster-critical",
        "tolerations": [{"key": "CriticalAddonsOnly", "operator": "Exists"}],
        "imagePullSecrets": [{"name": "pull"}],
        "nodeSelector": {"kubernetes.io/os": "linux", "pool": "system"},
        "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}},
    });
    let values = passed_on.clone().with(json!({"podLabels": {"team": "true"}, "podAnnotations": {"note": "x\ny: z"}}));
    let pod = pod(&accepted(cluster, values));
    for (key, value) in passed_on.as_object().unwrap() {
        assert_eq!(pod["spec"][key], *value);
    }
    assert_eq!(pod["metadata"]["labels"]["team"], "true");
    assert_eq!(pod["metadata"]["annotations"]["note"], "x\ny: z");
}

fn monitoring_and_network_policy(cluster: &Cluster) {
    let peers = json!([{"ipBlock": {"cidr": "192.0.2.0/28"}}]);
    let objects = accepted(
        cluster,
        json!({
            "networkPolicy": {"enabled": true, "webhookFrom": peers, "apiServerPorts": [6443]},
            "dashboard": {"enabled": true, "annotations": {"grafana_folder": "Storage"}},
            "serviceMonitor": {"enabled": true, "labels": {"release": "monitoring"}},
            "alerts": {"enabled": true, "labels": {"release": "monitoring"}, "skip": ["StorageGateNoDefaultClass"]},
        }),
    );
    let policy = &find(&objects, "NetworkPolicy")["spec"];
    assert_eq!(policy["ingress"][0], json!({"from": peers, "ports": [{"port": 10250, "protocol": "TCP"}]}));
    assert_eq!(policy["egress"], json!([{"ports": [{"port": 6443, "protocol": "TCP"}]}]));

    let (monitor, rules) = (find(&objects, "ServiceMonitor"), find(&objects, "PrometheusRule"));
    assert_eq!(monitor["spec"]["endpoints"][0]["port"], find(&objects, "Service")["spec"]["ports"][1]["name"]);
    for object in [monitor, rules] {
        assert_eq!(object["metadata"]["labels"]["release"], "monitoring");
    }
    let rules = rules.to_string();
    assert!(rules.contains("StorageGateDown") && !rules.contains("StorageGateNoDefaultClass"));
}

#[test]
fn keep_deleted_adds_two_entries_one_right_and_one_alert_and_nothing_while_it_is_off() {
    let with = |period: Value| {
        render(
            &json!({"keepDeleted": period, "keepDeletedMaxSize": "2Ti", "failurePolicy": "Fail", "alerts": {"enabled": true}}),
        )
    };
    let plain = render(&json!({"failurePolicy": "Fail", "alerts": {"enabled": true}}));
    for off in [json!(""), json!(0), json!("0d"), Value::Null] {
        assert_eq!(with(off), plain);
    }
    let (on, text) = (with("1w2d".into()), json!(plain).to_string());
    assert!(!text.contains("DELETE") && !text.contains("keep-deleted") && !text.contains("NotKept"));

    let added: Vec<_> = webhooks(&on).into_iter().filter(|entry| !webhooks(&plain).contains(entry)).collect();
    let terms = added.iter().map(|entry| json!([entry["name"], entry["failurePolicy"], entry["timeoutSeconds"]]));
    let expected = ["deletions", "kept-volumes"].map(|name| json!([format!("{name}.storage-gate.dev"), "Ignore", 2]));
    assert_eq!(Vec::from_iter(terms), expected);
    let [rules, plain_rules] = [&on, &plain].map(|objects| find(objects, "ClusterRole")["rules"].as_array().unwrap());
    let added: Vec<_> = rules.iter().filter(|rule| !plain_rules.contains(rule)).collect();
    assert_eq!(added, [&json!({"apiGroups": [""], "resources": ["persistentvolumes"], "verbs": ["patch"]})]);
    let arguments = find(&on, "Deployment")["spec"]["template"]["spec"]["containers"][0]["args"].to_string();
    assert!(arguments.contains(r#""--keep-deleted=1w2d","--keep-deleted-max-size=2Ti""#), "{arguments}");
    assert!(find(&on, "PrometheusRule").to_string().contains("StorageGateVolumeNotKept"));
}
