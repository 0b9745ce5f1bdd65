//! Traces the kubelet's mount error to the PersistentVolume, workload or node that is at fault.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::mount_causes::{Blame, Cause, Subject};
use crate::doctor::diagnosis::stages::prelude::*;
use crate::doctor::facts::{OUTDATED_SECONDS, Pod, Reason, volume_named_in};
use crate::model::{Container, PodVolume, VolumeMount, VolumeSource};
use crate::rules::stuck::volume_not_mounted;

/// The source among a mount's arguments, as `server:/path` or `//server/share`. A source with a login does not match.
static SOURCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"Mounting arguments:[^\n]* (?:([\w.-]+|\[[\w:]+\]):|//([\w.-]+))(/[\w.$/-]*) /\S+\s+Output:").ok()
});
static TARGET: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"to rootfs at \\?"([^"\\]+)"#).ok());

pub struct FailedMount<'a> {
    analysis: &'a Analysis<'a>,
    pod: &'a Pod,
    error: &'a str,
    pub cause: Cause,
    /// The volume that the error names: `stored`, `inline`, or neither.
    stored: Option<Arc<Volume>>,
    inline: Option<&'a PodVolume>,
}

impl<'a> FailedMount<'a> {
    pub fn new(pod: &'a Pod, error: &'a str, analysis: &'a Analysis<'a>) -> Self {
        let name = volume_named_in(error);
        let mut volumes = pod.claims().filter_map(|claim| analysis.volume_of(&claim));
        let stored = volumes.find(|volume| name == Some(&volume.metadata.name));
        let inline = name.filter(|_| stored.is_none()).and_then(|name| pod.spec()?.volume(name));
        Self { analysis, pod, error, cause: Cause::of(error), stored, inline }
    }

    /// The pod's current errors, one for each volume.
    pub fn all(pod: &'a Pod, analysis: &'a Analysis<'a>) -> Vec<Self> {
        let events = analysis.facts.events.all(&pod.id, &pod.uid, Reason::Mount);
        let newest = events.iter().map(|event| event.time).max().unwrap_or_default();
        let present = events.into_iter().filter(|event| newest - event.time < OUTDATED_SECONDS);
        let named = present.filter(|event| volume_named_in(&event.message).is_some());
        named.map(|event| Self::new(pod, &event.message, analysis)).collect()
    }

    pub fn is(&self, error: &str) -> bool {
        self.error == error
    }

    /// The object at fault, if that is not the workload.
    pub fn culprit(&self) -> Option<ObjectRef> {
        match self.cause.blame() {
            Blame::Node => Some(ObjectRef::new(Kind::Node, "", &self.pod.node)),
            Blame::Volume => self.stored.as_ref().map(|volume| ObjectRef::of(Kind::PersistentVolume, &volume.metadata)),
            Blame::Workload => None,
        }
    }

    /// The mount of a container that the error is about.
    fn mount(&self) -> Option<(&'a Container, &'a VolumeMount)> {
        let containers = self.pod.spec()?.containers.iter();
        let mut mounts = containers.flat_map(|container| container.mounts.iter().map(move |mount| (container, mount)));
        let target = TARGET.as_ref()?.captures(self.error).and_then(|found| found.get(1));
        mounts.find(|(container, mount)| match target {
            Some(target) => mount.path.trim_end_matches('/') == target.as_str().trim_end_matches('/'),
            None => {
                let names = format!("volumeMount {} of container {}", quoted(&mount.volume), quoted(&container.name));
                !mount.is_whole_volume() && self.error.contains(&names)
            }
        })
    }

    fn subject(&self) -> Subject {
        let shown = |text: Option<&str>| text.filter(|text| !text.is_empty()).map(quoted).unwrap_or_default();
        let (stored, inline, mount) = (self.stored.as_deref(), self.inline.map(|it| &it.source), self.mount());
        let argument = SOURCE.as_ref().and_then(|source| source.captures(self.error));
        let part = |index| argument.as_ref()?.get(index).map(|part| part.as_str());
        let (server, path, driver) = match inline {
            Some(VolumeSource::Nfs { server, path }) => (Some(&**server), Some(&**path), None),
            Some(VolumeSource::HostPath { path, .. }) => (None, Some(&**path), None),
            Some(VolumeSource::Csi(driver)) => (None, None, Some(&**driver)),
            _ => (
                stored.and_then(Volume::server).map(|it| it.1),
                stored.and_then(Volume::path),
                stored.and_then(Volume::csi_driver),
            ),
        };
        let unregistered = self.error.split_once("driver name ").and_then(|(_, rest)| rest.split(' ').next());
        Subject {
            server: shown(server.or(part(1)).or(part(2))),
            path: shown(path.or(part(3)).or(mount.map(|(_, mount)| &*mount.path))),
            driver: shown(driver.or(unregistered)),
            fs_type: shown(stored.and_then(Volume::fs_type).map(|(_, name)| name)),
            sub_path: shown(mount.map(|(_, mount)| &*mount.sub_path)),
            options: stored.map(|volume| self.option_names(volume)).unwrap_or_default(),
        }
    }

    /// For a provisioned PV, we use the options of its class.
    fn option_names(&self, volume: &Volume) -> Vec<String> {
        let class = self.analysis.cx.cluster.class(volume.class_name()).present().filter(|_| !volume.is_hand_written());
        let items = class.as_ref().map_or(&volume.spec.mount_options, |class| &class.mount_options);
        // A password can have commas in it.
        let options = items.iter().flat_map(|item| item.split(|c| c == ',' && !item.contains("pass")));
        options.filter_map(|option| option.split('=').next()).map(str::to_owned).collect()
    }

    /// The field of the workload that the error is about.
    fn field_in(&self, workload: &ObjectRef) -> Option<FieldPath> {
        let stored = self.analysis.object(workload)?;
        let workload = stored.as_a::<Workload>()?;
        match self.mount() {
            Some((container, mount)) => super::reporting::field_of_mount(workload, container, mount),
            None => Some(workload.path_of(workload.volume(&self.inline?.name)?)),
        }
    }

    /// Its subject is `root`: the culprit, or the workload. The caller applies the policy.
    pub fn problem(&self, root: &ObjectRef) -> Problem {
        let (analysis, subject) = (self.analysis, self.subject());
        let (message, advice) = self.cause.explain(&subject, self.error);
        let address = match (&*subject.server, &*subject.path) {
            (server, path)
                if server.is_empty()
                    || root.kind == Kind::Node
                    || (message.contains(server) && message.contains(path)) =>
            {
                None
            }
            (server, path) => Some(format!("It mounts {path} from {server}.")),
        };
        let shown = format!("{message} {}", address.as_deref().unwrap_or_default());
        let said = format!(
            "The kubelet says: {}",
            analysis.quote_beside(&shown, &quote::gist_of_mount_error(self.error), self.pod.claims())
        );
        let place = Kind::WORKLOADS
            .contains(&root.kind)
            .then(|| format!("The pod {} waits on {}.", quoted(&self.pod.id.name), quoted(&self.pod.node)));
        let problem = Problem::new(&volume_not_mounted::RULE, Severity::Deny, root, message);
        let problem = problem.with_evidence(address).with_evidence(place).with_evidence([said]);
        match (root.kind, &self.stored) {
            (Kind::Node, _) => {
                problem.fix(format!("{advice} For the node's pods:"), [super::reporting::pods_on(&root.name)])
            }
            (Kind::PersistentVolume, Some(volume)) if self.cause.is_about_options(&subject) => {
                let too = if volume.is_hand_written() { "" } else { " Change its StorageClass too, for new PVs." };
                problem.at(path!["spec", "mountOptions"]).with_fix(analysis.edit(root, &format!("{advice}{too}")))
            }
            (Kind::PersistentVolume, Some(volume)) => {
                let problem = problem.at(path!["spec", volume.plugin().unwrap_or("csi")]);
                match self.cause.may_need_other_source(&subject) {
                    true => problem.fix(format!("{advice}\nIf the PV itself is wrong: {}", advice::REPLACE_VOLUME), []),
                    false => problem.fix(format!("{advice} Mounting is retried automatically."), []),
                }
            }
            _ => {
                let place = analysis.where_to_change(root);
                problem
                    .at(self.field_in(root).unwrap_or_default())
                    .with_details(&format!("{advice}{place}"), &self.pod.id)
            }
        }
    }

    /// An object is listed under only one cause, so a second fault is added to the first problem.
    pub fn add_to(&self, mut problem: Problem) -> Problem {
        let (message, advice) = self.cause.explain(&self.subject(), self.error);
        let whose = self.culprit().map(|culprit| format!(", in the {culprit}")).unwrap_or_default();
        problem.finding.evidence.push(format!("There is a second fault{whose}: {message}"));
        problem.finding.fix.alternatives.push(format!("For the second fault: {advice}"));
        problem
    }
}
