//! Whether a stored PVC can be resized.

use super::ownership::lasting;
use crate::catalogue::Capability;
use crate::rules::prelude::*;

pub const NEW_CLAIM: &str =
    "For different storage, create a PVC with another name, copy the data, and point the workload at it.";

/// From this version, a request may be lowered if the PV has not reached it.
const RECOVERY_SINCE: Version = Version { minor: 32 };
/// The plugins for which Kubernetes has neither a resizer nor a migration to CSI.
const FIXED_SIZE: [&str; 6] = ["hostPath", "local", "nfs", "iscsi", "fc", "cephfs"];

pub fn size_field() -> FieldPath {
    path!["spec", "resources", "requests", "storage"]
}

/// A manifest that stands for a stored PVC has no status.
pub fn may_be_bound(claim: &Claim) -> bool {
    claim.is_bound() || claim.status.phase.is_empty()
}

/// The class that a stored PVC has, or that its manifest or template was given.
pub fn class_of(claim: &Claim, cx: &Context<'_>) -> Known<Arc<Class>> {
    match claim.class_name() {
        None if !claim.status.phase.is_empty() => Known::Absent,
        _ => ResolvedClaim::of_template(claim, cx).class,
    }
}

/// The fix, if Kubernetes refuses to lower the request to this size.
pub fn refused_shrink(stored: &Claim, size: &Size, cx: &Context<'_>) -> Option<String> {
    let (request, capacity) = (stored.size(), stored.status.capacity());
    let may_lower = cx.version >= RECOVERY_SINCE && capacity.is_below(request);
    if !size.is_below(request) || (may_lower && capacity.is_below(size)) {
        return None;
    }
    let floor = if may_lower { format!("above its capacity, {capacity}") } else { format!("at {request} or more") };
    Some(format!("A volume cannot shrink, so keep the size {floor}. {NEW_CLAIM}"))
}

/// Why Kubernetes refuses to let the bound PVC grow to this size, and the fix.
pub fn refused_growth(stored: &Claim, size: &Size, cx: &Context<'_>) -> Option<(String, Fix)> {
    let keep = format!("Keep the size at {}. {NEW_CLAIM}", stored.size());
    match (class_of(stored, cx), stored.class_name().unwrap_or_default()) {
        (Known::Unknown, _) => None,
        (Known::Absent, "") => Some(("it has no class with allowVolumeExpansion".into(), keep.into())),
        (Known::Absent, name) => Some((
            format!("its class {} does not exist", text::quoted(name)),
            Fix::in_cluster("Create that class with allowVolumeExpansion: true, if the driver can expand volumes."),
        )),
        (Known::Present(class), _) if class.allow_volume_expansion => None,
        (Known::Present(class), _) => {
            let fix = match lacks_resizer(stored, size, &class, &cx.for_advice()) {
                Some(cause) => format!("Allowing expansion would not help: {cause}. {keep}").into(),
                None => lasting(Fix::run("If the driver can expand volumes", [allow_expansion(&class)]), cx),
            };
            Some((format!("its class {} does not set allowVolumeExpansion: true", text::quoted(class.name())), fix))
        }
    }
}

pub fn allow_expansion(class: &Class) -> Command {
    Command::patch(&ObjectRef::class(class.name()), vec![Edit::set(path!["allowVolumeExpansion"], true)])
}

/// Why nothing would grow the PVC's PV to this size.
pub fn lacks_resizer(claim: &Claim, size: &Size, class: &Class, cx: &Context<'_>) -> Option<String> {
    let name = Some(&claim.spec.volume_name).filter(|name| !name.is_empty());
    let volume = name.and_then(|name| cx.cluster.volume(name).present());
    let (resolved, provisioner) = (cx.resolve(class), text::printable(&class.provisioner));
    let driver = match &volume {
        Some(volume) if !volume.capacity().is_below(size) => return None,
        Some(volume) if let Some(plugin) = FIXED_SIZE.iter().find(|plugin| volume.uses_plugin(plugin)) => {
            return Some(format!("the PV has the type {plugin}, which neither Kubernetes nor {provisioner} can grow"));
        }
        Some(volume) if let Some(name) = volume.csi_driver() => cx.catalogue.find(name)?,
        _ => resolved.driver?,
    };
    let is_static = driver.in_tree.as_ref().is_some_and(|plugin| plugin.static_only);
    (is_static || driver.claims.unsupported.contains(&Capability::Resize))
        .then(|| format!("{} cannot {}", text::printable(&driver.name), Capability::Resize.action()))
}
