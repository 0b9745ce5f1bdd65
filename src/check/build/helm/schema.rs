//! The schema violations in Helm's error. The error may quote values, so we take only paths and keywords from it. We
//! read the requirements from the schema itself.
//!
//! Under a heading for each chart, Helm 3.9 writes `- a.b: PROBLEM`, and Helm 3.19 and 4 write `- at '/a/b': PROBLEM`.

use super::package::Chart;
use crate::check::objects::installs::flux::has_variable;
use crate::prelude::*;

pub struct Violation {
    /// Relative to the values.
    pub path: FieldPath,
    pub problem: String,
    pub fix: &'static str,
    /// Whether other values, or substituting a variable, could fix it.
    pub may_pass: bool,
}

/// Each keyword, with how the newer and the older message start.
const KEYWORDS: [(&str, &str, &str); 11] = [
    ("minimum", "minimum:", "Must be greater than or equal"),
    ("maximum", "maximum:", "Must be less than or equal"),
    ("exclusiveMinimum", "exclusiveMinimum:", "Must be greater than"),
    ("exclusiveMaximum", "exclusiveMaximum:", "Must be less than"),
    ("minLength", "minLength:", "String length must be greater"),
    ("maxLength", "maxLength:", "String length must be less"),
    ("minItems", "minItems:", "Array must have at least"),
    ("maxItems", "maxItems:", "Array must have at most"),
    ("anyOf", "'anyOf' failed", "Must validate at least one"),
    ("oneOf", "'oneOf' failed", "Must validate one and only one"),
    ("propertyNames", "invalid propertyName", "Property name of"),
];
/// These only introduce other lines.
const HEADINGS: [&str; 5] =
    ["validation failed", "'allOf' failed", "Must validate all", "Must validate \"then\"", "Must validate \"else\""];
const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];
const MAX_SHOWN_CHARS: usize = 300;
/// We do not look for a key with more dotted parts than this.
const MAX_KEY_PARTS: usize = 20;

/// Whether Helm failed on the schema itself, as when it cannot fetch a `$ref`.
pub fn is_unusable(refusal: &str) -> bool {
    !refusal.lines().any(|line| line.starts_with("- "))
}

pub fn violations(chart: &Chart, values: &Value, refusal: &str) -> Vec<Violation> {
    let (mut found, mut current, mut skipped_below) = (Vec::new(), Vec::new(), usize::MAX);
    for line in refusal.lines() {
        let indent = line.len() - line.trim_start().len();
        let Some(item) = line.trim_start().strip_prefix("- ") else {
            current.clear();
            find_charts(chart, &chart.name, line.trim_end_matches(':'), &FieldPath::default(), &mut current);
            continue;
        };
        if indent > skipped_below {
            continue;
        }
        let read = current.iter().filter_map(|(chart, at)| {
            let (path, problem) = split(item, at.find_in(values).unwrap_or(&Value::Null))?;
            Some((schema_at(chart, &path), at.join(path), problem))
        });
        // If subcharts share a name, choose the one for which the values set this path.
        let Some((schema, path, problem)) = read.min_by_key(|(_, path, _)| path.find_in(values).is_none()) else {
            continue;
        };
        let is_heading = HEADINGS.iter().any(|heading| problem.starts_with(heading));
        // The lines nested under any other line are alternatives, which that line already sums up.
        skipped_below = if is_heading { usize::MAX } else { indent };
        if !is_heading {
            found.extend(describe(problem, schema, &path, path.find_in(values)));
        }
    }
    // Helm's order changes from run to run.
    found.sort_by_cached_key(|violation| (violation.path.to_string(), violation.problem.clone()));
    found.dedup_by(|a, b| a.path == b.path && a.problem == b.problem);
    found
}

fn find_charts<'c>(
    chart: &'c Chart,
    name: &str,
    wanted: &str,
    at: &FieldPath,
    found: &mut Vec<(&'c Chart, FieldPath)>,
) {
    if name == wanted {
        found.push((chart, at.clone()));
    }
    for (key, subchart) in chart.subcharts() {
        find_charts(subchart, key, wanted, &at.join(path![key.to_owned()]), found);
    }
}

fn split<'t>(item: &'t str, mut value: &Value) -> Option<(FieldPath, &'t str)> {
    let (tokens, problem, is_dotted): (Vec<_>, _, _) = match item.strip_prefix("at '") {
        Some(rest) => {
            let (pointer, problem) = rest.split_once("': ")?;
            let token = |token: &str| token.replace("\\'", "'").replace("~1", "/").replace("~0", "~");
            (pointer.split('/').skip(1).map(token).collect(), problem, false)
        }
        None => {
            let (field, problem) = item.split_once(": ")?;
            (field.split('.').filter(|token| *token != "(root)").map(String::from).collect(), problem, true)
        }
    };
    let (mut path, mut rest) = (FieldPath::default(), tokens.as_slice());
    while let Some(first) = rest.first() {
        // A key may have dots of its own.
        let is_key = |length: &usize| is_dotted && value.get(rest[..*length].join(".")).is_some();
        let length = (1..=rest.len().min(MAX_KEY_PARTS)).find(is_key).unwrap_or(1);
        let index = first.parse().ok().filter(|_| value.is_array());
        let step = index.map_or_else(|| rest[..length].join(".").into(), Step::Index);
        value = FieldPath(vec![step.clone()]).find_in(value).unwrap_or(&Value::Null);
        path.0.push(step);
        rest = &rest[length..];
    }
    Some((path, problem))
}

/// The part of the chart's schema for this path, or null if it cannot be reached by plain steps.
fn schema_at<'c>(chart: &'c Chart, path: &FieldPath) -> &'c Value {
    let root = chart.schema.as_ref().unwrap_or(&Value::Null);
    let resolved = |schema: &'c Value| {
        schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?)).unwrap_or(schema)
    };
    path.0.iter().fold(resolved(root), |schema, step| {
        resolved(match step {
            Step::Key(key) => schema["properties"].get(&**key).unwrap_or(&schema["additionalProperties"]),
            Step::Index(_) => &schema["items"],
        })
    })
}

fn describe(problem: &str, schema: &Value, path: &FieldPath, value: Option<&Value>) -> Vec<Violation> {
    let between = |start: &str, end: &str| problem.strip_prefix(start)?.strip_suffix(end);
    let unexpected = between("additional properties ", " not allowed")
        .map(quoted_names)
        .or_else(|| Some(vec![between("Additional property ", " is not allowed")?.to_owned()]));
    if let Some(keys) = unexpected {
        let known = schema["properties"].as_object().into_iter().flat_map(|known| known.keys()).map(String::as_str);
        let of_key = |key: String| Violation {
            problem: format!("it allows no such key.{}", text::did_you_mean(text::near_miss(&key, known.clone()))),
            path: path.join(path![key]),
            fix: "Correct or remove the key.",
            may_pass: false,
        };
        return keys.into_iter().map(of_key).collect();
    }
    let missing = (between("missing property ", "").or(between("missing properties ", "")).map(quoted_names))
        .or_else(|| Some(vec![between("", " is required").filter(|_| !problem.starts_with('\''))?.to_owned()]));
    if let Some(keys) = missing {
        let of_key = |key: String| Violation {
            path: path.clone(),
            problem: format!("{} is a required property.", text::quoted(&key)),
            fix: "Set it.",
            may_pass: true,
        };
        return keys.into_iter().map(of_key).collect();
    }
    let wanted_types = match problem.strip_prefix("got ") {
        Some(rest) => rest.split_once(", want ").map(|(_, wanted)| wanted),
        None => between("Invalid type. Expected: ", "").and_then(|rest| rest.split(", given").next()),
    };
    let problem = match (wanted_types, keyword(problem)) {
        (Some(wanted), _) => {
            let types: Vec<_> = TYPES.into_iter().filter(|name| wanted.contains(name)).map(text::quoted).collect();
            format!("the value is not of type {}.", types.join(" or "))
        }
        (None, Some("anyOf" | "oneOf")) => "the value does not fit one of the allowed forms.".into(),
        (None, Some(keyword)) => {
            // Newer Helms word an `enum` of one member like a `const`.
            let keyword = if keyword == "const" && schema.get("enum").is_some() { "enum" } else { keyword };
            let wanted = schema.get(keyword).map(|wanted| format!(": {wanted}")).unwrap_or_default();
            let wanted: String = text::printable(&wanted).chars().take(MAX_SHOWN_CHARS).collect();
            format!("the value does not meet {keyword}{wanted}.")
        }
        (None, None) => "the value is not allowed.".into(),
    };
    let may_pass =
        value.is_none_or(|value| if value.is_object() { wanted_types.is_none() } else { has_variable(value) });
    vec![Violation { path: path.clone(), problem, fix: "Give a value that the schema allows.", may_pass }]
}

fn keyword(problem: &str) -> Option<&'static str> {
    let inside = [
        ("enum", "must be one of"),
        ("pattern", "oes not match pattern"),
        ("format", "oes not match format"),
        ("format", "' is not valid "),
        ("const", "value must be "),
        ("const", " does not match: "),
    ];
    let by_start = KEYWORDS.iter().find(|(_, new, old)| problem.starts_with(new) || problem.starts_with(old));
    by_start.map(|row| row.0).or_else(|| Some(inside.iter().find(|(_, words)| problem.contains(words))?.0))
}

/// `'a', 'b'`.
fn quoted_names(list: &str) -> Vec<String> {
    let list = list.strip_prefix('\'').and_then(|list| list.strip_suffix('\'')).unwrap_or(list);
    list.split("', '").map(|name| name.replace("\\'", "'")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_with_thousands_of_dots_is_split_at_each() {
        let item = format!("{}a: wrong", "a.".repeat(5000));
        assert_eq!(split(&item, &json!({})).unwrap().0.0.len(), 5001);
    }
}
