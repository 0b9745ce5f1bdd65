//! What the API server refuses in a pod's volumes and mounts. Before Kubernetes 1.34 it may store a StatefulSet with
//! such a fault, and then refuses each of its pods.

use super::claim::check_claim;
use super::{fields, refuse, require, shapes, syntax};
use crate::model::{is_dns_label, is_dns_subdomain};
use crate::prelude::*;
use crate::rules::files::unknown_field;

const REQUIRED: [[&str; 2]; 7] = [
    ["persistentVolumeClaim", "claimName"],
    ["secret", "secretName"],
    ["configMap", "name"],
    ["hostPath", "path"],
    ["nfs", "server"],
    ["nfs", "path"],
    ["csi", "driver"],
];

const POD_ONLY: [&str; 2] = ["fsGroup", "fsGroupChangePolicy"];

const VOLUME_NAME_FIX: &str = "Use up to 63 lower-case letters, digits and dashes, here and in its mounts.";

/// `may_gain_volumes`: a patch that is not in the input may add some.
pub fn check(workload: &Workload, root: &Node<'_>, may_gain_volumes: bool, findings: &mut Vec<Finding>) {
    let (Some(spec), at) = (root.get(&["spec"]), workload.pod_path()) else { return };
    fields::check(spec, shapes::workload_spec(workload.kind), path!["spec"], findings);
    let Some(pod) = root.at(&at) else { return };
    let templates = items(spec, "volumeClaimTemplates").filter(|_| workload.kind == Kind::StatefulSet);
    for (index, template) in templates.clone() {
        let name = template.text_at(&["metadata", "name"]);
        if is_dns_subdomain(name) && !is_dns_label(name) {
            let at = path!["spec", "volumeClaimTemplates", index, "metadata", "name"];
            refuse(at, format!("{} is not a valid volume name", quoted(name)), VOLUME_NAME_FIX, findings);
        }
    }
    let templates: BTreeSet<_> = templates.map(|(_, template)| template.text_at(&["metadata", "name"])).collect();
    let mut check = PodCheck { volumes: templates.clone(), claims: templates.clone(), unused: Vec::new(), findings };
    // A claim template replaces the volume of the same name before Kubernetes validates the volume.
    for (index, volume) in items(pod, "volumes").filter(|(_, volume)| !templates.contains(name_of(volume))) {
        check.volume(volume, &at.join(path!["volumes", index]));
    }

    let lists = ["initContainers", "containers"].into_iter();
    let containers = lists.flat_map(|list| items(pod, list).map(move |(index, node)| (path![list, index], node)));
    let uses = containers.clone().flat_map(|(_, node)| items(node, "volumeMounts").chain(items(node, "volumeDevices")));
    let used: HashSet<_> = uses.map(|(_, entry)| name_of(entry)).collect();
    check.unused = check.volumes.iter().copied().filter(|name| !used.contains(name)).collect();
    let is_unreadable = |list: &Node<'_>| list.written().is_some() || list.items().iter().any(|item| !item.is_map());
    let is_open = may_gain_volumes
        || check.volumes.iter().any(|name| is_placeholder(name))
        || [pod.get(&["volumes"]), spec.get(&["volumeClaimTemplates"])].into_iter().flatten().any(is_unreadable);
    for (path, container) in containers {
        check.container(container, &at.join(path), is_open);
    }
}

fn items<'n, 'a>(node: &'n Node<'a>, key: &str) -> impl Iterator<Item = (usize, &'n Node<'a>)> + Clone + use<'n, 'a> {
    node.get(&[key]).map_or(&[][..], Node::items).iter().enumerate().filter(|(_, item)| item.is_map())
}

fn name_of<'n>(node: &'n Node<'_>) -> &'n str {
    node.text_at(&["name"])
}

struct PodCheck<'n, 'f> {
    volumes: BTreeSet<&'n str>,
    /// The volumes that can be a block device.
    claims: BTreeSet<&'n str>,
    unused: Vec<&'n str>,
    findings: &'f mut Vec<Finding>,
}

impl<'n> PodCheck<'n, '_> {
    fn volume(&mut self, volume: &'n Node<'_>, at: &FieldPath) {
        let name = name_of(volume);
        require(volume, at, &["name"], "Give the volume a name.", self.findings);
        if !name.is_empty() && !self.volumes.insert(name) {
            self.refuse(at, "name", format!("Two volumes are named {}", quoted(name)), "Rename or remove one.");
        } else if !name.is_empty() && !is_dns_label(name) {
            self.refuse(at, "name", format!("{} is not a valid volume name", quoted(name)), VOLUME_NAME_FIX);
        }
        // Kubernetes drops `image` where its feature gate is off.
        let sources = volume.entries().iter().filter(|entry| entry.node.is_map() && entry.key != "image");
        let mut sources = sources.map(|entry| &*entry.key);
        if let (Some(first), Some(second)) = (sources.next(), sources.next()) {
            let problem = format!("The volume has two sources, {} and {}", quoted(first), quoted(second));
            self.refuse(at, "name", problem, "Keep one. If the other is a separate volume, give it a dash and a name.");
        }
        for keys in REQUIRED.iter().filter(|[source, _]| volume.get(&[source]).is_some()) {
            require(volume, at, keys, "Fill it in, or remove the volume and its mounts.", self.findings);
        }
        if let Some(template) = volume.get(&["ephemeral", "volumeClaimTemplate"]) {
            self.ephemeral(template, &at.join(path!["ephemeral", "volumeClaimTemplate"]));
        }
        if ["persistentVolumeClaim", "ephemeral"].iter().any(|source| volume.get(&[source]).is_some()) {
            self.claims.insert(name);
        }
    }

    fn ephemeral(&mut self, template: &Node<'_>, at: &FieldPath) {
        check_claim(template, at, self.findings);
        for field in [path!["apiVersion"], path!["kind"], path!["metadata", "name"], path!["metadata", "namespace"]] {
            if template.at(&field).is_some_and(|node| !node.is_null() && node.written() != Some("")) {
                let problem = format!("The template of an ephemeral volume has {field}");
                let fix = "Remove it. The template takes only spec, labels and annotations, and its PVC is \
                    named after the pod.";
                refuse(at.join(field), problem, fix, self.findings);
            }
        }
    }

    fn container(&mut self, container: &Node<'_>, at: &FieldPath, is_open: bool) {
        let (mut paths, mut mounted, mut devices) = (HashSet::new(), HashSet::new(), HashSet::new());
        if let Some(key) =
            POD_ONLY.into_iter().find(|key| container.get(&["securityContext", key]).is_some_and(|it| !it.is_null()))
        {
            Findings::new(&unknown_field::RULE, self.findings).warn(
                at.join(path!["securityContext", key]),
                format!(
                    "A container's securityContext has no {key}, so it does not change who owns the volumes. \
                     kubectl refuses the object, and other clients drop the field."
                ),
                "Move it to the pod's securityContext, which most charts call podSecurityContext.",
            );
        }
        let may_be_privileged =
            container.get(&["securityContext", "privileged"]).is_some_and(|it| it.to_json() != false);
        for (list, path_key) in [("volumeMounts", "mountPath"), ("volumeDevices", "devicePath")] {
            for (index, entry) in items(container, list) {
                let (at, name, path) = (at.join(path![list, index]), name_of(entry), entry.text_at(&[path_key]));
                require(entry, &at, &["name"], "Name one of the pod's volumes.", self.findings);
                require(entry, &at, &[path_key], "Say where the container gets the volume.", self.findings);
                if !path.is_empty() && !paths.insert(path) {
                    let problem = format!("The container has two volumes at {}", quoted(path));
                    self.refuse(&at, path_key, problem, "Give each a path of its own.");
                }
                if !self.volumes.contains(name) {
                    self.undefined(name, &at, is_open);
                } else if list == "volumeMounts" {
                    mounted.insert(name);
                } else if mounted.contains(name) {
                    let problem = format!("The container has {} both as a mount and as a device", quoted(name));
                    self.refuse(&at, "name", problem, "Keep the device for a Block PVC, and the mount for any other.");
                } else if !devices.insert(name) {
                    self.refuse(
                        &at,
                        "name",
                        format!("The container has the device {} twice", quoted(name)),
                        "Keep one.",
                    );
                } else if !self.claims.contains(name) {
                    let problem = format!("{} is not a PVC, and only a PVC can be a device", quoted(name));
                    self.refuse(&at, "name", problem, "Mount it under volumeMounts, or use a Block PVC.");
                }
                self.sub_path(entry, &at);
                if entry.text_at(&["mountPropagation"]) == "Bidirectional" && !may_be_privileged && !is_open {
                    let problem = "The mount is Bidirectional in a container that is not privileged".into();
                    self.refuse(
                        &at,
                        "mountPropagation",
                        problem,
                        "Use HostToContainer, or set securityContext.privileged.",
                    );
                }
            }
        }
    }

    fn undefined(&mut self, name: &str, at: &FieldPath, is_open: bool) {
        let nearest = text::near_miss(name, self.unused.iter().copied());
        if name.is_empty() || (is_open && nearest.is_none()) {
            return;
        }
        let fix = match (nearest, text::listed(self.volumes.iter().copied())) {
            (Some(nearest), _) => format!("Did you mean {}?", quoted(nearest)),
            (None, none) if none.is_empty() => "Add it under the pod's volumes.".into(),
            (None, names) => format!("Add it under the pod's volumes, or name one that it has: {names}."),
        };
        self.refuse(at, "name", format!("The pod has no volume {}", quoted(name)), &fix);
    }

    fn sub_path(&mut self, mount: &Node<'_>, at: &FieldPath) {
        let paths = ["subPath", "subPathExpr"].map(|key| (key, mount.text_at(&[key])));
        for (key, _) in paths.iter().filter(|(_, path)| path.starts_with('/') || syntax::steps_back(path)) {
            let problem = format!("{key} is absolute or has a \"..\"");
            self.refuse(at, key, problem, "Write a path within the volume, with no leading slash.");
        }
        if paths.iter().all(|(_, path)| !path.is_empty()) {
            self.refuse(at, "subPath", "The mount has both subPath and subPathExpr".into(), "Keep one of them.");
        }
    }

    fn refuse(&mut self, at: &FieldPath, key: &'static str, problem: String, fix: &str) {
        refuse(at.join(path![key]), problem, fix, self.findings);
    }
}
