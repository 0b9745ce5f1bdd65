//! Whether the ignore annotation exempts a finding, and if an intended exemption does not apply, why.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};

use crate::model::keys::{IGNORE_ANNOTATION, IGNORE_REASON_ANNOTATION, IGNORE_UNTIL_ANNOTATION};
use crate::model::{ExemptedBy, Exemption, ExemptionEnd, Meta, text};
use crate::rules::{self, Context, Finding};

/// Where the annotation counts: `allowIgnoreAnnotation`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Allowed {
    #[default]
    Anywhere,
    OnNamespaces,
    Nowhere,
}

/// Why an annotation that names the rule does not exempt it.
enum Lapse {
    Ended(ExemptionEnd),
    NoDate,
}

/// The first exemption that applies. If none applies, the finding also depends on its namespace having no exemption,
/// and it says why each exemption that was tried does not apply.
pub fn find(
    finding: &mut Finding,
    owners: &[&Meta],
    allowed: Allowed,
    cx: &Context<'_>,
    now: i64,
) -> Option<Exemption> {
    if allowed == Allowed::Nowhere {
        return None;
    }
    let rule = finding.rule.id;
    let (mut lapses, mut hints) = (Vec::new(), Vec::new());
    let names_rule = |meta: &Meta| meta.ignored_rules().any(|id| id == rule);
    let mut granted =
        |meta: &Meta, by| in_force(meta, by, cx, now).map_err(|lapse| lapses.push(lapse.describe(by))).ok();
    for owner in owners {
        if names_rule(owner) {
            if allowed == Allowed::OnNamespaces {
                hints.push(format!("The configuration lets {IGNORE_ANNOTATION} count only on a namespace."));
            } else if let Some(exemption) = granted(owner, ExemptedBy::Object) {
                return Some(exemption);
            }
        }
        let Some(namespace) = super::namespace::of(owner, &cx.cluster, &mut finding.basis) else { continue };
        if names_rule(&namespace.metadata)
            && let Some(exemption) = granted(&namespace.metadata, ExemptedBy::Namespace)
        {
            return Some(exemption);
        }
        let typo = namespace.metadata.ignored_rules().find(|id| rules::misspelt(id) == Some(rule));
        hints.extend(typo.map(|typo| {
            format!("The namespace's {IGNORE_ANNOTATION} says {}; to skip this rule, write {rule}.", text::quoted(typo))
        }));
    }
    // Owners may repeat, or share a namespace. A lapse goes into the message, as an Event shows no alternatives.
    for (index, lapse) in lapses.iter().enumerate() {
        if !lapses[..index].contains(lapse) {
            finding.message = format!("{} {lapse}", finding.message);
        }
    }
    for hint in hints {
        if !finding.fix.alternatives.contains(&hint) {
            finding.fix.alternatives.push(hint);
        }
    }
    None
}

fn in_force(meta: &Meta, by: ExemptedBy, cx: &Context<'_>, now: i64) -> Result<Exemption, Lapse> {
    let until = meta.annotation(IGNORE_UNTIL_ANNOTATION).map(|until| match ExemptionEnd::parse(until) {
        Some(end) if now < end.seconds => Ok(end.in_utc),
        Some(end) => Err(Lapse::Ended(end)),
        None if cx.value(until).is_unknown() => Ok(until.to_owned()),
        None => Err(Lapse::NoDate),
    });
    let reason = meta.annotation(IGNORE_REASON_ANNOTATION).map(str::trim).filter(|reason| !reason.is_empty());
    Ok(Exemption { by, reason: reason.map(str::to_owned), until: until.transpose()? })
}

impl Lapse {
    fn describe(&self, by: ExemptedBy) -> String {
        let whose = if by == ExemptedBy::Object { "Its" } else { "The namespace's" };
        match self {
            Self::Ended(end) => format!("{whose} exemption ended at {}.", end.in_utc),
            Self::NoDate => {
                format!("{whose} exemption does not apply, as {IGNORE_UNTIL_ANNOTATION} is not a date (YYYY-MM-DD).")
            }
        }
    }
}

impl<'de> Deserialize<'de> for Allowed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Choice;

        impl Visitor<'_> for Choice {
            type Value = Allowed;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("true, false or namespaces")
            }

            fn visit_bool<E: de::Error>(self, is_allowed: bool) -> Result<Allowed, E> {
                Ok(if is_allowed { Allowed::Anywhere } else { Allowed::Nowhere })
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Allowed, E> {
                match word {
                    "namespaces" => Ok(Allowed::OnNamespaces),
                    "true" | "false" => self.visit_bool(word == "true"),
                    _ => Err(E::invalid_value(Unexpected::Str(word), &self)),
                }
            }
        }

        from.deserialize_any(Choice)
    }
}
