use crate::catalogue::Mount;
use crate::rules::prelude::*;
use crate::rules::shared::mounts;

pub static RULE: Rule = Rule {
    id: "unknown-filesystem",
    summary: "The filesystem type does not exist, or a disk cannot be formatted with it",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[Trait::ReadsOnlyText, Trait::Fixable("a misspelt type in a class whose driver is in the catalogue")],
    explanation: "The PV is provisioned and binds, but the node then fails to format or mount it. `Block` PVCs still \
        work. If the driver is not known to format disks, only a likely typo for a real type is reported. The rule \
        checks StorageClasses and hand-written PVs.",
    example: Example(&[
        "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: csi.vsphere.vmware.com}}\n---\n",
        BARE_CLASS,
        "provisioner: csi.vsphere.vmware.com
parameters:
  csi.storage.k8s.io/fstype: etx4 # bad
  csi.storage.k8s.io/fstype: ext4 # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check_class), Check::Volume(check_volume)];

const COMMON: [&str; 6] = ["ext4", "ext3", "xfs", "btrfs", "ntfs", "nfs4"];
#[rustfmt::skip]
const OTHERS: [&str; 19] = [
    "", "auto", "none", "raw", "block", "ext2", "zfs", "f2fs", "jfs", "reiserfs", "bcachefs", "vfat", "exfat", "refs",
    "ocfs2", "gfs2", "gpfs", "tmpfs", "virtiofs",
];
#[rustfmt::skip]
const NETWORK: [&str; 18] = [
    "nfs", "nfs3", "nfs4", "nfsv3", "nfsv4", "aznfs", "cifs", "smb", "smb3", "ceph", "cephfs", "glusterfs", "lustre",
    "beegfs", "wekafs", "juicefs", "efs", "s3files",
];

fn check_class(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let Some((key, value)) = reserved::fstypes(resolved.class).next() else { return };
    let mounts = mounts::of_class(resolved);
    let Some((message, fix)) = fault(value, mounts, mounts.contains(&Mount::Disk)) else { return };
    let path = FieldPath::parameter(key);
    let is_judged_by_catalogue = resolved.bad_parameters().any(|bad| bad.key == key)
        || resolved.driver.is_some_and(|driver| {
            driver.checks.iter().any(|check| check.fires(&resolved.inputs(driver)).as_ref() == Some(&path))
        });
    if !is_judged_by_catalogue && !cx.value(value).is_unknown() {
        // A driver that we do not know may have a filesystem of its own.
        let meant = text::sure_miss(value, COMMON).filter(|_| resolved.driver.is_some());
        let meant = meant.filter(|meant| !NETWORK.contains(meant) && !NETWORK.contains(&value));
        out.warn(path.clone(), message, Fix::new(fix).safely(meant.map(|meant| Edit::set(path, meant))));
    }
}

fn check_volume(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    // The drivers of shared filesystems do not read the filesystem type.
    let mounts = mounts::of_volume(volume, cx);
    let formats = mounts.contains(&Mount::Disk) || volume.uses_plugin("local");
    if let Some((path, value)) = volume.fs_type()
        && formats
        && let Some((message, fix)) = fault(value, mounts, formats)
    {
        out.warn(path, message, fix);
    }
}

/// `formats`: the type goes to `mkfs`. Other drivers may have types of their own, such as `objectivefs` or `ossfs`.
fn fault(value: &str, mounts: &[Mount], formats: bool) -> Option<(String, &'static str)> {
    let (lower, shown) = (value.to_ascii_lowercase(), text::quoted(value));
    let outcome = "so PVCs would bind but their pods would not start";
    if NETWORK.contains(&lower.as_str()) {
        let message = format!("A disk cannot be formatted as {shown}, which is a network filesystem, {outcome}.");
        return (mounts == [Mount::Disk]).then_some((message, "Use ext4 or xfs, or a driver for that filesystem."));
    }
    if COMMON.iter().chain(&OTHERS).any(|known| *known == lower) || lower.contains("fuse") {
        return None;
    }
    let nearest = COMMON.into_iter().find(|known| text::near_miss(value, [*known]).is_some());
    let message = format!("There is no filesystem type {shown}, {outcome}.{}", text::did_you_mean(nearest));
    (nearest.is_some() || formats)
        .then_some((message, "Name a filesystem that the driver supports, such as ext4 or xfs."))
}
