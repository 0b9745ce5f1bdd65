//! Summarises Helm's error for a chart that does not render. The error may contain any value, escaped or encoded. So we
//! keep only text that is also in the chart's templates, or in Helm's own phrases.

use super::package::Chart;
use crate::prelude::*;
use crate::rules::disclosure::HIDDEN;

const MAX_CAUSE_BYTES: usize = 800;

/// Seen in the errors of Helm 3.9, 3.19 and 4.2.
const HELM_PHRASES: [&str; 13] = [
    "nil pointer evaluating interface",
    "can't evaluate field",
    "range can't iterate over",
    "wrong type for value; expected string",
    "incompatible types for comparison",
    "error calling tpl: cannot parse template",
    "error during tpl function execution",
    "error calling include",
    "no template",
    "not defined",
    "YAML parse error",
    "error converting YAML to JSON: yaml: mapping values are not allowed in this context",
    "cannot unmarshal",
];

pub struct HelmError {
    /// Safe to print.
    pub summary: String,
    /// Whether a template that it names calls `lookup`.
    pub looks_up: bool,
    pub is_about_kubernetes_version: bool,
}

impl HelmError {
    pub fn read(error: &str, chart: &Chart) -> Self {
        // Helm checks this before it reads any value.
        if error.starts_with("chart requires kubeVersion") {
            return Self { summary: text::printable(error).into(), looks_up: false, is_about_kubernetes_version: true };
        }
        let templates: Vec<_> = chart.family().into_iter().flat_map(Chart::templates).collect();
        let named = templates.iter().filter(|(name, _)| error.contains(&format!("/{name}")));
        let looks_up = named.clone().any(|(_, text)| text.contains("lookup \""));
        let place = named.filter_map(|(name, text)| place(error, name, text)).max().map(|(_, place)| place);

        let action = error.rsplit_once(" at <").and_then(|(_, rest)| rest.split_once(">:"));
        let after_place = error.starts_with("execution error at (").then(|| error.split_once("): ")).flatten();
        let cause = after_place.or(action).map_or(error, |(_, cause)| cause);
        let action = action
            .map(|(action, _)| action)
            .filter(|action| after_place.is_none() && templates.iter().any(|(_, text)| text.contains(action)));
        let cause = known_words(cause, templates.iter().map(|(_, text)| *text).chain(HELM_PHRASES));
        let parts: Vec<_> =
            place.into_iter().chain(action.map(|action| format!("<{action}>"))).chain([cause]).collect();
        Self { summary: text::printable(&parts.join(": ")).into(), looks_up, is_about_kubernetes_version: false }
    }
}

/// The template with its line, and its position in the error. The error names the innermost template last.
fn place(error: &str, name: &str, template: &str) -> Option<(usize, String)> {
    let (mention, lines) = (format!("/{name}"), template.lines().count());
    let line_after = |at: usize| {
        let (line, _column) = error[at + mention.len()..].strip_prefix(':')?.split_once(':')?;
        line.parse().ok().filter(|line: &usize| *line <= lines)
    };
    let with_line =
        error.rmatch_indices(&mention).find_map(|(at, _)| Some((at, format!("{name}:{}", line_after(at)?))));
    with_line.or_else(|| error.contains(&mention).then(|| (0, name.to_owned())))
}

/// Keeps each pair of neighbouring words that one of the `sources` also has. Everything else becomes `***`.
fn known_words<'a>(message: &str, sources: impl Iterator<Item = &'a str>) -> String {
    let message = on_one_line(&message[..message.floor_char_boundary(MAX_CAUSE_BYTES)]);
    let mut unknown: HashSet<_> = word_pairs(&message).map(|pair| &message[pair]).collect();
    for source in sources {
        let source = source.replace("\\n", " ").replace("\\\"", "\"");
        let source = on_one_line(&["%s", "%q", "%v", "%d"].iter().fold(source, |text, verb| text.replace(verb, "\0")));
        for pair in word_pairs(&source) {
            unknown.remove(&source[pair]);
        }
    }
    let (mut kept, mut end) = (String::new(), 0);
    for pair in word_pairs(&message).filter(|pair| !unknown.contains(&message[pair.clone()])) {
        if pair.start > end {
            kept.push_str(&format!(" {HIDDEN} "));
        }
        kept.push_str(&message[pair.start.max(end)..pair.end]);
        end = pair.end;
    }
    if !["", "."].contains(&&message[end..]) {
        kept.push_str(&format!(" {HIDDEN}"));
    }
    kept.trim().to_owned()
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// From the start of each word to the end of the next.
fn word_pairs(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = 0;
    let words = std::iter::from_fn(|| {
        let start = end + text[end..].find(char::is_alphanumeric)?;
        end = text[start..].find(|c: char| !c.is_alphanumeric()).map_or(text.len(), |length| start + length);
        Some((start, end))
    });
    let words: Vec<_> = words.collect();
    (1..words.len()).map(move |next| words[next - 1].0..words[next].1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_lines_that_a_long_template_does_not_have_are_left_out() {
        let error = "/a:9999999:1 ".repeat(20_000);
        assert_eq!(place(&error, "a", &"\n".repeat(500_000)), Some((0, "a".into())));
    }
}
