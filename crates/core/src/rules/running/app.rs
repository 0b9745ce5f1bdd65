//! A container whose image is in the catalogue, and where it keeps its data.

use crate::catalogue::TaggedImage;
use crate::rules::prelude::*;

/// No real pod has more containers, volumes or mounts. Above these limits, cost would grow faster than the input.
const MAX_CONTAINERS: usize = 50;
const MAX_MOUNTS: usize = 500;

pub struct App<'a> {
    pub container: &'a Container,
    pub known: TaggedImage<'a>,
}

/// The containers that the rules of this family check.
pub(super) fn containers(workload: &Workload) -> &[Container] {
    let is_plausible = workload.containers.len() <= MAX_CONTAINERS
        && workload.volumes.len() <= MAX_MOUNTS
        && workload.containers.iter().map(|container| container.mounts.len()).sum::<usize>() <= MAX_MOUNTS;
    if workload.runs_pods() && is_plausible { &workload.containers } else { &[] }
}

impl<'a> App<'a> {
    pub fn of(container: &'a Container, cx: &Context<'a>) -> Option<Self> {
        Some(Self { container, known: cx.catalogue.images.find(&container.image)? })
    }

    /// The containers that run a known server, and not a client or a script from its image.
    pub fn servers(workload: &'a Workload, cx: &Context<'a>) -> Vec<Self> {
        let lasting = containers(workload).iter().filter(|container| !container.is_init && !workload.is_job());
        lasting.filter_map(|container| Self::of(container, cx)).filter(Self::runs_server).collect()
    }

    /// Such as `PostgreSQL`.
    pub fn title(&self) -> &'a str {
        &self.known.image.app
    }

    pub(super) fn runs_server(&self) -> bool {
        self.container.words().next().is_none_or(|first| {
            let program = first.rsplit('/').next().unwrap_or(first);
            (self.runs_entrypoint() && first.starts_with('-'))
                || self.known.image.commands.iter().any(|command| command == program)
        })
    }

    pub fn runs_entrypoint(&self) -> bool {
        self.container.command.is_empty()
    }

    /// `None` if it is not known.
    pub fn data_folder(&self, cx: &Context<'_>) -> Option<&str> {
        self.data_area(cx)
            .filter(|area| self.known.is_data_path_exact || Some(*area) != self.known.data_path.as_deref())
    }

    /// The data folder, or a folder that contains the data folder in every version that the tag may stand for.
    pub(super) fn data_area(&self, cx: &Context<'_>) -> Option<&str> {
        // The kubelet expands `$(NAME)` in arguments and variables.
        let is_plain = |path: &&str| path.starts_with('/') && !path.contains('$') && !path.contains("..");
        let mount_paths = self.container.mounts.iter().map(|mount| mount.path.as_str());
        self.configured_folder().filter(is_plain).filter(|path| !cx.any_unknown(mount_paths.chain([*path])))
    }

    fn configured_folder(&self) -> Option<&str> {
        if let Some(path) = self.known.data_flags.iter().find_map(|flag| self.argument(flag)) {
            return Some(path);
        }
        let may_be_imported = |setting: &&str| self.container.has_env_from && is_variable(setting);
        if self.is_reconfigured() || self.known.data_moved_by.iter().any(may_be_imported) {
            return None;
        }
        for name in self.known.data_env {
            match self.container.variable(name) {
                Some(VariableValue::Path(path)) => return Some(path),
                None if !self.container.has_env_from => {}
                _ => return None,
            }
        }
        self.known.data_path.as_deref()
    }

    /// The value of the last `--flag=VALUE` or `--flag VALUE`. It is empty if none follows.
    pub fn argument(&self, flag: &str) -> Option<&'a str> {
        let words = self.container.words();
        let pairs = words.clone().zip(words.skip(1).chain([""]));
        let values = pairs.filter_map(|(word, next)| match word.strip_prefix(flag)? {
            "" => Some(next),
            rest => rest.strip_prefix(['=', ' ']),
        });
        values.last()
    }

    fn is_reconfigured(&self) -> bool {
        self.known.data_moved_by.iter().any(|setting| self.has_setting(setting))
    }

    /// Whether the image is known to keep data in some folder, and no visible setting gives the container another role.
    pub(super) fn has_usual_settings(&self) -> bool {
        (self.known.data_path.is_some() || !self.known.data_env.is_empty()) && !self.is_reconfigured()
    }

    fn has_setting(&self, setting: &str) -> bool {
        let container = self.container;
        if setting.starts_with('/') {
            let overlaps = |path: &str| folder::holds(path, setting) || folder::holds(setting, path);
            container.mounts.iter().any(|mount| !mount.starts_empty && overlaps(&mount.path))
        } else if setting.starts_with('-') {
            self.argument(setting).is_some()
        } else if let Some((name, usual)) = setting.split_once('=') {
            let is_usual =
                |value: &VariableValue| matches!(value, VariableValue::Path(path) if folder::is_same(path, usual));
            !container.variable(name).is_none_or(is_usual)
        } else {
            container.variable(setting).is_some() || container.words().any(|word| word.contains(setting))
        }
    }

    /// The mount that the data is written to, unless a `VOLUME` of the image hides it.
    pub fn data_mount(&self, data_folder: &str) -> Option<&'a VolumeMount> {
        self.container.mount_at(data_folder).filter(|mount| self.volume_hiding(mount, data_folder).is_none())
    }

    /// The `VOLUME` of the image that lies between the mount and the data.
    pub fn volume_hiding(&self, mount: &VolumeMount, data_folder: &str) -> Option<&'a str> {
        let mut holding = self.known.volumes.iter().copied().filter(|volume| folder::holds(volume, data_folder));
        holding.find(|volume| folder::depth(volume) > folder::depth(&mount.path))
    }
}

fn is_variable(setting: &str) -> bool {
    setting.starts_with(|first: char| first.is_ascii_uppercase())
}
