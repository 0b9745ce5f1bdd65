//! Label selectors and node selectors.

use serde::Deserialize;

use super::Labels;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selector {
    pub match_labels: Labels,
    match_expressions: Vec<Expression>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Expression {
    pub key: String,
    pub operator: String,
    pub values: Vec<String>,
}

/// A node must meet one of the terms.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeSelector {
    pub node_selector_terms: Vec<NodeTerm>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeTerm {
    pub match_expressions: Vec<Expression>,
    /// On `metadata.name`.
    pub match_fields: Vec<Expression>,
}

impl Selector {
    /// The labels for which it lists the allowed values, with those values.
    pub fn listed_values(&self) -> impl Iterator<Item = (&str, &[String])> {
        let listing = self.match_expressions.iter().filter(|expression| expression.operator == "In");
        let exact = self.match_labels.iter().map(|(key, value)| (key.as_str(), std::slice::from_ref(value)));
        exact.chain(listing.map(|expression| (expression.key.as_str(), expression.values.as_slice())))
    }

    /// How many comparisons a match can take.
    pub fn steps(&self) -> usize {
        self.match_labels.len() + self.match_expressions.iter().map(Expression::steps).sum::<usize>()
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(|expression| expression.matches(labels))
    }
}

impl Expression {
    pub fn one_of(key: &str, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { key: key.into(), operator: "In".into(), values: values.into_iter().map(Into::into).collect() }
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.accepts(labels.get(&self.key).map(String::as_str))
    }

    /// Finding the label costs about as much as comparing eight values.
    pub fn steps(&self) -> usize {
        1 + self.values.len() / 8
    }

    /// `None` is a label that is not there.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_listed = || value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        let numbers = || Some((value?.parse::<i64>().ok()?, self.values.first()?.parse::<i64>().ok()?));
        match self.operator.as_str() {
            "In" => is_listed(),
            "NotIn" => !is_listed(),
            "Exists" => value.is_some(),
            "Gt" => numbers().is_some_and(|(value, limit)| value > limit),
            "Lt" => numbers().is_some_and(|(value, limit)| value < limit),
            _ => value.is_none(),
        }
    }
}
