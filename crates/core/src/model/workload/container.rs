//! A container, reduced to what it does with its volumes.

use crate::model::labels::Key;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub name: String,
    pub is_init: bool,
    pub image: String,
    /// The `runAsUser` of the container, or else of the pod. Without one, the image's user applies.
    pub user: Option<i64>,
    pub mounts: Vec<VolumeMount>,
    /// `command` and `args` can contain a password, so neither is ever shown.
    pub command: Vec<String>,
    pub args: Vec<String>,
    pub env: Vec<Variable>,
    /// With `envFrom`, any variable may be set.
    pub has_env_from: bool,
    /// Its place in `containers` or `initContainers`.
    pub(super) index: usize,
}

/// An entry of `volumeMounts`. [`super::Workload::path_of_mount`] gives its field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VolumeMount {
    /// The name of the pod's volume.
    pub volume: String,
    pub path: String,
    pub sub_path: String,
    pub sub_path_expr: String,
    /// As the mount says. The volume can be read-only too: see [`super::PodVolume::is_read_only`].
    pub read_only: bool,
    /// Whether it is an emptyDir that no other container can have filled.
    pub starts_empty: bool,
    pub(super) index: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub(super) name: Key,
    pub value: VariableValue,
}

/// As little of a variable's value as the rules need.
#[derive(Clone, Debug, PartialEq)]
pub enum VariableValue {
    Empty,
    /// It starts with a slash. A password can too, so show it only for a variable that is known to name a folder.
    Path(Box<str>),
    /// It comes from the Secret of this name.
    FromSecret(Box<str>),
    Other,
}

impl Container {
    /// The deepest mount that contains the path.
    pub fn mount_at(&self, path: &str) -> Option<&VolumeMount> {
        let holding = self.mounts.iter().filter(|mount| folder::holds(&mount.path, path));
        holding.max_by_key(|mount| folder::depth(&mount.path))
    }

    /// If two entries have the same name, the kubelet uses the later one.
    pub fn variable(&self, name: &str) -> Option<&VariableValue> {
        self.env.iter().rfind(|variable| variable.name() == name).map(|variable| &variable.value)
    }

    /// `command`, and then `args`.
    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.command.iter().chain(&self.args).map(String::as_str)
    }
}

impl VolumeMount {
    /// Whether it mounts the top folder of its volume.
    pub fn is_whole_volume(&self) -> bool {
        folder::depth(&self.sub_path) == 0 && self.sub_path_expr.is_empty()
    }
}

impl Variable {
    pub fn name(&self) -> &str {
        std::borrow::Borrow::borrow(&self.name)
    }
}

/// Paths in a container or on a node. They are compared by their parts, so that extra slashes do not count.
pub mod folder {
    fn parts(path: &str) -> impl Iterator<Item = &str> {
        path.split('/').filter(|part| !matches!(*part, "" | "."))
    }

    pub fn depth(path: &str) -> usize {
        parts(path).count()
    }

    /// Whether `path` is the folder or lies in it.
    pub fn holds(folder: &str, path: &str) -> bool {
        let mut inner = parts(path);
        parts(folder).all(|part| inner.next() == Some(part))
    }

    pub fn is_same(one: &str, other: &str) -> bool {
        parts(one).eq(parts(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_mount_holds_a_path() {
        let mount = |path: &str| VolumeMount { path: path.into(), ..VolumeMount::default() };
        let container = Container { mounts: vec![mount("/var/lib/db/"), mount("/var")], ..Container::default() };
        let found = |path| container.mount_at(path).map(|mount| mount.path.as_str());
        assert_eq!(found("/var/lib/db"), Some("/var/lib/db/"));
        assert_eq!(found("/var//lib/db/base/1"), Some("/var/lib/db/"));
        assert_eq!(found("/var/lib/db2"), Some("/var"));
        assert_eq!(found("/various"), None);
    }
}
