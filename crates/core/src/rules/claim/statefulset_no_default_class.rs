use super::no_default_class::has_nowhere_to_go;
use crate::rules::binding::taken_volumes;
use crate::rules::prelude::*;
use crate::rules::shared::class_advice::{existing_classes, make_a_default};

pub static RULE: Rule = Rule {
    id: "statefulset-no-default-class",
    summary: "A claim template names no StorageClass, and there is no default class",
    severities: Severities::Warn,
    effect: Effect::ClaimPending,
    traits: &[],
    explanation: "A controller creates the PVCs later, so Helm never sees them fail. No pod starts until a default \
        class exists.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        MADE_DEFAULT,
        "---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: db}]}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Claim(check)];

fn check(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if resolved.is_template && has_nowhere_to_go(resolved, cx) {
        out.warn(
            resolved.class_field(),
            format!(
                "The template names no StorageClass and there is no default one, so no pod can start.{}{}",
                taken_volumes(resolved.claim, "", cx),
                existing_classes(cx)
            ),
            make_a_default(cx),
        );
    }
}
