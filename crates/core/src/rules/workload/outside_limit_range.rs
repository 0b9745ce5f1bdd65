use crate::rules::prelude::*;
use crate::rules::shared::cautions::KEEP_TEMPLATES;

pub static RULE: Rule = Rule {
    id: "outside-limit-range",
    summary: "A PVC's requested size is outside the namespace's LimitRange",
    severities: Severities::Warn,
    effect: Effect::ClaimNotCreated,
    traits: &[],
    explanation: "The API server refuses the PVC. If the PVC comes from a template, you do not see the error when you \
        apply the workload, and no pod starts. The webhook does not check a PVC that you create directly, because \
        Kubernetes refuses it with a clear message.",
    example: Example(&[
        EBS_DRIVER,
        EBS_CLASS,
        "---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes, namespace: shop}
spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 5Gi}}]} # bad
spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 50Gi}}]} # good
",
        STATEFUL_SET,
        TEMPLATE,
        POD,
    ]),
};

pub(super) const CHECKS: &[Check] =
    &[Check::OnlyAt(&[Stage::File], &Check::AnyClaim(of_claim)), Check::Pods(of_templates)];

fn of_claim(resolved: &ResolvedClaim<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    if resolved.claim.asks_for_more() {
        check(resolved.claim, &FieldPath::default(), cx, out);
    }
}

fn of_templates(pods: &Pods<'_>, cx: &Context<'_>, out: &mut Findings<'_>) {
    for volume in &pods.workload.volumes {
        let is_made = || pods.disks().any(|disk| disk.is_new && std::ptr::eq(disk.volume, volume));
        if let Some(template) = pods.workload.template_of(volume).filter(|_| is_made()) {
            check(&template.claim, &template.path, cx, out);
        }
    }
}

fn check(claim: &Claim, at: &FieldPath, cx: &Context<'_>, out: &mut Findings<'_>) {
    let size = claim.size();
    for range in
        cx.cluster.filtered(Kind::LimitRange, Filter::InNamespace, &claim.metadata.namespace, "").iter::<LimitRange>()
    {
        for (min, max) in range.claim_sizes() {
            let (bound, limit) = match (size.is_below(min), max.is_below(size)) {
                (true, _) => ("at least", min),
                (_, true) => ("at most", max),
                _ => continue,
            };
            let name = text::quoted(&range.metadata.name);
            let message =
                format!("The API server refuses a PVC of {size}: the LimitRange {name} allows {bound} {limit}.");
            let path = at.join(path!["spec", "resources", "requests", "storage"]);
            let fix = Fix::in_cluster(format!("Request {bound} {limit}, or change the LimitRange."));
            let fix = if at.keys().any(|key| key == "volumeClaimTemplates") { fix.or(KEEP_TEMPLATES) } else { fix };
            out.warn(path, message, fix).involving(ObjectRef::of(Kind::LimitRange, &range.metadata));
        }
    }
}
