use crate::rules::prelude::*;
use crate::rules::shared::helm_values::{each_section, text_at};

pub static RULE: Rule = Rule {
    id: "value-not-text",
    summary: "A value is a number or boolean, but the pod accepts only a string there",
    severities: Severities::Warn,
    effect: Effect::ApplyFails,
    traits: &[Trait::Fixable("in a HelmRelease's own `values`")],
    explanation: "Most charts copy `podAnnotations`, `podLabels` and `nodeSelector` into the pod unchanged, so the \
        install fails. Many charts quote the values of an `env` list themselves. So an `env` value is reported only if \
        the release names its chart directly, not through `chartRef`.",
    example: Example(&[
        SOURCE,
        RELEASE,
        "  values:\n    podAnnotations:\n      prometheus.io/port: 8080 # bad\n      prometheus.io/port: \"8080\" # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Install(check)];

fn check(install: &Install<'_>, _: &Context<'_>, out: &mut Findings<'_>) {
    if CONVENTIONS.generic_chart.takes(&install.values.merged) {
        return;
    }
    each_section(&install.values.merged, &mut |place, section| {
        let parent = text::folded(place.name());
        let is_env = place.is_list_item() && ["env", "envs", "envvars"].iter().any(|end| parent.ends_with(end));
        let is_pod_map = ["podannotations", "podlabels", "nodeselector"].contains(&parent.as_str());
        for (key, value) in section.iter().filter(|(_, value)| value.is_number() || value.is_boolean()) {
            let (what, variant) = match text_at(section, "name") {
                Some(name) if is_env && key == "value" && !install.chart.is_by_reference => {
                    ("this env variable".into(), name)
                }
                _ if is_pod_map => (text::quoted(key), ""),
                _ => continue,
            };
            let message = format!("The value of {what} is not a string, and a pod takes only strings there.");
            let edit = Edit::set(place.field(key), value.to_string());
            out.warn(place.field(key), message, Fix::new("Put the value in quotes.").safely([edit])).variant(variant);
        }
    });
}
