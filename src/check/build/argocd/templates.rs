//! Fills an ApplicationSet's parameters into its templates. Go templates with functions are run by Helm, which has the
//! same engine and the same Sprig functions.

use std::fs;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::check::build::external::Scratch;
use crate::check::build::helm::command::{HelmTemplate, RenderResult};
use crate::model::Version;
use crate::prelude::*;

const MAX_FILLED_BYTES: usize = 64 << 20;
/// Each parameter repeats the names of the maps around it, so we leave out those with a longer name.
const MAX_NAME_BYTES: usize = 1024;
/// The placeholder for a parameter that we cannot know.
const UNKNOWN: &str = "${parameter}";
const NORMALIZE: &str =
    r#"{{ define "normalize" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}"#;

static ACTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)\{\{(.*?)\}\}").expect("valid"));
static CONTROL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{-?\s*(if|range|with|\$\w+ *:=)").expect("valid"));
static CALLS_NORMALIZE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(^|[\s(|])normalize\b").expect("valid"));

/// Fills the template once for each set of parameters. In a note, the error follows the word "as".
pub fn fill(template: &Value, all: &[Value], is_go: bool) -> anyhow::Result<Vec<Value>> {
    let mut texts = BTreeSet::new();
    map_texts(template, &mut |text| {
        texts.insert(text.to_owned());
        String::new()
    });
    let flat: Vec<_> = all.iter().map(|parameters| flattened(parameters, is_go)).collect();
    let is_simple = |text: &String| {
        let is_known = |action: Captures<'_>| flat.iter().all(|flat| lookup(flat, &action[1], is_go).is_some());
        !is_go || ACTION.captures_iter(text).all(is_known)
    };
    let by_helm: Vec<_> = texts.into_iter().filter(|text| !is_simple(text)).collect();
    let (rendered, mut bytes) = (if by_helm.is_empty() { Value::Null } else { run_helm(&by_helm, all)? }, 0);
    let one = |(index, flat): (usize, &BTreeMap<String, String>)| {
        let filled = map_texts(template, &mut |text| match by_helm.binary_search_by(|own| own.as_str().cmp(text)) {
            Ok(at) => rendered[index][at].as_str().unwrap_or_default().into(),
            Err(_) => {
                let replace = |action: &Captures<'_>| {
                    let value = lookup(flat, &action[1], is_go).unwrap_or(&action[0]);
                    bytes += value.len();
                    if bytes > MAX_FILLED_BYTES { String::new() } else { value.to_owned() }
                };
                ACTION.replace_all(text, replace).into()
            }
        });
        bytes += filled.to_string().len();
        ensure!(bytes <= MAX_FILLED_BYTES, "its Applications are over the limit of {} MiB", MAX_FILLED_BYTES >> 20);
        Ok(filled)
    };
    flat.iter().enumerate().map(one).collect()
}

/// The template with a placeholder wherever it takes a parameter.
pub fn with_placeholders(template: &Value) -> Value {
    map_texts(template, &mut |text| {
        if CONTROL.is_match(text) {
            UNKNOWN.into()
        } else {
            ACTION.replace_all(text, regex_lite::NoExpand(UNKNOWN)).into()
        }
    })
}

/// Each parameter by its dotted name. Without Go templates, a path has some shorter names too.
pub fn flattened(parameters: &Value, is_go: bool) -> BTreeMap<String, String> {
    fn add(name: String, value: &Value, flat: &mut BTreeMap<String, String>) {
        let below = |key: &str| if name.is_empty() { key.to_owned() } else { format!("{name}.{key}") };
        match value {
            _ if name.len() > MAX_NAME_BYTES => {}
            Value::Object(map) => map.iter().for_each(|(key, value)| add(below(key), value, flat)),
            Value::Array(all) => {
                all.iter().enumerate().for_each(|(at, value)| add(below(&at.to_string()), value, flat))
            }
            Value::Null => {}
            _ => drop(flat.insert(name, value.as_str().map_or_else(|| value.to_string(), String::from))),
        }
    }
    let mut flat = BTreeMap::new();
    add(String::new(), parameters, &mut flat);
    let shorter = |(name, value): (&String, &String)| {
        let segment = name.rsplit_once("path.segments.").map(|(prefix, at)| format!("{prefix}path[{at}]"));
        Some((segment.or_else(|| Some(format!("{}path", name.strip_suffix("path.path")?)))?, value.clone()))
    };
    flat.extend(Vec::from_iter(flat.iter().filter(|_| !is_go).filter_map(shorter)));
    flat
}

/// Argo CD's `SanitizeName`.
pub fn normalized(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| !(c.is_ascii_alphanumeric() || c == '.'), "-");
    name[..name.len().min(253)].trim_matches(['-', '.']).to_owned()
}

fn lookup<'f>(flat: &'f BTreeMap<String, String>, action: &str, is_go: bool) -> Option<&'f str> {
    flat.get(if is_go { action.trim().strip_prefix('.')? } else { action.trim() }).map(String::as_str)
}

/// Replaces each key and string that has an action.
fn map_texts(value: &Value, replace: &mut dyn FnMut(&str) -> String) -> Value {
    let mut of_text = |text: &str| if text.contains("{{") { replace(text) } else { text.to_owned() };
    match value {
        Value::String(text) => of_text(text).into(),
        Value::Array(all) => all.iter().map(|item| map_texts(item, &mut of_text)).collect(),
        Value::Object(map) => map.iter().map(|(key, value)| (of_text(key), map_texts(value, &mut of_text))).collect(),
        other => other.clone(),
    }
}

/// For each set of parameters, a list with each text.
fn run_helm(texts: &[String], all: &[Value]) -> anyhow::Result<Value> {
    let (mut defined, mut calls) = (NORMALIZE.to_owned(), String::new());
    for (index, text) in texts.iter().enumerate() {
        let call = |action: &Captures<'_>| {
            format!("{{{{{}}}}}", CALLS_NORMALIZE.replace_all(&action[1], r#"${1}include "normalize""#))
        };
        defined += &format!("{{{{ define \"{index}\" }}}}{}{{{{ end }}}}", ACTION.replace_all(text, call));
        calls += &format!("{{{{ include \"{index}\" . | toJson }}}},");
    }
    let scratch = Scratch::new()?;
    let chart = scratch.path();
    fs::create_dir(chart.join("templates"))?;
    fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: set, version: 1.0.0}")?;
    fs::write(chart.join("templates/_texts.tpl"), defined)?;
    fs::write(chart.join("templates/all.yaml"), format!("all: [{{{{ range .Values.all }}}}[{calls}],{{{{ end }}}}]"))?;
    let (values, version, api_versions) = (&json!({"all": all}), Version::CURRENT, Vec::new());
    let template = HelmTemplate {
        runs: &Default::default(),
        chart,
        release: "set",
        namespace: "default",
        version,
        api_versions,
        validates_schema: true,
        includes_crds: false,
        values,
    };
    let RenderResult::Rendered(output) = template.run()? else {
        bail!("its Go template fails, or calls a function that only Argo CD has")
    };
    Ok(yaml::single(&output).ok().flatten().context("Helm's output does not parse")?.to_json()["all"].take())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_key_is_not_copied_for_each_value_below_it() {
        let flat = flattened(&json!({"a": [1], "k".repeat(2000): [1, 2]}), true);
        assert_eq!(Vec::from_iter(flat.keys()), ["a.0"]);
    }
}
