//! `check` gives an error, and storage-gate a warning, exactly where the API server refuses a change.

use serde_json::{Value, json};

use rig::objects::{self, With};
use rig::{Cluster, Run, binary};

/// The base object, what the stored one adds to it, what the new one adds, and the rule that is broken.
/// `~` is a null that is sent. In a template, the additions are to the template.
const ROWS: &str = "
claim    | {} | {} |
claim    | {} | spec: {volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}} |
claim    | {} | spec: {resources: {requests: {storage: 2Gi}}} |
claim    | {} | spec: {resources: {requests: {storage: 500Mi}}} | claim-change-refused
claim    | {} | spec: {resources: {limits: {storage: 5Gi}}} | claim-change-refused
claim    | {} | spec: {accessModes: [ReadWriteMany]} | claim-change-refused
claim    | {} | spec: {storageClassName: FIXED} | claim-change-refused
claim    | {} | spec: {storageClassName: null} | claim-change-refused
claim    | {} | spec: {storageClassName: '~'} | claim-change-refused
claim    | {} | spec: {volumeName: other} | claim-change-refused
claim    | {} | spec: {volumeName: ''} | claim-change-refused
claim    | {} | spec: {volumeName: '~'} | claim-change-refused
claim    | {} | spec: {selector: {}} | claim-change-refused
claim    | {} | spec: {selector: {matchLabels: {a: b}}} | claim-change-refused
claim    | {} | spec: {dataSource: {kind: PersistentVolumeClaim, name: other}} | claim-change-refused
claim    | {} | spec: {volumeAttributesClassName: fast} |
claim    | {} | metadata: {annotations: {volume.beta.kubernetes.io/storage-class: FIXED}} | claim-change-refused
claim    | spec: {volumeMode: Block} | {} | claim-change-refused
claim    | spec: {volumeMode: Filesystem} | {} |
claim    | spec: {storageClassName: FIXED} | spec: {storageClassName: FIXED, resources: {requests: {storage: 2Gi}}} | expansion-not-allowed
growing  | spec: {resources: {requests: {storage: 9Gi}}} | spec: {resources: {requests: {storage: 2Gi}}} |
growing  | spec: {resources: {requests: {storage: 9Gi}}} | {} | claim-change-refused
pending  | {} | spec: {resources: {requests: {storage: 2Gi}}} | claim-change-refused
pending  | {} | spec: {volumeAttributesClassName: fast} | claim-change-refused
pending  | {} | spec: {volumeName: later} |
pending  | spec: {storageClassName: null, volumeName: later} | spec: {volumeName: later} |
pending  | spec: {dataSource: {kind: PersistentVolumeClaim, name: a}} | {} |
pending  | spec: {dataSource: {kind: PersistentVolumeClaim, name: a}} | spec: {dataSource: {kind: PersistentVolumeClaim, name: b}} | claim-change-refused
class    | {} | {reclaimPolicy: Delete, volumeBindingMode: Immediate, allowVolumeExpansion: true, mountOptions: [noatime]} |
class    | {} | parameters: {} | class-change-refused
class    | {} | reclaimPolicy: Retain | class-change-refused
class    | {} | provisioner: other.example.com | class-change-refused
class    | volumeBindingMode: WaitForFirstConsumer | {} | class-change-refused
class    | parameters: {a: b} | parameters: {a: b, c: ''} | class-change-refused
class    | parameters: {a: b, c: d} | parameters: {a: b} | class-change-refused
volume   | {} | spec: {capacity: {storage: 2Gi}, persistentVolumeReclaimPolicy: Delete, volumeMode: Filesystem, csi: {readOnly: false}} |
volume   | {} | spec: {csi: {volumeHandle: other}} | volume-change-refused
volume   | {} | spec: {csi: {volumeAttributes: {a: ''}}} | volume-change-refused
volume   | {} | spec: {volumeMode: Block} | volume-change-refused
volume   | {} | spec: {csi: {controllerExpandSecretRef: {name: a, namespace: b}}} |
volume   | {} | spec: {csi: {nodeStageSecretRef: {name: a, namespace: b}}} | volume-change-refused
volume   | spec: {csi: null, hostPath: {path: /a}} | spec: {csi: null, hostPath: {path: /a}} |
volume   | spec: {csi: null, hostPath: {path: /a}} | spec: {csi: null, hostPath: {path: /a, type: Directory}} | volume-change-refused
volume   | {} | ON kubernetes.io/hostname a |
volume   | ON kubernetes.io/hostname a | ON kubernetes.io/hostname b | volume-change-refused
volume   | ON failure-domain.beta.kubernetes.io/zone a | ON topology.kubernetes.io/zone a |
template | {} | {apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}}} |
template | {} | spec: {resources: {requests: {storage: 2Gi}}} | statefulset-change-refused
template | {} | metadata: {labels: {chart: shop-2}} | statefulset-change-refused
template | {} | metadata: {labels: {version: ''}} | statefulset-change-refused
template | {} | spec: {selector: {}} | statefulset-change-refused
template | {} | spec: {storageClassName: null} | statefulset-change-refused
set      | {} | spec: {minReadySeconds: 5, podManagementPolicy: OrderedReady} |
set      | {} | spec: {serviceName: other} | statefulset-change-refused
set      | {} | spec: {volumeClaimTemplates: null, template: {spec: {volumes: [{name: data, emptyDir: {}}]}}} | statefulset-change-refused
";

fn object(base: &str, patch: &str, namespace: &str, name: &str) -> Value {
    let patch = match patch.split(' ').collect::<Vec<_>>()[..] {
        ["ON", key, value] => {
            let term = json!({"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]});
            json!({"spec": {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}})
        }
        _ => objects::from_yaml(&patch.replace("FIXED", &format!("{namespace}-fixed"))).remove(0),
    };
    let claim = |class: &str| objects::claim_of_class(namespace, name, &format!("{namespace}-{class}"));
    let set = |change: Value| {
        let template = json!({"metadata": {"name": "data"}, "spec": claim("growing")["spec"]}).with(change);
        objects::stateful_set(namespace, name)
            .with(json!({"spec": {"replicas": 0, "volumeClaimTemplates": [template]}}))
    };
    match base {
        "claim" | "growing" => claim("growing").with(patch),
        "pending" => claim("late").with(patch),
        "class" => objects::class(name).with(patch),
        "volume" => objects::volume(name).with(json!({"spec": {"storageClassName": "static"}})).with(patch),
        "template" => set(patch),
        _ => set(json!({})).with(patch),
    }
}

pub fn are_predicted(cluster: &Cluster, namespace: &str, apply_flags: &[&str]) {
    cluster.create_namespace(namespace);
    for (class, more) in [
        ("growing", json!({"allowVolumeExpansion": true})),
        ("fixed", json!({})),
        ("late", json!({"allowVolumeExpansion": true, "volumeBindingMode": "WaitForFirstConsumer"})),
    ] {
        cluster.api().create(&objects::class(&format!("{namespace}-{class}")).with(more)).succeeds();
    }
    let cells = ROWS.trim().lines().map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    let rows: Vec<_> = cells.enumerate().map(|(index, cells)| (format!("{namespace}-{index:02}"), cells)).collect();
    let file = |name: &str, patch: &dyn Fn(&[&str]) -> String| {
        let objects = rows.iter().map(|(name, cells)| object(cells[0], &patch(cells), namespace, name).to_string());
        cluster
            .scratch()
            .write(&format!("{namespace}-{name}.json"), objects.collect::<String>().replace("\"~\"", "null"))
    };
    let apply = |file: &str, flags: &[&str]| {
        cluster.kubectl(&[&["apply", "-oname", "--validate=false", "-f", file], apply_flags, flags].concat())
    };

    // A growing PVC binds with 1Gi, and nothing here resizes it.
    apply(&file("first", &|cells| if cells[0] == "growing" { "{}" } else { cells[1] }.into()), &[]).succeeds();
    for (name, _) in rows.iter().filter(|(_, cells)| ["claim", "growing"].contains(&cells[0])) {
        cluster.wait_until_bound(namespace, name);
    }
    for (name, cells) in rows.iter().filter(|(_, cells)| cells[0] == "growing") {
        let grown = object(cells[0], cells[1], namespace, name).to_string();
        apply(&cluster.scratch().write(&format!("{name}.json"), grown), &[]).succeeds();
    }

    let new = file("new", &|cells| cells[2].into());
    let applied = apply(&new, &["--dry-run=server"]);
    let dump =
        cluster.kubectl(&["get", "sc,pv,pvc,sts,csidrivers", "-n", namespace, "-oyaml", "--show-managed-fields"]);
    let stored = cluster.scratch().write(&format!("{namespace}-dump.yaml"), dump.succeeds().stdout);
    let checks = ["--cluster", &format!("--stored={stored}")].map(|flag| {
        let output = cluster.command(binary()).args(["check", "--format=json", flag, &new]).run();
        assert_eq!(output.code, Some(1), "{}", output.text());
        serde_json::from_str::<Value>(&output.stdout).unwrap()["findings"].take()
    });

    let mut wrong = Vec::new();
    for (name, cells) in &rows {
        let (rule, is_refused) = (cells[3], !applied.stdout.contains(name));
        let warnings =
            applied.stderr.lines().filter(|line| line.starts_with("Warning") && line.contains(&format!("{name}\", ")));
        let explanations: Vec<_> = warnings.filter(|line| line.contains("Kubernetes refuses")).collect();
        let errors = checks.each_ref().map(|findings| {
            let own = findings
                .as_array()
                .unwrap()
                .iter()
                .filter(|found| found["name"] == **name && found["severity"] == "deny");
            own.map(|found| found["rule"].as_str().unwrap()).collect::<String>()
        });
        let reaches_webhook = cells[2] != "parameters: {}";
        let is_explained = explanations.iter().any(|line| line.contains(&format!("[{rule}]")));
        if is_refused == rule.is_empty()
            || errors != [rule; 2]
            || is_explained != (is_refused && reaches_webhook)
            || explanations.len() > usize::from(is_refused)
        {
            wrong.push(format!("{name} {cells:?}: refused {is_refused}, errors {errors:?}, {explanations:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}\n{}", wrong.join("\n"), applied.stderr);
}
