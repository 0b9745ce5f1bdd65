use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "invalid-release-name",
    summary: "Helm refuses the release name",
    severities: Severities::Deny,
    effect: Effect::ApplyFails,
    traits: &[],
    explanation: "Helm accepts up to 53 lower-case letters, digits, dashes and dots. The name must begin and end with \
        a letter or digit. The HelmRelease CRD checks only the length.",
    example: Example(&[SOURCE, RELEASE, "  releaseName: My_App # bad\n  releaseName: my-app # good\n"]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

fn check(release: &Release, _: &Context<'_>, out: &mut Findings<'_>) {
    let name = &release.spec.release_name;
    if !name.is_empty() && (name.len() > 53 || !is_dns_subdomain(name)) {
        out.deny(
            path!["spec", "releaseName"],
            format!("Helm refuses the release name {}.", text::quoted(name)),
            "Set releaseName to at most 53 lower-case letters, digits and dashes, with a letter or digit at each end.",
        )
        .variant(name);
    }
}
