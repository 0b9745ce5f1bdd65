use crate::rules::prelude::*;
use crate::rules::shared::source_claim::{Backend, backend, csi_driver, snapshot_driver};

pub static RULE: Rule = Rule {
    id: "impossible-restore",
    summary: "The PVC cannot be restored or cloned from its source",
    severities: Severities::DenyOrWarn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "The PVC is smaller than its source, has a different volume mode, uses a different driver than the \
        source's PV, or clones a PV that is not a CSI volume. A Pending PVC cannot be edited, so it never binds. This \
        is only a warning for a restore in a different volume mode, because an annotation can allow that. It is also \
        only a warning if the source has no PV, is a snapshot that is not taken yet, or has not grown to its \
        requested size. The same goes for a clone or its source without `spec.storageClassName`, and when the \
        StorageClass or the cluster's PVs are not known.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: nightly, namespace: shop}
status: {restoreSize: 20Gi}
",
        CLAIM,
        "  accessModes: [ReadWriteOnce]
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
  resources: {requests: {storage: 10Gi}} # bad
  resources: {requests: {storage: 20Gi}} # good
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

struct Obstacle {
    severity: Severity,
    path: FieldPath,
    message: String,
    fix: String,
}

impl Obstacle {
    fn unproven(self) -> Self {
        Self { severity: Severity::Warn, ..self }
    }
}

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    let Some(source) = claim.copied_object().filter(|_| !claim.picks_volume()) else { return };
    let class = resolved.provisioning(cx);
    // These are the CSI provisioner's refusals.
    if class.as_ref().is_some_and(|class| !class.has_sidecar()) {
        return;
    }
    let driver = class.as_ref().and_then(|class| csi_driver(class, cx));
    let find = if source.kind == Kind::VolumeSnapshot { restore_obstacles } else { clone_obstacles };
    let obstacles = find(resolved, driver, &source, cx).unwrap_or_default();
    if obstacles.is_empty() {
        return;
    }
    let volume = resolved.volume_class().map_or(Known::Unknown, |class| matching_volume(claim, class, cx));
    let Some(most) = volume.severity_without() else { return };
    let most = most.min(Severity::deny_if(resolved.class != Known::Unknown));
    for Obstacle { severity, path, message, fix } in obstacles {
        out.add(severity.min(most), path, message, fix).involving(source.clone());
    }
}

fn restore_obstacles(
    resolved: &ResolvedClaim<'_>,
    driver: Option<&str>,
    source: &ObjectRef,
    cx: &Context<'_>,
) -> Option<Vec<Obstacle>> {
    const ALLOW: &str = "snapshot.storage.kubernetes.io/allow-volume-mode-change";
    let snapshot = cx.cluster.get::<VolumeSnapshot>(source.kind, &source.namespace, &source.name).present()?;
    let what = format!("the snapshot {}", text::quoted(&source.name));
    let mut found = Vec::from_iter(too_small(resolved.claim, &snapshot.status.restore_size, &what));
    let content = snapshot.content_name().map(|name| cx.cluster.get(Kind::VolumeSnapshotContent, "", name));
    if let Some(content) = content.and_then(Known::<Arc<VolumeSnapshotContent>>::present) {
        found.extend(other_driver(resolved, driver, &content.spec.driver, &what, cx));
        let allowed = content.metadata.annotation(ALLOW).and_then(text::intent) == Some(true);
        let mode = content.spec.source_volume_mode.as_deref().filter(|_| !allowed);
        found.extend(mode.and_then(|mode| other_mode(resolved.claim, mode, &what)).map(|obstacle| Obstacle {
            severity: Severity::Warn,
            fix: format!("{} Or annotate the VolumeSnapshotContent with {ALLOW}=true", obstacle.fix),
            ..obstacle
        }));
    }
    if snapshot.content_name().is_none() && !snapshot.status.ready_to_use && found.is_empty() {
        found.extend(foreseen(resolved, driver, &snapshot, cx).into_iter().flatten().flatten().map(Obstacle::unproven));
    }
    Some(found)
}

/// For a snapshot that is not taken yet, checks against the PVC that it will be taken of.
fn foreseen(
    resolved: &ResolvedClaim<'_>,
    driver: Option<&str>,
    snapshot: &VolumeSnapshot,
    cx: &Context<'_>,
) -> Option<[Option<Obstacle>; 3]> {
    let original = cx.cluster.claim(&snapshot.metadata.namespace, snapshot.source_claim()?).present()?;
    let what = format!("a snapshot of the PVC {}", text::quoted(&original.metadata.name));
    let size = Some(original.status.capacity()).filter(|size| size.bytes().is_some()).unwrap_or(original.size());
    Some([
        too_small(resolved.claim, size, &what),
        other_mode(resolved.claim, original.volume_mode(), &what),
        snapshot_driver(snapshot, cx).and_then(|other| other_driver(resolved, driver, &other, &what, cx)),
    ])
}

fn clone_obstacles(
    resolved: &ResolvedClaim<'_>,
    driver: Option<&str>,
    source: &ObjectRef,
    cx: &Context<'_>,
) -> Option<Vec<Obstacle>> {
    let original = cx.cluster.claim(&source.namespace, &source.name).present()?;
    let what = format!("the PVC {}", text::quoted(&source.name));
    let of_other_driver = driver.and_then(|_| match backend(&original, cx)? {
        Backend::Csi(other) => other_driver(resolved, driver, &other, &what, cx),
        Backend::NotCsi => Some(Obstacle {
            severity: Severity::deny_if(!resolved.is_template),
            path: path!["spec", resolved.claim.source()?.0],
            message: format!("Only a CSI volume can be cloned, and {what} is not on a CSI volume."),
            fix: "Remove the data source, and copy the files with a pod that mounts both PVCs.".into(),
        }),
    });
    // Until the source has a PV, it could still bind to a static PV of any driver.
    let has_volume = !original.spec.volume_name.is_empty();
    let of_other_driver = of_other_driver.map(|obstacle| if has_volume { obstacle } else { obstacle.unproven() });
    let mode = other_mode(resolved.claim, original.volume_mode(), &what)
        .filter(|_| !cx.value(original.volume_mode()).is_unknown());
    let capacity = original.status.capacity();
    let size = too_small(resolved.claim, original.size(), &what).map(|obstacle| {
        match resolved.claim.size().compare(capacity) {
            // The provisioner compares with the source's request, which can be lowered while the PV has not grown to
            // it.
            Some(order) if order.is_ge() => Obstacle {
                severity: Severity::Warn,
                fix: format!(
                    "The source has only {capacity}. Lower its request if it has failed to grow. Or: {}",
                    obstacle.fix
                ),
                ..obstacle
            },
            _ => obstacle,
        }
    });
    let classless =
        driver.filter(|_| of_other_driver.is_none()).and_then(|_| lacks_class(resolved, &original, &what, cx));
    Some([size, mode, of_other_driver, classless].into_iter().flatten().collect())
}

/// The provisioner reads the field of both PVCs, and not the beta annotation. A field that is unset can still be set.
fn lacks_class(resolved: &ResolvedClaim<'_>, original: &Claim, what: &str, cx: &Context<'_>) -> Option<Obstacle> {
    let stays_unset = |claim: &Claim| {
        claim.spec.storage_class_name.is_none()
            && (claim.class_name().is_some() || ResolvedClaim::of_claim(claim, cx).class_name.is_absent())
    };
    let (claim, which) =
        [(resolved.claim, "this PVC"), (original, what)].into_iter().find(|(claim, _)| stays_unset(claim))?;
    Some(Obstacle {
        severity: Severity::Warn,
        path: resolved.class_field(),
        message: format!(
            "The CSI provisioner clones only if both PVCs have spec.storageClassName, and {which} has none."
        ),
        fix: format!("Set storageClassName: {} on {which}.", text::yaml(claim.class_name().unwrap_or_default())),
    })
}

fn too_small(claim: &Claim, needed: &Size, what: &str) -> Option<Obstacle> {
    claim.size().is_below(needed).then(|| Obstacle {
        severity: Severity::Deny,
        path: path!["spec", "resources", "requests", "storage"],
        message: format!("The PVC requests {}, but {what} needs {needed}.", claim.size()),
        fix: format!("Request at least {needed}."),
    })
}

fn other_mode(claim: &Claim, mode: &str, what: &str) -> Option<Obstacle> {
    let own = claim.volume_mode();
    (own != mode).then(|| Obstacle {
        severity: Severity::Deny,
        path: path!["spec", "volumeMode"],
        message: format!("The PVC's volumeMode is {}, but {what} is {}.", text::quoted(own), text::quoted(mode)),
        fix: format!("Set volumeMode: {}.", text::yaml(mode)),
    })
}

fn other_driver(
    resolved: &ResolvedClaim<'_>,
    own: Option<&str>,
    other: &str,
    what: &str,
    cx: &Context<'_>,
) -> Option<Obstacle> {
    let own = own.filter(|own| cx.differ(own, other))?;
    Some(Obstacle {
        severity: Severity::Deny,
        path: resolved.class_field(),
        message: format!(
            "The PVC's class uses the driver {}, but {what} belongs to {}.",
            text::quoted(own),
            text::quoted(other)
        ),
        fix: "Use a class that has the same driver as the source.".into(),
    })
}
