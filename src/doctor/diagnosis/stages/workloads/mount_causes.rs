//! The common errors of mounting: whose fault each is, and what fixes it.

use super::symptoms::NO_DRIVER;
use crate::doctor::diagnosis::stages::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    PluginAbsent,
    PluginSilent,
    HelperAbsent,
    DeviceBusy,
    StaleMount,
    UsedElsewhere,
    DriverSecretAbsent,
    PathAbsent,
    WrongHostPathType,
    HostPathNotCreated,
    NotADevice,
    DeviceAbsent,
    Damaged,
    BadOption,
    BadOptionOrType,
    WrongType,
    Unresolved,
    Refused,
    Unreachable,
    NotExported,
    ExportAbsent,
    WrongVersion,
    LoginRefused,
    ObjectAbsent,
    SubPathNotCreated,
    BadSubPath,
    VariableUnset,
    InsideReadOnly,
    FileOnFolder,
    WrongNode,
    SlowOwnerChange,
    OwnerChangeRefused,
    Unnamed,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Blame {
    Node,
    /// The PersistentVolume, or the workload for an inline volume.
    Volume,
    Workload,
}

/// The first row whose words are all in the error wins. The words come from the kubelet, gRPC, runc and `mount`.
const WORDS: &[(&[&str], Cause)] = &[
    (&[NO_DRIVER], Cause::PluginAbsent),
    (&["mount.<type> helper program"], Cause::HelperAbsent),
    (&["rpc.statd is not running"], Cause::HelperAbsent),
    (&["executable file not found"], Cause::HelperAbsent),
    (&["modprobe"], Cause::HelperAbsent),
    (&["iSCSI driver not found"], Cause::HelperAbsent),
    (&["stale NFS file handle"], Cause::StaleMount),
    (&["transport endpoint is not connected"], Cause::StaleMount),
    (&["is still being used"], Cause::UsedElsewhere),
    (&["code = Unavailable", ".sock"], Cause::PluginSilent),
    (&["code = DeadlineExceeded"], Cause::PluginSilent),
    (&["code = Aborted", "already exists"], Cause::PluginSilent),
    (&["already mounted or mount point busy"], Cause::DeviceBusy),
    (&["failed to find the secret"], Cause::DriverSecretAbsent),
    (&["NodeAffinity check failed"], Cause::WrongNode),
    (&["NewMounter", "does not exist"], Cause::PathAbsent),
    (&["NewBlockVolumeMapper", "does not exist"], Cause::PathAbsent),
    (&["hostPath type check failed"], Cause::WrongHostPathType),
    (&["failed to mkdir "], Cause::HostPathNotCreated),
    (&["MapDevice failed", "failed to bind mount"], Cause::NotADevice),
    (&["Failed to find device path"], Cause::DeviceAbsent),
    (&["failed to find disk"], Cause::DeviceAbsent),
    (&["code = NotFound"], Cause::DeviceAbsent),
    (&["'fsck' found errors"], Cause::Damaged),
    (&["Structure needs cleaning"], Cause::Damaged),
    (&["incorrect mount option"], Cause::BadOption),
    (&["it already contains"], Cause::WrongType),
    (&["unknown filesystem type"], Cause::WrongType),
    (&["wrong fs type, bad option"], Cause::BadOptionOrType),
    (&["Failed to resolve "], Cause::Unresolved),
    (&["could not resolve address"], Cause::Unresolved),
    (&["mount.nfs", "Connection refused"], Cause::Refused),
    (&["mount error(111)"], Cause::Refused),
    (&["mount", "No route to host"], Cause::Unreachable),
    (&["mount", "Network is unreachable"], Cause::Unreachable),
    (&["mount", "Connection timed out"], Cause::Unreachable),
    (&["access denied by server"], Cause::NotExported),
    (&["reason given by server: No such file"], Cause::ExportAbsent),
    (&["mount error(2)"], Cause::ExportAbsent),
    (&["mount.nfs", "rotocol", "not supported"], Cause::WrongVersion),
    (&["mount error(13)"], Cause::LoginRefused),
    (&[": secret \"", "not found"], Cause::ObjectAbsent),
    (&["configmap \"", "not found"], Cause::ObjectAbsent),
    (&["references non-existent"], Cause::ObjectAbsent),
    (&["failed to create subPath directory"], Cause::SubPathNotCreated),
    (&["subPath"], Cause::BadSubPath),
    (&["missing value for "], Cause::VariableUnset),
    (&["error mounting ", "read-only file system"], Cause::InsideReadOnly),
    (&["error mounting ", "not a directory"], Cause::FileOnFolder),
    (&["OnRootMismatch"], Cause::SlowOwnerChange),
    (&["applyFSGroup", "not permitted"], Cause::OwnerChangeRefused),
    (&["applyFSGroup", "permission denied"], Cause::OwnerChangeRefused),
    (&["unmounted volumes="], Cause::Unnamed),
    (&[], Cause::Other),
];

/// Common options of `mount`, ext4, xfs, NFS and CIFS. We use them to find typos.
#[rustfmt::skip]
const COMMON_OPTIONS: [&str; 36] = [
    "noatime", "nodiratime", "relatime", "strictatime", "lazytime", "discard", "nodiscard", "defaults", "nosuid", "noexec",
    "nodev", "async", "sync", "nouuid", "nfsvers", "vers", "nconnect", "noresvport", "resvport", "timeo", "retrans",
    "retry", "rsize", "wsize", "hard", "soft", "nolock", "lock", "actimeo", "lookupcache", "proto", "port", "file_mode",
    "dir_mode", "mfsymlinks", "nobrl",
];

/// What is known of the volume that an error is about. All of it is quoted for a message, and may be empty.
#[derive(Default)]
pub struct Subject {
    pub server: String,
    pub path: String,
    pub driver: String,
    pub fs_type: String,
    pub sub_path: String,
    /// Without their values, and not quoted.
    pub options: Vec<String>,
}

fn named(noun: &str, name: &str) -> String {
    format!("{noun} {name}").trim_end().to_owned()
}

impl Cause {
    pub fn of(error: &str) -> Self {
        let row = WORDS.iter().find(|(words, _)| words.iter().all(|words| error.contains(words)));
        row.map_or(Self::Other, |(_, cause)| *cause)
    }

    pub fn blame(self) -> Blame {
        use Cause::*;
        match self {
            PluginAbsent | PluginSilent | HelperAbsent | DeviceBusy | StaleMount => Blame::Node,
            ObjectAbsent | SubPathNotCreated | BadSubPath | VariableUnset | InsideReadOnly | FileOnFolder
            | WrongNode | SlowOwnerChange | OwnerChangeRefused | Unnamed => Blame::Workload,
            _ => Blame::Volume,
        }
    }

    /// Whether waiting cannot help. The other causes also occur while a node, a driver or a server starts.
    pub fn is_final(self) -> bool {
        use Cause::*;
        matches!(
            self,
            HelperAbsent
                | PathAbsent
                | WrongHostPathType
                | HostPathNotCreated
                | NotADevice
                | Damaged
                | BadOption
                | BadOptionOrType
                | WrongType
                | NotExported
                | ExportAbsent
                | WrongVersion
                | LoginRefused
                | SubPathNotCreated
                | BadSubPath
                | VariableUnset
                | InsideReadOnly
                | FileOnFolder
        )
    }

    /// Whether the fix may be another path, server, handle or fsType. These cannot be changed in a stored PV.
    pub fn may_need_other_source(self, subject: &Subject) -> bool {
        use Cause::*;
        matches!(
            self,
            PathAbsent
                | WrongHostPathType
                | NotADevice
                | DeviceAbsent
                | WrongType
                | Unresolved
                | Refused
                | Unreachable
                | NotExported
                | ExportAbsent
        ) || (self == BadOptionOrType && subject.options.is_empty())
    }

    /// Whether the fix is an edit of the volume's `mountOptions`.
    pub fn is_about_options(self, subject: &Subject) -> bool {
        matches!(self, Self::BadOption | Self::WrongVersion)
            || (self == Self::BadOptionOrType && !subject.options.is_empty())
    }

    /// The message and the advice. A fault of a server or a node reads the same for each of its volumes.
    pub fn explain(self, subject: &Subject, error: &str) -> (String, String) {
        let (server, path) = (named("server", &subject.server), named("path", &subject.path));
        let (driver, sub_path) = (named("driver", &subject.driver), named("subPath", &subject.sub_path));
        let (message, advice): (String, &str) = match self {
            Self::PluginAbsent => (
                format!("The node plugin of the {driver} is not registered on the node."),
                "Run the driver's node plugin on that node. Check its tolerations and node selector.",
            ),
            Self::PluginSilent => (
                format!("The node plugin of the {driver} does not answer in time."),
                "Read the log of the driver's node plugin on that node, and make sure that the node can reach the storage.",
            ),
            Self::HelperAbsent if error.contains("-t cifs") => (
                "The node does not have the program mount.cifs.".into(),
                "Install cifs-utils on the node, and in the image of new nodes.",
            ),
            Self::HelperAbsent
                if error.contains("-t nfs") || error.contains("~nfs/") || error.contains("rpc.statd") =>
            {
                (
                    "The node is missing mount.nfs or another program that NFS needs.".into(),
                    "Install nfs-common (Debian, Ubuntu) or nfs-utils (RHEL) on the node, and in the image of new nodes.",
                )
            }
            Self::HelperAbsent => (
                "The node is missing a program or a kernel module that the mount needs.".into(),
                "Install the program or module that the error names on the node, and in the image of new nodes.",
            ),
            Self::DeviceBusy => (
                "Something else on the node is using the volume's device.".into(),
                "Find it with lsblk on the node. If it is multipathd, exclude the driver's devices in multipath.conf.",
            ),
            Self::StaleMount => (
                "The node has an earlier mount of the volume, which no longer works.".into(),
                "Make sure that the storage is up. Then unmount the dead mount on the node with umount, or drain and reboot the node.",
            ),
            Self::UsedElsewhere => (
                "The storage says that another client still uses the volume.".into(),
                "Find the node that used the volume last, and make sure that its pod has stopped and the volume is \
                 unmounted there.",
            ),
            Self::DriverSecretAbsent => (
                format!("The {driver} needs a Secret to mount the volume, and the kubelet cannot read it."),
                "Create the Secret that the error names.",
            ),
            Self::PathAbsent => (
                format!("The volume's {path} does not exist on the node."),
                "If a disk belongs at that path, mount it on the node, because an empty folder would start the app \
                 without its data. For a new volume, create the folder.",
            ),
            Self::WrongHostPathType => (
                format!("The host {path} is missing on the node, or is not of the volume's hostPath type."),
                "Create it on the node, or correct the path or the type. If its data is on another node, run the pod there.",
            ),
            Self::HostPathNotCreated => (
                "A hostPath does not exist on the node, and the container runtime cannot create it.".into(),
                "Check the path that the error names for a typo. On a read-only operating system, choose a writable folder.",
            ),
            Self::NotADevice => (
                format!("The volume has volumeMode: Block, and its {path} is not a block device."),
                "The path of a Block volume must be a device, such as one under /dev/disk/by-id. A folder needs volumeMode: Filesystem.",
            ),
            Self::DeviceAbsent => (
                format!("The {driver} does not find the volume's disk on the node."),
                "Make sure that the disk in volumeHandle still exists, and that it is attached to the pod's node.",
            ),
            Self::Damaged => (
                "The volume's filesystem is damaged.".into(),
                "Stop the pod and take a snapshot of the disk. Then repair it on the node with fsck or xfs_repair.",
            ),
            Self::BadOption | Self::BadOptionOrType if self.is_about_options(subject) => (
                format!("The filesystem refuses the volume's mountOptions.{}", likely_typo(&subject.options)),
                match self {
                    Self::BadOption => "Correct or remove the option.",
                    _ => {
                        "Correct or remove the option. If all options are right, the disk's filesystem does not match \
                         fsType."
                    }
                },
            ),
            Self::BadOption | Self::BadOptionOrType | Self::WrongType => (
                format!(
                    "The disk cannot be mounted with its {}. It may have another filesystem.",
                    named("fsType", &subject.fs_type)
                ),
                "Run blkid on the node to see the disk's filesystem, and use that as fsType. Do not format the disk: it may have data.",
            ),
            Self::Unresolved => (
                format!("The node cannot resolve the name of the {server}."),
                "Add the name to the DNS that the nodes use, or use the server's address. Nodes do not use the cluster's DNS.",
            ),
            Self::Refused => (
                format!("The file {server} refuses the connection."),
                "Start the file server at that address, and make sure that no firewall rejects the node.",
            ),
            Self::Unreachable => (
                format!("The node cannot reach the {server}."),
                "Make sure that the address is right, that the server is up, and that routes and firewalls let the node reach it.",
            ),
            Self::NotExported => (
                format!("The NFS {server} does not export the {path} to this node."),
                "Export that folder to the nodes' addresses, or correct the path.",
            ),
            Self::ExportAbsent => (
                format!("The {path} does not exist on the {server}."),
                "Correct the path, or create that folder on the server. Under NFS 4, it can be relative to the export with fsid=0.",
            ),
            Self::WrongVersion => (
                format!("The NFS {server} does not serve the version that the node asks for."),
                "Set nfsvers in the volume's mountOptions to a version that the server has.",
            ),
            Self::LoginRefused => (
                format!("The SMB {server} refuses the login."),
                "Correct the user name and the password in the volume's Secret, or give that user access to the share.",
            ),
            Self::ObjectAbsent => (
                "A Secret or ConfigMap that the pod mounts, or one of its keys, is missing.".into(),
                "Create the object or key that the error names in the pod's namespace, or correct the volume.",
            ),
            Self::SubPathNotCreated => (
                format!("The {sub_path} does not exist on the volume, and the kubelet cannot create it."),
                "The volume is read-only or full, or its NFS server does not let root write. Create the folder on the \
                storage, or correct the subPath.",
            ),
            Self::BadSubPath => (
                format!(
                    "The kubelet cannot use the {sub_path}. It may be a symbolic link that leaves the volume, or was deleted."
                ),
                "Correct the subPath, or make it a real folder on the volume.",
            ),
            Self::VariableUnset => (
                "A subPathExpr names a variable that the container does not have, or that is empty.".into(),
                "Set the variable that the error names in the container's env, or correct the subPathExpr.",
            ),
            Self::InsideReadOnly => (
                format!("The mount {path} lies inside a read-only volume, which does not have that folder."),
                "Create the folder in the outer volume, or mount the inner volume somewhere else.",
            ),
            Self::FileOnFolder => (
                format!("The mount {path} would put a file on a folder, or a folder on a file."),
                "Correct the mountPath or the subPath. The subPath of a ConfigMap or a Secret must be one of its keys.",
            ),
            Self::WrongNode => (
                "The pod's node cannot reach its volume.".into(),
                "Remove nodeName, or name a node that the volume can reach.",
            ),
            Self::SlowOwnerChange => (
                "The kubelet is still changing the group of the volume's files.".into(),
                "Set fsGroupChangePolicy: OnRootMismatch, so that not every file is changed at each start.",
            ),
            Self::OwnerChangeRefused => (
                "The storage refuses to change the group of its files to the pod's fsGroup.".into(),
                "Remove fsGroup, or allow the change on the server.",
            ),
            Self::Unnamed => (
                "A pod waits for a volume to be mounted.".into(),
                "The kubelet names no cause. Read its log on that node, and the log of the driver's node plugin.",
            ),
            Self::Other => ("A volume cannot be mounted.".into(), "Fix the cause in the error."),
        };
        (message, advice.into())
    }
}

/// A sentence to append, or an empty string.
fn likely_typo(options: &[String]) -> String {
    let unknown = options.iter().filter(|option| !COMMON_OPTIONS.contains(&option.as_str()));
    let typo = unknown.filter_map(|option| Some((option, text::sure_miss(option, COMMON_OPTIONS)?))).next();
    typo.map(|(typed, meant)| format!(" Is {} a typo for {}?", quoted(typed), quoted(meant))).unwrap_or_default()
}
