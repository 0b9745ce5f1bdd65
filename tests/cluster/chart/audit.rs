//! The audit's part of the chart.

use serde_json::{Value, json};

use super::{find, find_of_audit, render, template};
use rig::objects::With;
use rig::{AUDIT, Helm, Kubernetes};

fn everything() -> Value {
    json!({"networkPolicy": {"enabled": true}, "serviceMonitor": {"enabled": true}, "alerts": {"enabled": true}})
}

#[test]
fn each_selector_picks_one_program() {
    let objects = render(&everything());
    let selects = |selector: &Value, labels: &Value| {
        selector.as_object().unwrap().iter().all(|(key, value)| labels[key] == *value)
    };
    let (pods, service) = (("Deployment", "/spec/template/metadata/labels"), ("Service", "/metadata/labels"));
    for (kind, pointer, (target, labels)) in [
        ("Deployment", "/spec/selector/matchLabels", pods),
        ("Service", "/spec/selector", pods),
        ("PodDisruptionBudget", "/spec/selector/matchLabels", pods),
        ("NetworkPolicy", "/spec/podSelector/matchLabels", pods),
        ("ServiceMonitor", "/spec/selector/matchLabels", service),
    ] {
        let labels = [find(&objects, target), find_of_audit(&objects, target)].map(|it| it.pointer(labels).unwrap());
        let picked = |object: &Value| labels.map(|labels| selects(object.pointer(pointer).unwrap(), labels));
        assert_eq!(picked(find(&objects, kind)), [true, false], "{kind}");
        if kind != "PodDisruptionBudget" {
            assert_eq!(picked(find_of_audit(&objects, kind)), [false, true], "{kind}");
        }
    }
    // An upgrade cannot change a Deployment's selector.
    let first = json!({"app.kubernetes.io/name": "storage-gate", "app.kubernetes.io/instance": "storage-gate"});
    assert_eq!(find(&objects, "Deployment")["spec"]["selector"], json!({"matchLabels": first}));
}

/// As after `helm upgrade --reuse-values` on a release that began with 0.1.0, regardless of other values.
#[test]
fn absent_defaults_are_refused_with_the_way_out() {
    for helm in [Helm::V3_9, Helm::V3_19, Helm::V4] {
        for values in [
            json!({"audit": null, "dashboard": null}),
            json!({"audit": {"enabled": false, "interval": null}}),
            json!({"dashboard": null}),
        ] {
            template(helm, Kubernetes::V1_34, &values).fails_with(&["--reuse-values", "helm get values"]);
        }
    }
}

#[test]
fn it_follows_the_values() {
    let kinds = |values: Value| {
        let of_audit = render(&values).into_iter().filter(|object| object.to_string().contains(AUDIT));
        Vec::from_iter(of_audit.map(|object| object["kind"].as_str().unwrap().to_owned()))
    };
    assert_eq!(kinds(everything().with(json!({"audit": {"enabled": false}}))), [""; 0]);
    let external = json!({"externalUrl": "https://gate.example", "alerts": {"enabled": true}});
    assert_eq!(kinds(external), ["ServiceAccount", "ClusterRole", "ClusterRoleBinding"]);

    let objects = render(&json!({
        "audit": {"interval": "90s", "resources": {"limits": {"memory": "1Gi"}}},
        "config": {"allowIgnoreAnnotation": "namespaces"},
        "hostNetwork": true,
        "ports": {"webhook": 9443, "health": 9444},
        "affinity": {"nodeAffinity": {"a": 1}, "podAntiAffinity": {"b": 2}},
    }));
    let pod = &find_of_audit(&objects, "Deployment")["spec"]["template"];
    assert!(pod["metadata"]["annotations"]["checksum/config"].is_string());
    assert_eq!(
        (&pod["spec"]["hostNetwork"], &pod["spec"]["affinity"]),
        (&Value::Null, &json!({"nodeAffinity": {"a": 1}}))
    );
    assert_eq!(pod["spec"]["volumes"][0]["configMap"]["name"], find(&objects, "ConfigMap")["metadata"]["name"]);
    let container = &pod["spec"]["containers"][0];
    assert_eq!(container["resources"]["limits"]["memory"], "1Gi");
    let config = "--config=/etc/storage-gate/config/config.yaml";
    assert_eq!(
        container["args"],
        json!(["audit", "--interval=90s", "--health-listen=0.0.0.0:9444", "--log-format=json", config])
    );
}
