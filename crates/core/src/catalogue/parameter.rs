//! What a driver accepts as the value of one key.

use serde::Deserialize;

use super::predicate::{Pattern, Predicate};
use super::releases::Releases;
use crate::model::{Severity, Size, text};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Parameter {
    r#type: Type,
    pub required: bool,
    one_of: Vec<String>,
    /// `one_of` matches in any letter case.
    any_case: bool,
    /// Newer releases add to `one_of`, so only an obvious typo is certain to fail.
    grows: bool,
    /// The value is a comma-separated list of `one_of`, or of what it `refers_to`.
    pub(super) list: bool,
    pub refers_to: Option<Referent>,
    min: Option<i64>,
    max: Option<i64>,
    pattern: Option<Pattern>,
    /// `pattern` in words.
    expects: String,
    /// An empty value means the default.
    allow_empty: bool,
    /// Blanks around the value, and around the items of a list, are dropped.
    trim: bool,
    bad: Severity,
    since: Option<String>,
    until: Option<String>,
    /// Earlier releases take the key, and this one refuses it.
    pub removed_in: Option<String>,
    /// A bad value only warns when any of these is met.
    pub(super) warn_when: Vec<Predicate>,
    /// What a switch reads when it does not recognise the value.
    otherwise: bool,
    /// The value is not checked when any of these is met.
    pub(super) unless: Vec<Predicate>,
    /// The key is a case-sensitive prefix of any number of keys.
    pub prefix: bool,
    /// These two override the driver's `anyCaseKeys`.
    pub(super) exact_key: bool,
    pub(super) any_case_key: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Type {
    #[default]
    String,
    NonEmpty,
    Integer,
    /// What Go's `strconv.ParseBool` takes.
    Boolean,
    Octal,
    Quantity,
    Json,
    JsonArray,
    /// Switches never fail: they recognise exactly `true` and `false`, those in any case, or a Go boolean.
    Switch,
    AnyCaseSwitch,
    BooleanSwitch,
}

/// What a value names.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Referent {
    /// An address that is resolved as on the node, without the cluster's DNS.
    Host,
    Namespace,
    Zone,
}

#[derive(Debug, PartialEq)]
pub enum Fault<'a> {
    Invalid {
        nearest: Option<&'a str>,
    },
    /// Accepted, and read as the opposite of what was meant.
    Misread {
        meant: bool,
    },
}

pub(super) fn go_boolean(value: &str) -> Option<bool> {
    match value {
        "1" | "t" | "T" | "TRUE" | "true" | "True" => Some(true),
        "0" | "f" | "F" | "FALSE" | "false" | "False" => Some(false),
        _ => None,
    }
}

impl Parameter {
    pub fn fault(&self, value: &str) -> Option<(Fault<'_>, Severity)> {
        let value = self.trimmed(value);
        if value.is_empty() && self.allow_empty {
            return None;
        }
        let (fault, severity) = if let Some(read) = self.switch(value) {
            (Fault::Misread { meant: text::intent(value).filter(|meant| *meant != read)? }, Severity::Deny)
        } else if !self.one_of.is_empty() {
            value.split(|c| self.list && c == ',').find_map(|item| self.unlisted(self.trimmed(item)))?
        } else if self.has_type(value) && self.pattern.as_ref().is_none_or(|pattern| pattern.0.is_match(value)) {
            return None;
        } else {
            (Fault::Invalid { nearest: None }, Severity::Deny)
        };
        Some((fault, severity.min(self.bad).min(Severity::deny_if(self.releases().is_none()))))
    }

    /// The choice that a value misspells beyond doubt.
    pub fn meant_by(&self, value: &str) -> Option<&str> {
        text::sure_miss(value, self.one_of.iter().map(String::as_str))
    }

    /// The releases that object to a bad value, if not all do.
    pub fn releases(&self) -> Option<Releases<'_>> {
        Releases::new(&self.since, &self.until)
    }

    fn trimmed<'v>(&self, value: &'v str) -> &'v str {
        if self.trim { value.trim() } else { value }
    }

    /// How the driver reads the value, if the key is a switch.
    pub(super) fn switch(&self, value: &str) -> Option<bool> {
        let recognised = match self.r#type {
            Type::Switch => value.parse().ok(),
            Type::AnyCaseSwitch => value.to_ascii_lowercase().parse().ok(),
            Type::BooleanSwitch => go_boolean(value),
            _ => return None,
        };
        Some(recognised.unwrap_or(self.otherwise))
    }

    fn unlisted(&self, value: &str) -> Option<(Fault<'_>, Severity)> {
        let known = self.one_of.iter().map(String::as_str);
        if known.clone().any(|known| known == value || (self.any_case && known.eq_ignore_ascii_case(value))) {
            return None;
        }
        let nearest = text::near_miss(value, known);
        let certain = !self.grows || value.is_empty() || nearest.is_some_and(|known| is_typo(value, known));
        Some((Fault::Invalid { nearest }, Severity::deny_if(certain)))
    }

    fn has_type(&self, value: &str) -> bool {
        let in_range =
            |number: i64| self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max);
        let json = || serde_json::from_str::<serde_json::Value>(value);
        match self.r#type {
            Type::NonEmpty => !value.is_empty(),
            Type::Integer => value.parse().is_ok_and(in_range),
            Type::Boolean => go_boolean(value).is_some(),
            Type::Octal => u32::from_str_radix(value, 8).is_ok(),
            Type::Quantity => Size::new(value).bytes().is_some_and(|bytes| i64::try_from(bytes).is_ok_and(in_range)),
            Type::Json => json().is_ok(),
            Type::JsonArray => json().is_ok_and(|json| json.is_array() || json.is_null()),
            Type::String | Type::Switch | Type::AnyCaseSwitch | Type::BooleanSwitch => true,
        }
    }

    /// What the driver takes, in words.
    pub fn expectation(&self) -> String {
        if !self.expects.is_empty() {
            return self.expects.clone();
        }
        if !self.one_of.is_empty() {
            let lead = match (self.list, self.trim) {
                (true, true) => "a list, with commas, of",
                (true, false) => "a list, with commas and no spaces, of",
                _ => "one of",
            };
            return format!("{lead} {}", self.one_of.join(", "));
        }
        let range = match (self.min, self.max) {
            (Some(min), Some(max)) => format!(" from {min} to {max}"),
            (Some(min), None) => format!(" of at least {min}"),
            (None, Some(max)) => format!(" of at most {max}"),
            (None, None) => String::new(),
        };
        let noun = match self.r#type {
            Type::String => "any text",
            Type::NonEmpty => "a value that is not empty",
            Type::Integer => "a whole number",
            Type::Boolean | Type::AnyCaseSwitch | Type::BooleanSwitch => "\"true\" or \"false\"",
            Type::Switch => "exactly \"true\" or \"false\"",
            Type::Octal => "an octal mode such as \"0770\"",
            Type::Quantity => "a Kubernetes quantity",
            Type::Json => "JSON",
            Type::JsonArray => "a JSON array",
        };
        format!("{noun}{range}")
    }

    pub(super) fn validate(&self) -> Result<(), &'static str> {
        if self.pattern.is_some() && self.expects.is_empty() {
            Err("`pattern` needs `expects`, which says the same in words")
        } else if (self.min.is_some() || self.max.is_some()) && !matches!(self.r#type, Type::Integer | Type::Quantity) {
            Err("`min` and `max` need the type integer or quantity")
        } else if (self.any_case || self.grows || (self.list && self.refers_to.is_none())) && self.one_of.is_empty() {
            Err("`anyCase`, `grows` and `list` need `oneOf`")
        } else {
            Ok(())
        }
    }
}

/// Whether a value close to a known one is a mistake, as `Premuim_LRS` is, and not a new sibling, as
/// `PremiumV3_LRS` or `Premium_GRS` would be. Siblings differ in digits or capitals; typos in neither.
fn is_typo(value: &str, known: &str) -> bool {
    let marks = |word: &str| word.chars().filter(|c| c.is_ascii_digit() || c.is_ascii_uppercase()).collect::<String>();
    let letters = |word: &str| {
        let mut letters: Vec<_> = text::folded(word).chars().collect();
        letters.sort_unstable();
        letters
    };
    letters(value) == letters(known) || marks(value) == marks(known)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn severity(spec: &str, value: &str) -> Option<Severity> {
        serde_saphyr::from_str::<Parameter>(spec).unwrap().fault(value).map(|(_, severity)| severity)
    }

    #[test]
    fn a_growing_list_denies_typos_and_warns_of_siblings() {
        let skus = "{oneOf: [Premium_LRS, PremiumV2_LRS], grows: true}";
        for typo in ["premium_lrs", "Premuim_LRS", "Premium-LRS", "Premum_LRS"] {
            assert_eq!(severity(skus, typo), Some(Severity::Deny), "{typo}");
        }
        for sibling in ["PremiumV3_LRS", "PremiumV2_ZRS", "Archive_LRS"] {
            assert_eq!(severity(skus, sibling), Some(Severity::Warn), "{sibling}");
        }
        assert_eq!(severity(skus, "Premium_LRS"), None);
    }

    #[test]
    fn a_switch_is_faulted_only_when_it_reads_the_opposite() {
        assert_eq!(severity("{type: switch}", "True"), Some(Severity::Deny));
        assert_eq!(severity("{type: switch}", "False"), None);
        assert_eq!(severity("{type: any-case-switch}", "True"), None);
        assert_eq!(severity("{type: boolean-switch, otherwise: true}", "no"), Some(Severity::Deny));
    }
}
