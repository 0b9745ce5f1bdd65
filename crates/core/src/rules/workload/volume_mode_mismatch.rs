use crate::rules::check::adopts_existing_claim;
use crate::rules::prelude::*;
use crate::rules::shared::cautions::{KEEP_CLAIM, KEEP_TEMPLATES};

pub static RULE: Rule = Rule {
    id: "volume-mode-mismatch",
    summary: "A `Block` PVC is under `volumeMounts`, or a `Filesystem` PVC is under `volumeDevices`",
    severities: Severities::DenyOrWarn,
    effect: Effect::PodCannotStart,
    traits: &[Trait::ModeConflict],
    explanation: "The PVC binds, but the pod never starts. The webhook warns about the object that is applied second, \
        the PVC or the workload. It does not deny that object, because the next object may fix the mismatch. `check` \
        and `doctor` report both objects. If the mismatch is within one StatefulSet, the StatefulSet is denied.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        CLAIM,
        TEN_GI,
        "  volumeMode: Block # bad\n",
        DEPLOYMENT,
        RECREATE,
        POD,
        USES_DATA,
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Workload(from_workload), Check::AnyClaim(from_claim)];

/// The mismatch and its fix.
fn clash(claim: &Claim, used: &ClaimUse) -> Option<(&'static str, &'static str)> {
    match (claim.volume_mode(), used.as_device) {
        ("Block", false) => Some((
            "has volumeMode: Block, a raw device, and is listed under volumeMounts",
            "Give the PVC volumeMode: Filesystem, or list it under volumeDevices with a devicePath.",
        )),
        ("Filesystem", true) => Some((
            "has volumeMode: Filesystem and is listed under volumeDevices",
            "Give the PVC volumeMode: Block, or list it under volumeMounts with a mountPath.",
        )),
        _ => None,
    }
}

fn from_workload(workload: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for used in &workload.uses {
        let mut report = |claim: &Claim, severity, caution: Option<&str>| {
            let Some((problem, fix)) = clash(claim, used) else { return };
            let (name, container) = (text::quoted(&claim.metadata.name), text::quoted(&used.container));
            let message = format!("The PVC {name} {problem} of the container {container}, so the pod cannot start.");
            out.add(severity, used.path.clone(), message, caution.into_iter().fold(Fix::new(fix), Fix::or))
                .involving(ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata))
                .variant(&used.container);
        };
        match &used.claim {
            UsedClaim::Named(name) => {
                if let Known::Present(claim) = cx.cluster.claim(&workload.metadata.namespace, name) {
                    report(&claim, Severity::Warn, Some(KEEP_CLAIM));
                }
            }
            UsedClaim::Template(index) => {
                let template = workload.templates.get(*index).filter(|template| clash(&template.claim, used).is_some());
                if let Some(template) = template {
                    report(
                        &template.claim,
                        Severity::deny_if(!template.ephemeral && !adopts_existing_claim(template, cx)),
                        (!template.ephemeral).then_some(KEEP_TEMPLATES),
                    );
                }
            }
        }
    }
}

fn from_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let meta = &resolved.claim.metadata;
    let filter = if resolved.claim.volume_mode() == "Block" { Filter::MountingClaim } else { Filter::AttachingClaim };
    for kind in Kind::WORKLOADS {
        let users = cx.cluster.filtered(kind, filter, &meta.namespace, &meta.name);
        let Some(user) = users.iter::<Workload>().next() else { continue };
        let mut uses = user.named_uses().filter(|(name, _)| *name == meta.name);
        if let Some((problem, fix)) = uses.find_map(|(_, used)| clash(resolved.claim, used)) {
            let name = text::object(kind.name(), "", &user.metadata.name);
            out.warn(
                path!["spec", "volumeMode"],
                format!("The PVC {problem} in {name}, whose pods cannot start."),
                Fix::new(fix).or(KEEP_CLAIM),
            )
            .involving(ObjectRef::of(kind, &user.metadata));
        }
    }
}
