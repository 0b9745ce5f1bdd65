//! Rules: pure functions from an object and a view of the cluster to findings. This is their registry.

/// Lists the modules of a folder's rules, in the order in which their findings are shown.
/// With `checked elsewhere`, a front end runs their logic, as it needs more than objects.
macro_rules! family {
    ($title:literal: $($module:ident,)*) => {
        pub(super) static FAMILY: $crate::rules::Family =
            $crate::rules::Family { title: $title, entries: &[$((&$module::RULE, $module::CHECKS)),*] };
    };
    ($title:literal checked elsewhere: $($module:ident,)*) => {
        pub(super) static FAMILY: $crate::rules::Family = $crate::rules::Family { title: $title, entries: &[$((&$module::RULE, &[])),*] };
    };
}

/// A family whose rules have no logic here and no example, and so need no files of their own. Each row is the module,
/// id, severities, effect, summary and explanation of a [`Rule`].
macro_rules! family_table {
    ($title:literal: $($module:ident = $id:literal, $severities:ident, $effect:ident: $summary:literal, $why:literal;)*) => {
        $(pub mod $module {
            use $crate::rules::{Effect, Example, Rule, Severities};
            pub static RULE: Rule = Rule {
                id: $id, summary: $summary, severities: Severities::$severities, effect: Effect::$effect,
                traits: &[], explanation: $why, example: Example::NONE,
            };
        })*
        family! { $title checked elsewhere: $($module,)* }
    };
}

mod argocd;
pub mod binding;
mod budget;
pub mod change;
pub mod chart_objects;
mod check;
pub mod claim;
pub mod class;
mod command;
mod context;
pub mod deletion;
pub mod disclosure;
pub mod edit;
mod example;
pub mod files;
mod finding;
mod fix;
mod metadata;
pub mod placement;
mod prelude;
pub mod release;
mod repair;
pub mod repository;
mod resolved_claim;
mod rule;
pub mod running;
pub mod shared;
mod snapshot;
pub mod stuck;
mod update;
mod volume;
pub mod workload;

pub use budget::Budget;
pub use check::Family;
pub use command::Command;
pub use context::{Context, Stage};
pub use edit::Edit;
pub use example::Example;
pub use finding::{Finding, Findings, Location};
pub use fix::{Fix, Target};
pub use repair::{Change, Repair};
pub use resolved_claim::ResolvedClaim;
pub use rule::{Effect, Rule, Severities, Trait};
pub use update::Update;

use crate::model::{Install, Object, program, text};

pub static FAMILIES: &[&Family] = &[
    &class::FAMILY,
    &claim::FAMILY,
    &volume::FAMILY,
    &snapshot::FAMILY,
    &workload::FAMILY,
    &running::FAMILY,
    &release::FAMILY,
    &argocd::FAMILY,
    &change::FAMILY,
    &metadata::FAMILY,
    &files::FAMILY,
    &repository::FAMILY,
    &stuck::FAMILY,
];

pub fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    FAMILIES.iter().flat_map(|family| family.rules())
}

/// The rule, or a message for the user who asked for it.
pub fn find(id: &str) -> Result<&'static Rule, String> {
    all().find(|rule| rule.id == id).ok_or_else(|| {
        let nearest = text::did_you_mean(misspelt(id));
        format!("there is no rule {}.{nearest} `{}` lists them", text::quoted(id), program::command("rules"))
    })
}

/// For an unknown id, the rule id that was probably meant.
pub fn misspelt(id: &str) -> Option<&'static str> {
    all().all(|rule| rule.id != id).then(|| text::near_miss(id, all().map(|rule| rule.id))).flatten()
}

/// Everything that is wrong with the object, before any policy.
pub fn evaluate(object: &Object, cx: &Context<'_>) -> Vec<Finding> {
    evaluate_where(|_| true, object, cx)
}

pub fn evaluate_where(wanted: impl Fn(&Rule) -> bool, object: &Object, cx: &Context<'_>) -> Vec<Finding> {
    check::evaluate(&check::Selection { families: FAMILIES, wanted: &wanted }, object, cx)
}

/// What is wrong with the change itself. [`evaluate`] finds what is wrong with the new object.
pub fn evaluate_update(update: &Update<'_>, cx: &Context<'_>) -> Vec<Finding> {
    check::evaluate_update(&check::Selection { families: FAMILIES, wanted: &|_| true }, update, cx)
}

/// The findings on a release whose values are not all in one HelmRelease. Their paths start with `spec.values`.
pub fn evaluate_install(wanted: impl Fn(&Rule) -> bool, install: &Install<'_>, cx: &Context<'_>) -> Vec<Finding> {
    check::of_install(&check::Selection { families: FAMILIES, wanted: &wanted }, install, cx)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_rule_is_documented_under_an_id_of_its_own() {
        let mut ids = HashSet::new();
        for rule in all() {
            assert!(ids.insert(rule.id), "{} is registered twice", rule.id);
            assert!(crate::model::is_dns_label(rule.id), "{}", rule.id);
            assert!(!rule.summary.is_empty() && rule.explanation.ends_with('.'), "{}", rule.id);
            let mut without_example = stuck::FAMILY.rules().chain(repository::FAMILY.rules());
            let needs_more_than_a_file =
                without_example.any(|other| other == rule) || *rule == workload::template_class_differs::RULE;
            assert_eq!(rule.example.bad() == rule.example.good(), needs_more_than_a_file, "{}", rule.id);
        }
    }
}
