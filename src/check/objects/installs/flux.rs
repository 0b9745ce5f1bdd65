//! A HelmRelease's values, in the order of Flux's `ChartValuesFromReferences`.

use anyhow::anyhow;

use super::declared::{is_modest, note_anchors};
use super::helm_set::{self, SyntaxError};
use super::references::{Content, References};
use crate::model::{Values, ValuesOrigin, ValuesSource};
use crate::prelude::*;
use crate::rules::files::chart_render;

#[derive(Default)]
pub struct FluxValues {
    pub values: Values<'static>,
    /// Why these may not be all the values.
    pub unread: Vec<String>,
    /// What keeps Flux from merging them.
    pub errors: Vec<Finding>,
    /// The paths that have a YAML anchor, there or below.
    pub anchored: HashSet<FieldPath>,
    /// The values of each `targetPath` that wins over the inline ones.
    after_inline: Vec<(FieldPath, Value, ValuesOrigin)>,
}

impl FluxValues {
    /// `index` is the release's manifest. An entry of `valuesFrom` is read only if it `is_wanted`.
    pub fn of(
        index: usize,
        release: &Release,
        references: &References<'_>,
        is_wanted: fn(&ValuesSource) -> bool,
    ) -> Self {
        let (mut all, written) = (Self::default(), &release.spec.values);
        let inline = if written.is_object() { written } else { &json!({}) };
        let inline_origin = ValuesOrigin { document: index, field: path!["spec", "values"], ..ValuesOrigin::default() };
        for (at, source) in release.spec.values_from.iter().enumerate() {
            let content =
                if is_wanted(source) { references.content(index, release, source) } else { Ok(Content::NoObject) };
            let is_absent = matches!(content, Ok(Content::NoObject | Content::NoKey));
            let added = content.and_then(|content| match content {
                Content::NoObject => Err(anyhow!("is not in the input")),
                Content::NoKey => Err(anyhow!("has no key {}", quoted(source.key()))),
                Content::Text(text, origin) => {
                    let origin = ValuesOrigin { values_from: Some(at), ..origin };
                    match source.target_path.is_empty() {
                        true => all.add_document(&text, origin),
                        false => all.add_target(&text, at, source, &origin, (inline, &inline_origin)),
                    }
                }
            });
            if let Err(why) = added {
                all.values.unseen.push(source.target().unwrap_or_default());
                let reason = format!("the {} {} {why}", source.kind, quoted(&source.name));
                all.unread.extend((!(is_absent && source.optional || all.unread.contains(&reason))).then_some(reason));
            }
        }
        all.values.add(inline.clone(), inline_origin);
        for (target, value, origin) in std::mem::take(&mut all.after_inline) {
            all.values.set(target, value, origin);
        }
        if release.has_values_files() || written.is_string() {
            all.values.add_unseen();
        }
        all
    }

    fn add_document(&mut self, text: &str, origin: ValuesOrigin) -> anyhow::Result<()> {
        let Some(root) = yaml::single(text).ok().context("does not have valid YAML")? else { return Ok(()) };
        ensure!(root.is_map(), "does not have a map");
        note_anchors(&root, &mut self.anchored);
        self.values.add(root.to_json(), origin);
        Ok(())
    }

    /// Flux merges the inline values before each `targetPath`, and once more at the end.
    fn add_target(
        &mut self,
        text: &str,
        at: usize,
        source: &ValuesSource,
        origin: &ValuesOrigin,
        (inline, inline_origin): (&Value, &ValuesOrigin),
    ) -> anyhow::Result<()> {
        let target = source.target().context("has a targetPath that Helm cannot follow")?;
        let parsed = if source.literal { Ok(vec![(target, text.into())]) } else { helm_set::assignments(target, text) };
        let assignments = match parsed {
            Ok(assignments) => assignments,
            Err(_) if has_variable(&text.into()) => bail!("has a variable"),
            Err(error) => {
                self.report(path!["spec", "valuesFrom", at], source, &error);
                bail!("has a value that Flux cannot set")
            }
        };
        ensure!(assignments.iter().all(|(path, _)| is_modest(path)), "sets a list index that is too high to follow");
        let shared = assignments.iter().filter(|(path, _)| is_shared(path, &self.values.merged, inline));
        self.after_inline.extend(shared.map(|(path, value)| (path.clone(), value.clone(), origin.clone())));
        self.values.add(inline.clone(), inline_origin.clone());
        assignments.into_iter().for_each(|(path, value)| self.values.set(path, value, origin.clone()));
        Ok(())
    }

    fn report(&mut self, field: FieldPath, source: &ValuesSource, error: &SyntaxError) {
        let (cause, character) = match error {
            SyntaxError::Comma => ("a comma ends the value, even in quotes", "each comma"),
            SyntaxError::List => ("a leading brace starts a list", "that brace and each comma"),
        };
        let message = format!(
            "Flux cannot set {} from the {} {}: it reads the text as Helm's --set does, where {cause}.",
            quoted(&source.target_path),
            source.kind,
            quoted(&source.name)
        );
        let fix = format!("Put a backslash before {character}. Or, from Flux 2.9, add literal: true to this entry.");
        Findings::new(&chart_render::RULE, &mut self.errors).deny(field, message, fix).effect(Effect::ValuesError);
    }
}

/// Whether setting this path changes the inline values too. Flux's merge copies a map only where both sides have
/// one, and otherwise shares the inline map or list.
fn is_shared(path: &FieldPath, mut merged: &Value, mut inline: &Value) -> bool {
    for (step, next) in path.0.iter().zip(path.0.iter().skip(1)) {
        let Step::Key(key) = step else { return false };
        (merged, inline) = (&merged[&**key], &inline[&**key]);
        match (inline, next) {
            (Value::Object(_), _) if merged.is_object() => {}
            (Value::Object(_), _) => return true,
            (Value::Array(items), Step::Index(index)) => return *index < items.len(),
            _ => return false,
        }
    }
    false
}

/// Whether Flux will still substitute or decrypt something in here. Helm itself expands a value's `{{ }}`.
pub fn has_variable(value: &Value) -> bool {
    json::texts(value).any(|text| text::is_placeholder(&text) && !text.contains("{{"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_high_index_does_not_pad_a_list() {
        let source = serde_json::from_value(json!({"kind": "ConfigMap", "name": "a", "targetPath": "a"})).unwrap();
        let (mut all, origin) = (FluxValues::default(), ValuesOrigin::default());
        assert!(all.add_target("1,b[99]=1", 0, &source, &origin, (&json!({}), &origin)).is_ok());
        let refusal = all.add_target("1,b[65536]=1", 0, &source, &origin, (&json!({}), &origin)).unwrap_err();
        assert_eq!(refusal.to_string(), "sets a list index that is too high to follow");
    }
}
