use crate::catalogue::Mount;
use crate::rules::prelude::*;
use crate::rules::shared::mounts;

pub static RULE: Rule = Rule {
    id: "invalid-mount-option",
    summary: "A mount option makes the mount fail on the node",
    severities: Severities::Warn,
    effect: Effect::PodCannotStart,
    traits: &[],
    explanation: "Kubernetes passes `mountOptions` to `mount` without checking them and without a shell. The rule \
        reports these mistakes in a StorageClass or a hand-written PV: quotes, a leading dash, options separated by \
        spaces, a well-known option of another filesystem, and any option for a plugin that accepts none. FUSE \
        drivers have their own options, and are not checked. A PV keeps the options that its class had when the PV \
        was created.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "parameters: {csi.storage.k8s.io/fstype: xfs}\nmountOptions:\n- noatime\n- nobarrier # bad\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Class(check_class), Check::Volume(check_volume)];

/// Options that are often copied to a filesystem that does not have them. Each row first lists which of ext4, xfs, nfs
/// and cifs accept the options.
#[rustfmt::skip]
const TAKEN_BY: [(&[&str], &[&str]); 7] = [
    (&["ext4"], &["debug", "barrier", "nobarrier", "data", "commit", "errors", "nodelalloc", "journal_checksum"]),
    (&["xfs"], &["nouuid", "inode64", "largeio", "logbufs", "logbsize", "allocsize", "swalloc", "pquota"]),
    (&["ext4", "xfs"], &["discard"]),
    (&["ext4", "cifs"], &["user_xattr"]),
    (&["nfs"], &["nfsvers", "nconnect", "noresvport", "timeo", "lookupcache"]),
    (&["cifs"], &["uid", "gid", "file_mode", "dir_mode", "mfsymlinks", "nobrl", "noperm", "nostrictsync"]),
    (&["nfs", "cifs"], &["vers", "hard", "soft", "rsize", "wsize", "actimeo", "nolock", "retrans"]),
];

fn check_class(resolved: &ResolvedClass<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let fs_type = reserved::fstypes(resolved.class).next().map(|(_, value)| value);
    check(&resolved.class.mount_options, &path!["mountOptions"], mounts::of_class(resolved), fs_type, cx, out);
}

fn check_volume(volume: &Volume, cx: &Context<'_>, out: &mut Findings<'_>) {
    let (options, path) = (&volume.spec.mount_options, path!["spec", "mountOptions"]);
    match volume.plugin() {
        _ if options.is_empty() => {}
        Some(plugin @ ("hostPath" | "flexVolume")) => {
            let message = format!("The kubelet refuses to mount a {plugin} volume that has mountOptions.");
            out.warn(path.clone(), message, Fix::new("Remove mountOptions.").suggesting([Edit::Remove { path }]));
        }
        _ => check(options, &path, mounts::of_volume(volume, cx), volume.fs_type().map(|(_, name)| name), cx, out),
    }
}

fn check(
    items: &[String],
    at: &FieldPath,
    mounts: &[Mount],
    fs_type: Option<&str>,
    cx: &Context<'_>,
    out: &mut Findings<'_>,
) {
    // Any driver that is given xfs formats a disk, which it may then share over NFS.
    let mounts = if mounts.is_empty() && fs_type == Some("xfs") { &[Mount::Disk, Mount::Nfs] } else { mounts };
    // SELinux contexts have commas, which mount itself wants quoted.
    let is_judged = |item: &str| !mounts.is_empty() && !cx.value(item).is_unknown() && !item.contains("context=");
    // With `sloppy`, the filesystem ignores what it does not know.
    let known = filesystems(mounts, fs_type).filter(|_| !items.iter().any(|item| item.contains("sloppy")));
    for (index, item) in items.iter().enumerate().filter(|(_, item)| is_judged(item)) {
        let foreign = || item.split(',').find_map(|option| foreign(option, known.as_ref()?));
        if let Some((message, fix)) = malformed(item).or_else(foreign) {
            out.warn(at.join(path![index]), message, fix).variant(item);
        }
    }
}

/// Names the option without its value, which may be a password with commas in it.
fn malformed(item: &str) -> Option<(String, String)> {
    let has_password = item.contains("pass");
    item.split(|c| c == ',' && !has_password).find_map(|option| {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        let is_quoted = |text: &str| ['"', '\''].iter().any(|&quote| text.starts_with(quote) && text.ends_with(quote));
        let (problem, fix) = if option.starts_with('-') {
            ("starts with a dash, but Kubernetes supplies the -o", "Write the option alone.")
        } else if name.contains(' ') || (value.contains(' ') && value.contains('=')) {
            ("has a space, which does not separate options", "Put each option in its own list item, with no spaces.")
        } else if is_quoted(option) || is_quoted(value) {
            ("has quotes. No shell removes them, so they become part of the option", "Remove the quotes.")
        } else {
            return None;
        };
        Some((format!("The mount option {} {problem}.", text::quoted(name)), fix.into()))
    })
}

fn foreign(option: &str, filesystems: &[&str]) -> Option<(String, String)> {
    let name = option.split('=').next()?;
    let (takers, _) = TAKEN_BY.iter().find(|(_, options)| options.contains(&name))?;
    filesystems.iter().all(|own| !takers.contains(own)).then(|| {
        let (own, takers) = (filesystems.join(" or "), takers.join(" and "));
        let message = format!("There is no mount option {name} in {own}, so pods would not start. It is for {takers}.");
        let owner =
            if ["uid", "gid"].contains(&name) { " The pod's fsGroup or the files' owner decides access." } else { "" };
        (message, format!("Remove {name} from mountOptions.{owner}"))
    })
}

/// `None` if the filesystem may be one whose options are not known.
fn filesystems(mounts: &[Mount], fs_type: Option<&str>) -> Option<Vec<&'static str>> {
    let of = |mount: &Mount| match (mount, fs_type.unwrap_or_default()) {
        // The driver's own settings choose.
        (Mount::Disk, "") => Some(&["ext4", "xfs"][..]),
        (Mount::Disk, "ext3" | "ext4") => Some(&["ext4"][..]),
        (Mount::Disk, "xfs") => Some(&["xfs"][..]),
        (Mount::Nfs, _) => Some(&["nfs"][..]),
        (Mount::Cifs, _) => Some(&["cifs"][..]),
        _ => None,
    };
    Some(mounts.iter().map(of).collect::<Option<Vec<_>>>()?.concat())
}
