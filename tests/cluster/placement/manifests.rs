//! A scenario as Kubernetes objects.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::scenario::{
    Amount, Disk, Form, GIB, Kind, Link, Pin, Place, Scenario, Spacing, Strategy, Supply, Usage, Volume, Workload,
};
use rig::Driver;
use rig::nodes::{self, HOST, NAMES};
use rig::objects::{self, With};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

/// As YAML, with the nodes.
pub fn whole_cluster(scenarios: &[Scenario]) -> String {
    let own =
        scenarios.iter().flat_map(|scenario| [platform(scenario), claims(scenario), workloads(scenario)].concat());
    let all = own.chain(nodes::objects(&drivers(scenarios)));
    all.map(|object| serde_saphyr::to_string(&object).unwrap()).collect::<Vec<_>>().join("---\n")
}

pub fn drivers(scenarios: &[Scenario]) -> Vec<Driver> {
    let all = scenarios.iter().flat_map(|scenario| &scenario.volumes).filter_map(Volume::driver);
    all.map(|driver| (&driver.name, driver.clone())).collect::<BTreeMap<_, _>>().into_values().collect()
}

/// What an administrator sets up beforehand.
pub fn platform(scenario: &Scenario) -> Vec<Value> {
    let namespace = &scenario.name;
    let in_namespace = |kind: &str, spec: Value| json!({"apiVersion": "v1", "kind": kind, "metadata": {"namespace": namespace, "name": "storage"}, "spec": spec});
    let mut all = vec![objects::namespace(namespace)];
    if let Some((resource, limit)) = &scenario.quota {
        all.push(in_namespace("ResourceQuota", json!({"hard": {resource: limit}})));
    }
    if let Some((bound, size)) = scenario.limit_range {
        all.push(in_namespace(
            "LimitRange",
            json!({"limits": [{"type": "PersistentVolumeClaim", bound: {"storage": size}}]}),
        ));
    }
    for object in scenario.volumes.iter().flat_map(|volume| supply(namespace, volume)) {
        // Volumes can share a class.
        if !all.contains(&object) {
            all.push(object);
        }
    }
    all
}

pub fn claims(scenario: &Scenario) -> Vec<Value> {
    let stored = scenario.volumes.iter().filter(|volume| matches!(volume.form, Form::Claim | Form::MisnamedClaim));
    stored
        .map(|volume| objects::claim(&scenario.name, &volume.name).with(json!({"spec": claim_spec(volume)})))
        .collect()
}

pub fn workloads(scenario: &Scenario) -> Vec<Value> {
    let mut drawn = Vec::from_iter(&scenario.workloads);
    // A scheduled pod binds the PVC for a pod that skips the scheduler, which admission can know only in this order.
    drawn.sort_by_key(|workload| workload.has_node_name());
    drawn.into_iter().map(|drawn| workload(scenario, drawn)).collect()
}

fn supply(namespace: &str, volume: &Volume) -> Vec<Value> {
    let mode = if volume.binds_late { "WaitForFirstConsumer" } else { "Immediate" };
    let class = |provisioner: &str| {
        objects::class(&volume.class).with(json!({"provisioner": provisioner, "volumeBindingMode": mode}))
    };
    match &volume.supply {
        Supply::Dynamic { driver, allowed, roomy } => {
            let topologies = allowed
                .as_ref()
                .map(|values| json!([{"matchLabelExpressions": [{"key": driver.topology, "values": values}]}]));
            let class =
                class(&driver.name).with(json!({"parameters": attributes(driver), "allowedTopologies": topologies}));
            let capacity = |node: &&str| {
                json!({
                    "apiVersion": "storage.k8s.io/v1",
                    "kind": "CSIStorageCapacity",
                    "metadata": {"namespace": namespace, "name": format!("{}-{node}", volume.class)},
                    "storageClassName": volume.class,
                    "nodeTopology": {"matchLabels": {HOST: node}},
                    "capacity": if roomy.contains(node) { "100Gi" } else { "4Gi" },
                })
            };
            [class].into_iter().chain(NAMES.iter().filter(|_| driver.reports_capacity).map(capacity)).collect()
        }
        Supply::Static { disks, link, class_exists, .. } => {
            let disks = disks.iter().enumerate().map(|(index, disk)| {
                let claim =
                    if volume.is_shared() { volume.name.clone() } else { format!("{}-app-{index}", volume.name) };
                let claim_ref = match link {
                    Link::None | Link::VolumeName => Value::Null,
                    Link::ClaimRef => json!({"namespace": namespace, "name": claim}),
                    Link::ClaimRefOfAnother => json!({"namespace": namespace, "name": "archive"}),
                    Link::StaleClaimRef => {
                        json!({"namespace": namespace, "name": claim, "uid": "0b5d7c1e-0000-4000-8000-000000000000"})
                    }
                };
                persistent_volume(volume, index, disk).with(json!({"spec": {"claimRef": claim_ref}}))
            });
            class_exists.then(|| class("kubernetes.io/no-provisioner")).into_iter().chain(disks).collect()
        }
        Supply::Nothing => Vec::new(),
    }
}

fn attributes(driver: &Driver) -> Option<Value> {
    (driver.name == Driver::nfs().name).then(|| json!({"server": "nfs.example.com", "share": "/export"}))
}

fn persistent_volume(volume: &Volume, index: usize, disk: &Disk) -> Value {
    let name = format!("{}-{index}", volume.class);
    let source = match volume.driver() {
        Some(driver) => json!({"csi": {"driver": driver.name, "volumeAttributes": attributes(driver)}}),
        None => json!({"csi": null, "local": {"path": format!("/mnt/{name}")}}),
    };
    let place = match disk.place {
        None => json!({}),
        Some(Place(key, value)) if disk.by_label => json!({"metadata": {"labels": {key: value}}}),
        Some(Place(key, value)) => {
            json!({"spec": {"nodeAffinity": {"required": objects::node_selector(key, "In", &[value])}}})
        }
    };
    objects::volume(&name).with(json!({"spec": source})).with(place).with(json!({"spec": {
        "storageClassName": volume.class,
        "capacity": {"storage": disk.size},
        "accessModes": disk.access,
        "volumeMode": disk.block.then_some("Block"),
    }}))
}

pub fn claim_spec(volume: &Volume) -> Value {
    let names_a_volume = matches!(volume.supply, Supply::Static { link: Link::VolumeName, .. });
    json!({}).with(json!({
        "storageClassName": volume.class,
        "accessModes": [volume.access],
        "resources": {"requests": {"storage": format!("{GIB}Gi")}},
        "volumeMode": volume.block.then_some("Block"),
        "volumeName": names_a_volume.then(|| format!("{}-0", volume.class)),
    }))
}

fn workload(scenario: &Scenario, workload: &Workload) -> Value {
    let (volumes, replicas) = (scenario.volumes_of(workload), workload.replicas);
    let amount = |amount| match amount {
        Amount::Pods(count) => json!(count),
        Amount::Percent(share) => json!(format!("{share}%")),
    };
    let of_its_kind = match workload.kind {
        Kind::Deployment(strategy) => json!({"spec": {"replicas": replicas, "strategy": match strategy {
            Strategy::Default => Value::Null,
            Strategy::Recreate => json!({"type": "Recreate"}),
            Strategy::Rolling { surge, unavailable } => {
                json!({"rollingUpdate": {"maxSurge": amount(surge), "maxUnavailable": amount(unavailable)}})
            }
        }}}),
        Kind::StatefulSet { parallel } => {
            let templates: Vec<_> = volumes
                .iter()
                .filter(|volume| matches!(volume.form, Form::Template | Form::ShadowingTemplate))
                .map(|volume| json!({"metadata": {"name": volume.name}, "spec": claim_spec(volume)}))
                .collect();
            json!({"kind": "StatefulSet", "spec": {
                "replicas": replicas,
                "podManagementPolicy": parallel.then_some("Parallel"),
                "volumeClaimTemplates": templates,
            }})
        }
        Kind::DaemonSet => json!({"kind": "DaemonSet"}),
        Kind::Job => json!({"apiVersion": "batch/v1", "kind": "Job", "spec": {
            "selector": null,
            "parallelism": replicas,
            "completions": replicas,
            "template": {"spec": {"restartPolicy": "Never"}},
        }}),
    };
    let pod = pod_storage(volumes).with(constraints(workload)).with(spacing(scenario.spacing));
    objects::deployment(&scenario.name, workload.name)
        .with(json!({"spec": {"template": {"metadata": {"labels": {"group": "all"}}, "spec": pod}}}))
        .with(of_its_kind)
}

fn pod_storage(volumes: &[Volume]) -> Value {
    let (mut entries, mut mounts, mut devices) = (Vec::new(), Vec::new(), Vec::new());
    for volume in volumes {
        let name = volume.name.clone();
        let of_claim = |name: &str, claim: &str| {
            let read_only = (volume.usage == Usage::ReadOnly).then_some(true);
            json!({"name": name}).with(json!({"persistentVolumeClaim": {"claimName": claim, "readOnly": read_only}}))
        };
        entries.extend(match volume.form {
            Form::Claim | Form::AbsentClaim => Some(of_claim(&name, &name)),
            Form::MisnamedClaim => Some(of_claim(&name, &name.replace("data", "data-"))),
            Form::ShadowingTemplate => Some(of_claim(&name, "placeholder")),
            Form::Template => None,
            Form::Ephemeral => {
                Some(json!({"name": name, "ephemeral": {"volumeClaimTemplate": {"spec": claim_spec(volume)}}}))
            }
        });
        let is_device = volume.block != (volume.usage == Usage::WrongMode);
        let uses = match volume.usage {
            Usage::Unused => Vec::new(),
            Usage::TwoMounts if !is_device => vec![name.clone(), name],
            Usage::TwoNames => {
                entries.push(of_claim(&format!("{name}-again"), &name));
                vec![format!("{name}-again"), name]
            }
            _ => vec![name],
        };
        for name in uses {
            if is_device {
                devices.push(json!({"name": name, "devicePath": format!("/dev/disk{}", devices.len())}));
            } else {
                mounts.push(json!({"name": name, "mountPath": format!("/mnt/{}", mounts.len())}));
            }
        }
    }
    json!({
        "containers": [{"name": "app", "image": "app", "volumeMounts": mounts, "volumeDevices": devices}],
        "volumes": entries,
    })
}

fn constraints(workload: &Workload) -> Value {
    let pin = match &workload.pin {
        Pin::Anywhere => json!({}),
        Pin::Selector(Place(key, value)) => json!({"nodeSelector": {*key: value}}),
        Pin::Affinity { key, is_in, values } => {
            let selector = objects::node_selector(key, if *is_in { "In" } else { "NotIn" }, values);
            json!({"affinity": {"nodeAffinity": {REQUIRED: selector}}})
        }
        Pin::NodeName(node) => json!({"nodeName": node}),
    };
    pin.with(json!({"tolerations": workload.tolerates.then(|| json!([{"key": "dedicated", "operator": "Exists"}]))}))
}

fn spacing(spacing: Spacing) -> Value {
    let term = |key| json!({"topologyKey": key, "labelSelector": {"matchLabels": {"group": "all"}}});
    match spacing {
        Spacing::Free => json!({}),
        Spacing::PreferApart => json!({"affinity": {"podAntiAffinity": {
            "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "podAffinityTerm": term(HOST)}],
        }}}),
        Spacing::Together(key) => json!({"affinity": {"podAffinity": {REQUIRED: [term(key)]}}}),
        Spacing::Apart(key) => json!({"affinity": {"podAntiAffinity": {REQUIRED: [term(key)]}}}),
        Spacing::Spread(key) => {
            json!({"topologySpreadConstraints": [term(key).with(json!({"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}))]})
        }
    }
}
