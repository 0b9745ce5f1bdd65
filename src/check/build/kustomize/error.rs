//! Rewrites kustomize's error. The error may quote any object, patch or file, so we keep only the phrases listed here.

use super::staged::{Flaw, named_file, top};
use super::staging::{BuildError, Inputs};
use crate::model::text;
use crate::rules::disclosure::HIDDEN;

const MAX_NAME_BYTES: usize = 300;
const GAPS: [char; 2] = ['%', '*'];

/// From the source of kustomize 5.8 and its libraries. `%` is the name of an object or a field, and `*` is left out.
const PHRASES: &[&str] = &[
    // Objects.
    "missing Resource metadata",
    "missing kind in object",
    "missing metadata.name in object",
    "may not add resource with an already registered id: %",
    "namespace transformation produces ID conflict",
    "namespace transformation failed",
    "considering field '%' of object %",
    "updating name reference in '%' field of '%'",
    "found multiple possible referrals",
    "wrong node kind",
    "expected sequence or mapping node",
    "resource with name % does not match a config",
    "panic: runtime error",
    // YAML that our own parser takes.
    "MalformedYAMLError",
    "invalid document separator",
    "invalid leading UTF-8 octet",
    "invalid trailing UTF-8 octet",
    "control characters are not allowed",
    "found character that cannot start any token",
    "mapping values are not allowed in this context",
    "did not find expected key",
    "could not find expected ':'",
    "yaml: cannot decode",
    "invalid map key",
    "invalid map merge",
    "mapping key*already defined",
    // Kustomizations.
    "invalid Kustomization: json: unknown field \"%\"",
    "invalid Kustomization: json: cannot unmarshal % into Go struct field % of type %",
    "kind should be Kustomization or Component",
    "apiVersion for Kustomization should be",
    "apiVersion for Component should be",
    "expected kind != 'Component' for path",
    "expected kind 'Component' for path",
    "cycle detected",
    "exists in both commonLabels and labels",
    "conflicting fieldspecs",
    "unable to parse open API definition",
    "the field 'sortOptions.order' must be one of",
    // Patches.
    "no resource matches strategic merge patch \"%\"",
    "no matches for Id*failed to find unique target for patch %",
    "multiple matches for Id*failed to find unique target for patch %",
    "trouble configuring builtin % with config",
    "unable to parse SM or JSON patch",
    "illegally qualifies as both an SM and JSON patch",
    "must specify a target for JSON patch",
    "must specify a target for patch",
    "must specify the target name",
    "must specify one of patch and path",
    "patch and path can't be set at the same time",
    "patch appears to be empty",
    "Multiple Strategic-Merge Patches in one `patches` entry is not allowed to set `patches.target` field",
    "unknown patch strategy",
    "add operation does not apply: doc is missing path: %: missing value",
    "remove operation does not apply: doc is missing path: %: missing value",
    "replace operation does not apply: doc is missing path: %: missing value",
    "replace operation does not apply: doc is missing key: %: missing value",
    "operation does not apply",
    "error in remove for path: '%'",
    "error in move for path: '%'",
    "error in add for path: '%'",
    "Unable to remove nonexistent key",
    "Unable to access invalid index",
    "testing value % failed",
    "Unexpected kind",
    "error parsing regexp",
    "unable to parse requirement",
    // Generators.
    "merging from generator*Name:\"%\"*does not exist; cannot merge or replace",
    "merging from generator*Name:\"%\"*behavior must be merge or replace",
    "a configmap must have a name",
    "configmap % illegally repeats the key",
    "invalid literal source*expected key=value",
    "env source files*has invalid utf8 bytes",
    "is not a valid key name",
    // Replacements and variables.
    "nothing selected by %",
    "multiple matches for selector %",
    "fieldPath `%` is missing for replacement source %",
    "error looking up replacement source",
    "unable to find field \"%\" in replacement target",
    "unable to find or create field \"%\" in replacement target",
    "options.index % is out of bounds for value",
    "delimiter option can only be used with scalar nodes",
    "replacements must specify a source and at least one target",
    "target must specify resources to select",
    "cannot specify both path and inline replacement",
    "unsupported replacement type",
    "cannot be mapped to a field in the set of known resources",
    "not found in corresponding resource",
    "var '%' already encountered",
];

/// `shows_names` is false where a Secret's value may have been copied into a name.
pub fn explain(error: &str, inputs: &Inputs, flaws: Vec<Flaw>, shows_names: bool) -> BuildError {
    let error = error.split("': must build at directory").next().unwrap_or(error);
    let file = named_file(error, inputs);
    // kustomize counts lines from the start of a document, and often names no file.
    let is_about_text = ["yaml: ", "unable to parse SM or JSON patch", "invalid literal source"]
        .iter()
        .any(|mark| error.contains(mark));
    let mut faults = flaws.into_iter().map(|flaw| flaw.fault).filter(|_| is_about_text);
    let is_in_named_file = |fault: &BuildError| !error.contains(" in File: ") || fault.file == file;
    faults.find(is_in_named_file).unwrap_or_else(|| BuildError {
        cause: match known_phrases(innermost(error), shows_names) {
            phrases if phrases.is_empty() => {
                "kustomize's error is not shown, as it may quote a Secret; `kustomize build` prints it".into()
            }
            phrases => format!("kustomize says {}", text::printable(&phrases.join(": "))),
        },
        file: file.or_else(|| top(inputs)),
        is_doubtful: !inputs.omissions.is_empty() || inputs.lacks_chart,
        ..BuildError::default()
    })
}

/// kustomize wraps an error once for each level.
fn innermost(error: &str) -> &str {
    let marks = ["resources from '", "accumulation of path '", "merging from path '", "make target for path '"];
    let causes = marks.iter().filter_map(|mark| Some(error.rsplit_once(mark)?.1.split_once("': ")?.1));
    causes.min_by_key(|cause| cause.len()).unwrap_or(error)
}

/// In the order in which the cause has them.
fn known_phrases(cause: &str, shows_names: bool) -> Vec<String> {
    let mut starts: Vec<_> =
        PHRASES.iter().filter_map(|phrase| Some((cause.find(phrase.split(GAPS).next()?)?, phrase))).collect();
    starts.sort_by_key(|(start, _)| *start);
    let (mut phrases, mut end, mut shows_names) = (Vec::new(), 0, shows_names);
    for (start, phrase) in starts {
        let Some(skipped) = cause.get(end..start) else { continue };
        // After unknown text, a phrase may be inside something that kustomize quotes.
        let is_own = shows_names && skipped.trim_matches([':', ' ']).is_empty();
        if let Some((words, rest)) = cause.get(start..).and_then(|text| fill_in(phrase, text, is_own)) {
            phrases.push(words);
            (end, shows_names) = (cause.len() - rest.len(), is_own);
        }
    }
    phrases
}

/// The phrase that the text starts with, and the rest of the text.
fn fill_in<'t>(phrase: &str, text: &'t str, shows_names: bool) -> Option<(String, &'t str)> {
    let mut literals = phrase.split(GAPS);
    let mut words = literals.next()?.to_owned();
    let mut rest = text.strip_prefix(&words)?;
    for (gap, literal) in phrase.matches(GAPS).zip(literals) {
        let skipped;
        (skipped, rest) = match literal {
            "" => rest.split_at(rest.find([' ', '\n', ':', '\'']).unwrap_or(rest.len())),
            literal => rest.split_once(literal)?,
        };
        words += match gap {
            "*" => " ... ",
            _ if shows_names && is_name(skipped.trim_matches('"')) => skipped,
            _ => HIDDEN,
        };
        words += literal;
    }
    Some((words, rest))
}

fn is_name(text: &str) -> bool {
    text.len() <= MAX_NAME_BYTES && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./[]~|".contains(c))
}
