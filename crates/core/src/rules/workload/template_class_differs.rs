use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "template-class-differs",
    summary: "A StatefulSet's PVCs have a different StorageClass from its claim template",
    severities: Severities::Warn,
    effect: Effect::Unnoticed,
    traits: &[],
    explanation: "A StatefulSet finds its PVCs by name. So existing PVCs keep their class when you create the \
        StatefulSet again with a new template, for example to move from gp2 to gp3. Only new replicas get the new \
        class. Only `doctor` and the audit report this, and only for the bound PVCs of the current replicas. The rule \
        skips a PVC that is bound to a static PV.",
    example: Example::NONE,
};

pub(super) const CHECKS: &[Check] = &[Check::OnlyAt(&[Stage::Stored], &Check::Workload(check))];

fn check(set: &Workload, cx: &Context<'_>, out: &mut Findings<'_>) {
    for template in set.claim_templates() {
        // If the template names no class, its PVCs get the name of the default class.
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
            format!(
                "The template has the class {wanted}, but the data is still on {classes}, in the {subject} \
                {names}."
            ),
            Fix::in_cluster(format!(
                "A PVC cannot change its class. To move the data, copy it to a PVC of the class {wanted} with \
                 pv-migrate (github.com/utkuozdemir/pv-migrate). Keep the old PVC until you have checked the copy."
            )),
        )
        .variant(stem);
    }
}
