use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "template-class-differs",
    summary: "A StatefulSet's PVCs have another class than its claim template",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "A StatefulSet takes its PVCs by name, so those that exist keep their class when the StatefulSet is created \
        again with a new template, as in a move from gp2 to gp3. Only new replicas get the new class. Only `doctor` and \
        the audit report this, and only for the bound PVCs of the pods that run now. A static PV is left out.",
    example: Example::NONE,
};

pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::Stored], &Check::Workload(check))];

fn check(set: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for template in set.claim_templates() {
        // A template without a class leaves it to the default, which its claims then name.
        let Some((stem, wanted)) = template.stem().zip(template.claim.class_name().filter(|it| !it.is_empty())) else {
            continue;
        };
        let all = cx.cluster.filtered(Kind::PersistentVolumeClaim, Filter::OfTemplate, &set.metadata.namespace, stem);
        let differs = |claim: &&Claim| {
            claim.is_bound()
                && claim.class_name().is_some_and(|own| !own.is_empty() && own != wanted)
                && claim.stem_and_ordinal().is_some_and(|(_, ordinal)| set.ordinals().contains(&ordinal))
                && !cx.cluster.volume(&claim.spec.volume_name).present().is_some_and(|it| it.is_hand_written())
        };
        let claims: Vec<_> = all.iter::<Claim>().filter(differs).collect();
        if claims.is_empty() {
            continue;
        }
        let names = text::listed(claims.iter().map(|claim| claim.metadata.name.as_str()));
        let classes = text::listed(claims.iter().filter_map(|claim| claim.class_name()));
        let (wanted, subject) = (text::quoted(wanted), if claims.len() == 1 { "PVC" } else { "PVCs" });
        out.warn(
            template.path.join(path!["spec", "storageClassName"]),
            format!("The template has the class {wanted}, but the data is still on {classes}, in the {subject} {names}."),
            Fix::in_cluster(format!(
                "A PVC cannot change its class. To move the data, copy it to a PVC of the class {wanted} with pv-migrate \
                (github.com/utkuozdemir/pv-migrate). Keep the old PVC until you have checked the copy."
            )),
        )
        .variant(stem);
    }
}
