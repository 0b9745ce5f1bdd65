use crate::rules::binding::{nearest_volume, shortfalls, take_class_of, taken_volumes};
use crate::rules::prelude::*;
use crate::rules::shared::released;

pub static RULE: Rule = Rule {
    id: "no-matching-volume",
    summary: "The PVC is never provisioned, and no static PV matches it",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[Trait::LacksVolume],
    explanation: "A PVC waits for a static PV if it has a `selector`, has `storageClassName: \"\"`, or names a \
        StorageClass that does not provision. PVCs that Velero restores are not reported, because their PV is created \
        later.",
    example: Example(&[EBS_DRIVER, EBS_CLASS, DEFAULT, CLAIM, TEN_GI, "  storageClassName: \"\" # bad\n"]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    let claim = resolved.claim;
    let selector = claim.spec.selector.as_deref();
    let selects = |label: &String| selector.is_some_and(|selector| selector.match_labels.contains_key(label));
    let is_being_restored = CONVENTIONS.restore_labels.iter().any(selects);
    let Some(class) = resolved.volume_class() else { return };
    if !claim.spec.volume_name.is_empty() || is_being_restored || claim.origin() == Some(Origin::Populator) {
        return;
    }
    let (path, cause, for_new_volume) = if selector.is_some() {
        if ignores_selector(resolved, cx) {
            return;
        }
        (path!["spec", "selector"], "A PVC with a selector is never provisioned".into(), "remove the selector")
    } else if claim.class_name() == Some("") {
        let cause = "storageClassName: \"\" turns off provisioning and the default class".into();
        (resolved.class_field(), cause, "leave storageClassName out or name a class")
    } else if never_provisions(resolved, class, cx) {
        (resolved.class_field(), format!("Nothing provisions the class {}", text::quoted(class)), "name another class")
    } else {
        return;
    };
    if !matching_volume(claim, class, cx).is_absent() {
        return;
    }
    let message = format!("{cause}, and no unbound static PV matches it.");
    if let Some(volume) = released::left_by_earlier(claim, cx).pop() {
        let (name, reasons) = (text::quoted(&volume.metadata.name), shortfalls(&volume, claim));
        let unfit = (!reasons.is_empty()).then(|| format!("The PVC must also fit that PV: {}.", reasons.join("; ")));
        let message = format!("{message} The PV {name} is Released, with the data of an earlier PVC of this name.");
        out.warn(path, message, unfit.into_iter().fold(released::reuse(&volume, claim), Fix::or))
            .involving(volume_ref(&volume));
        return;
    }
    let Some(volume) = nearest_volume(claim, class, cx) else {
        out.warn(
            path,
            message + taken_volumes(claim, class, cx),
            format!("Create a PersistentVolume that matches. Or, for a new, empty volume, {for_new_volume}."),
        );
        return;
    };
    let mut reasons = shortfalls(&volume, claim);
    let mut fix =
        Fix::new("Make the PVC's request and modes match that PV, or create a PersistentVolume that matches.");
    if volume.class_name() != class && !volume.names(claim) {
        let how = if claim.class_name().is_none()
            || cx.cluster.for_advice().default_class().present().as_deref() == Some(class)
        {
            "the default, "
        } else {
            ""
        };
        reasons.insert(
            0,
            format!(
                "its storageClassName is {} and the PVC's is {how}{}",
                text::quoted(volume.class_name()),
                text::quoted(class)
            ),
        );
        fix = take_class_of(&volume, resolved);
    }
    let message = format!("{message} For {}, {}.", text::quoted(&volume.metadata.name), reasons.join("; "));
    out.warn(path, message, fix).involving(volume_ref(&volume));
}

/// Two in-tree plugins provision without looking at the selector.
fn ignores_selector(resolved: &ResolvedClaim<'_>, cx: &Context<'_>) -> bool {
    let Known::Present(class) = &resolved.class else { return false };
    let plugin = cx.resolve(class).driver.map(|driver| driver.name.as_str());
    matches!(plugin, Some("kubernetes.io/portworx-volume" | "kubernetes.io/storageos"))
}

fn never_provisions(resolved: &ResolvedClaim<'_>, name: &str, cx: &Context<'_>) -> bool {
    match &resolved.class {
        Known::Present(class) => cx.resolve(class).never_provisions(),
        // With no such PV at all, this is `class-not-found`.
        Known::Absent => !name.is_empty() && !cx.cluster.free_volumes(name).objects().is_empty(),
        Known::Unknown => false,
    }
}
