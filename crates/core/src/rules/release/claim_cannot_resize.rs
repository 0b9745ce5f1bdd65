use crate::rules::prelude::*;
use crate::rules::shared::expansion::{
    NEW_CLAIM, class_of, lacks_resizer, may_be_bound, refused_growth, refused_shrink,
};
use crate::rules::shared::release_disks::{self, Disk};
use crate::rules::shared::release_settings::Field;

pub static RULE: Rule = Rule {
    id: "claim-cannot-resize",
    summary: "The values resize a PVC that cannot be resized",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[Trait::PlannedAsRow],
    explanation: "The upgrade fails if it shrinks a PVC, resizes an unbound PVC, or grows a PVC whose StorageClass \
        does not have `allowVolumeExpansion`. If the class allows expansion but the driver cannot expand, the disk \
        keeps its size. We match a size in the values to a PVC by the earlier size, by name, or because there is only \
        one candidate.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        DEFAULT,
        "allowVolumeExpansion: true # good\n",
        RELEASE_CLAIM,
        SOURCE,
        RELEASE,
        "  values:\n    persistence: {size: 40Gi}\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    release_disks::each_change(release, Field::Size, cx, |setting, disk| {
        let Disk::Claim(claim) = disk else { return };
        let size = Size::new(setting.value);
        let change = format!("{disk} from {} to {size}", claim.size());
        let (message, fix) = if let Some(fix) = refused_shrink(claim, &size, cx) {
            (format!("The values shrink {change}, which Kubernetes refuses, so the upgrade fails."), fix.into())
        } else if !may_be_bound(claim) {
            let fix = "Keep the size until the PVC is bound.".into();
            (format!("The values resize {change}, but it is not bound, so the upgrade fails."), fix)
        } else if claim.size().is_below(&size)
            && let Some((reason, fix)) = refused_growth(claim, &size, cx)
        {
            (format!("The values grow {change}, but {reason}, so the upgrade fails."), fix)
        } else {
            let class = class_of(claim, cx).present().filter(|_| claim.size().is_below(&size));
            if let Some(cause) = class.and_then(|class| lacks_resizer(claim, &size, &class, cx)) {
                let message = format!("The values grow {change}, but the disk keeps its size: {cause}.");
                out.warn(setting.path.clone(), message, NEW_CLAIM).variant(size.text()).effect(Effect::Unnoticed);
            }
            return;
        };
        out.warn(setting.path.clone(), message, fix).involving(disk.reference()).variant(size.text());
    });
}
