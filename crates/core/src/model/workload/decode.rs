//! From the six kinds that have pods to one [`Workload`].

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::decode_container::{RawContainer, SecurityContext};
use super::parts::{ClaimTemplate, ClaimUse, PodVolume, Retention, Rollout, UsedClaim, VolumeSource, Workload};
use crate::model::scheduling::{Affinity, Spread, Toleration};
use crate::model::{Claim, FieldPath, Kind, Labels, Meta, Scheduling, Size};
use crate::path;

pub fn decode<'de, D: Deserializer<'de>>(kind: Kind, from: D) -> Result<Workload, D::Error> {
    let Raw { metadata, mut spec, status } = Raw::deserialize(from)?;
    let replicas = if status.has_ended() { Some(0) } else { spec.replicas(kind) };
    let (rollout, first_ordinal) = (spec.rollout(kind), usize::try_from(spec.ordinals.start).unwrap_or_default());
    let policy = &spec.persistent_volume_claim_retention_policy;
    let [deletes_with_set, deletes_when_scaled] = ["whenDeleted", "whenScaled"].map(|key| policy[key] == "Delete");
    let own_templates = std::mem::take(&mut spec.volume_claim_templates);
    let template = match kind {
        Kind::Pod => {
            let (labels, annotations) = (metadata.labels.clone(), metadata.annotations.clone());
            Some(Box::new(Template { metadata: PodMeta { labels, annotations }, spec }))
        }
        Kind::CronJob => spec.job_template.and_then(|job| job.spec.template),
        _ => spec.template,
    };
    let Template { metadata: pod_meta, spec: pod } = *template.unwrap_or_default();
    let mut workload = Workload {
        kind,
        metadata,
        templates: Vec::new(),
        volumes: Vec::new(),
        uses: Vec::new(),
        containers: Vec::with_capacity(pod.init_containers.len() + pod.containers.len()),
        fs_group: pod.security_context.fs_group.as_i64(),
        has_unknown_ids: pod.security_context.has_unknown_id(),
        replicas,
        first_ordinal,
        retention: Retention { deletes_with_set, deletes_when_scaled },
        rollout,
        pod_labels: pod_meta.labels,
        pod_annotations: pod_meta.annotations,
        scheduling: Scheduling {
            node_name: pod.node_name,
            node_selector: pod.node_selector,
            affinity: pod.affinity,
            tolerations: pod.tolerations,
            spread: pod.topology_spread_constraints,
        },
    };
    workload.add_volumes(pod.volumes, own_templates);
    workload.add_uses([("initContainers", &pod.init_containers), ("containers", &pod.containers)]);
    for (is_init, list) in [(true, pod.init_containers), (false, pod.containers)] {
        for (index, container) in list.into_iter().enumerate() {
            workload.has_unknown_ids |= container.security_context.has_unknown_id();
            workload.containers.push(container.reduced(index, is_init, &pod.security_context));
        }
    }
    workload.mark_empty_mounts();
    Ok(workload)
}

impl Workload {
    fn mark_empty_mounts(&mut self) {
        let scratch = self.volumes.iter().filter(|volume| matches!(volume.source, VolumeSource::EmptyDir { .. }));
        let mut users: HashMap<_, _> = scratch.map(|volume| (volume.name.as_str(), HashSet::new())).collect();
        for (index, container) in self.containers.iter().enumerate() {
            for mount in &container.mounts {
                users.get_mut(mount.volume.as_str()).map(|users| users.insert(index));
            }
        }
        for mount in self.containers.iter_mut().flat_map(|container| &mut container.mounts) {
            mount.starts_empty = users.get(mount.volume.as_str()).is_some_and(|users| users.len() == 1);
        }
    }

    fn add_volumes(&mut self, listed: Vec<RawVolume>, own_templates: Vec<Claim>) {
        let at = self.pod_path();
        // A StatefulSet's template wins over a volume of the same name.
        let replaced: HashSet<_> = own_templates.iter().map(|template| template.metadata.name.as_str()).collect();
        for (index, mut volume) in listed.into_iter().enumerate().filter(|(_, it)| !replaced.contains(&*it.name)) {
            let (name, is_read_only) = (std::mem::take(&mut volume.name), volume.is_read_only());
            let may_have_executables = volume.secret.iter().chain(&volume.config_map).all(Referent::may_set_executable);
            let source = match volume.ephemeral.take() {
                Some(source) => {
                    let path = at.join(path!["volumes", index, "ephemeral", "volumeClaimTemplate"]);
                    let claim_name = format!("{}-{name}", self.metadata.name);
                    self.add_template(source.volume_claim_template, claim_name, true, path)
                }
                None => volume.source(),
            };
            self.volumes.push(PodVolume {
                name,
                source,
                is_used: false,
                is_read_only,
                may_have_executables,
                index: Some(index),
            });
        }
        for (index, template) in own_templates.into_iter().enumerate() {
            let name = template.metadata.name.clone();
            let claim_name = format!("{name}-{}-{}", self.metadata.name, self.first_ordinal);
            let source = self.add_template(template, claim_name, false, path!["spec", "volumeClaimTemplates", index]);
            self.volumes.push(PodVolume {
                name,
                source,
                is_used: false,
                is_read_only: false,
                may_have_executables: true,
                index: None,
            });
        }
        self.volumes.shrink_to_fit();
    }

    fn add_template(&mut self, mut claim: Claim, name: String, ephemeral: bool, path: FieldPath) -> VolumeSource {
        claim.metadata.name = name;
        claim.metadata.namespace.clone_from(&self.metadata.namespace);
        self.templates.push(ClaimTemplate { claim, ephemeral, path });
        VolumeSource::Claim(UsedClaim::Template(self.templates.len() - 1))
    }

    fn add_uses(&mut self, lists: [(&'static str, &[RawContainer]); 2]) {
        let at = self.pod_path();
        let mut volumes: HashMap<_, _> = self.volumes.iter_mut().map(|volume| (volume.name.clone(), volume)).collect();
        for (list, containers) in lists {
            for (position, container) in containers.iter().enumerate() {
                let fields = [
                    ("volumeMounts", &container.volume_mounts, false),
                    ("volumeDevices", &container.volume_devices, true),
                ];
                for (field, entries, as_device) in fields {
                    for (index, entry) in entries.iter().enumerate() {
                        let Some(volume) = volumes.get_mut(&entry.name) else { continue };
                        volume.is_used = true;
                        if let VolumeSource::Claim(claim) = &volume.source {
                            let (container, path) = (container.name.clone(), path![list, position, field, index]);
                            self.uses.push(ClaimUse {
                                claim: claim.clone(),
                                as_device,
                                container,
                                path: at.join(path),
                            });
                        }
                    }
                }
            }
        }
        self.uses.shrink_to_fit();
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Raw {
    metadata: Meta,
    spec: Spec,
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    phase: String,
    conditions: Option<Vec<Condition>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Condition {
    r#type: String,
    status: String,
}

impl Status {
    /// Whether a Pod or a Job has ended.
    fn has_ended(&self) -> bool {
        let mut met = self.conditions.iter().flatten().filter(|condition| condition.status == "True");
        matches!(&*self.phase, "Succeeded" | "Failed") || met.any(|met| matches!(&*met.r#type, "Complete" | "Failed"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Template {
    metadata: PodMeta,
    spec: Spec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PodMeta {
    labels: Labels,
    annotations: Labels,
}

/// The union of the specs on the way from a CronJob down to a Pod. Numbers are JSON values, because a file may have
/// variables there.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    job_template: Option<Box<Template>>,
    template: Option<Box<Template>>,
    volume_claim_templates: Vec<Claim>,
    persistent_volume_claim_retention_policy: Value,
    ordinals: Ordinals,
    replicas: Value,
    parallelism: Value,
    completions: Value,
    suspend: Value,
    strategy: Strategy,
    volumes: Vec<RawVolume>,
    init_containers: Vec<RawContainer>,
    containers: Vec<RawContainer>,
    security_context: SecurityContext,
    node_name: String,
    node_selector: Labels,
    affinity: Option<Box<Affinity>>,
    tolerations: Vec<Toleration>,
    topology_spread_constraints: Vec<Spread>,
}

fn count(value: &Value, default: usize) -> Option<usize> {
    if value.is_null() { Some(default) } else { usize::try_from(value.as_u64()?).ok() }
}

impl Spec {
    fn replicas(&self, kind: Kind) -> Option<usize> {
        match kind {
            _ if self.suspend == true => Some(0),
            Kind::DaemonSet => None,
            Kind::CronJob => self.job_template.as_ref()?.spec.replicas(Kind::Job),
            Kind::Job => Some(count(&self.parallelism, 1)?.min(count(&self.completions, usize::MAX)?)),
            _ => count(&self.replicas, 1),
        }
    }

    fn rollout(&self, kind: Kind) -> Rollout {
        let is_rolling = kind == Kind::Deployment && matches!(&*self.strategy.r#type, "" | "RollingUpdate");
        let unavailable = || {
            // In hundredths of a pod.
            let amount = |value: &Value| match value {
                Value::Null => self.replicas(kind)?.checked_mul(25),
                Value::String(text) => self.replicas(kind)?.checked_mul(text.strip_suffix('%')?.parse().ok()?),
                number => count(number, 0)?.checked_mul(100),
            };
            let RollingUpdate { max_surge, max_unavailable } = &self.strategy.rolling_update;
            (amount(max_surge)? > 0).then_some(amount(max_unavailable)? / 100)
        };
        is_rolling
            .then(unavailable)
            .flatten()
            .map_or(Rollout::StopsFirst, |unavailable| Rollout::Surges { unavailable })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Strategy {
    r#type: String,
    rolling_update: RollingUpdate,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RollingUpdate {
    max_surge: Value,
    max_unavailable: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ordinals {
    start: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawVolume {
    name: String,
    persistent_volume_claim: Option<ClaimSource>,
    ephemeral: Option<Box<EphemeralSource>>,
    csi: Option<Inline>,
    nfs: Option<Inline>,
    host_path: Option<Inline>,
    empty_dir: Option<EmptyDir>,
    secret: Option<Referent>,
    config_map: Option<Referent>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

impl RawVolume {
    fn is_read_only(&self) -> bool {
        let inline = self.nfs.iter().chain(&self.csi).map(|source| &source.read_only);
        self.persistent_volume_claim.iter().map(|claim| &claim.read_only).chain(inline).any(|flag| *flag == true)
    }

    fn source(self) -> VolumeSource {
        const FILES: [&str; 3] = ["projected", "downwardAPI", "image"];
        let object = |kind, field, from: Referent| match from.optional || from.name.is_empty() {
            true => VolumeSource::Files(field),
            false => VolumeSource::Required(kind, from.name, from.items.into_iter().map(|item| item.key).collect()),
        };
        let files = FILES.into_iter().find(|field| self.others.contains_key(*field));
        let EmptyDir { medium, size_limit } = self.empty_dir.unwrap_or_default();
        (self.persistent_volume_claim.map(|source| VolumeSource::Claim(UsedClaim::Named(source.claim_name))))
            .or(self.csi.map(|csi| VolumeSource::Csi(csi.driver)))
            .or(self.nfs.map(|nfs| VolumeSource::Nfs { server: nfs.server, path: nfs.path }))
            .or(self.secret.map(|secret| object(Kind::Secret, "secret", secret)))
            .or(self.config_map.map(|map| object(Kind::ConfigMap, "configMap", map)))
            .or(self.host_path.map(|host| VolumeSource::HostPath { path: host.path, r#type: host.r#type }))
            .or(self.others.into_keys().find(|field| !FILES.contains(&&**field)).map(VolumeSource::Plugin))
            .or(files.map(VolumeSource::Files))
            // The API server turns a volume with no source into an emptyDir.
            .unwrap_or(VolumeSource::EmptyDir { size_limit, is_in_memory: medium == "Memory" })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClaimSource {
    claim_name: String,
    read_only: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EphemeralSource {
    volume_claim_template: Claim,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Inline {
    driver: String,
    server: String,
    path: String,
    r#type: String,
    read_only: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EmptyDir {
    medium: String,
    size_limit: Option<Size>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Referent {
    #[serde(alias = "secretName")]
    name: String,
    optional: bool,
    items: Vec<KeyToPath>,
    #[serde(rename = "defaultMode")]
    default_mode: Value,
}

impl Referent {
    fn may_set_executable(&self) -> bool {
        let mut modes = self.items.iter().map(|item| &item.mode).chain([&self.default_mode]);
        modes.any(|mode| !mode.is_null() && mode.as_u64().is_none_or(|bits| bits & 0o111 != 0))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct KeyToPath {
    key: String,
    mode: Value,
}
