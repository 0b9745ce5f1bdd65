//! From a field's place in a text to the location of a finding.

use super::source::Source;
use crate::prelude::*;
use crate::rules::{Location, disclosure};
use crate::yaml::FieldSpan;

/// `cursor` must not be past the field.
pub fn of(file: &str, cursor: &mut Cursor<'_>, span: FieldSpan, shows_value: bool) -> Option<Box<Location>> {
    let position = cursor.advance_to(span.key.start);
    let (excerpt, marked) = cursor.excerpt(span, shows_value);
    Some(Box::new(Location { file: file.into(), line: position.line, column: position.column, excerpt, marked }))
}

/// A field in a source file of a built or rendered object.
pub struct Place {
    pub file: PathBuf,
    pub text: Arc<str>,
    pub span: FieldSpan,
}

impl Place {
    /// A field of a file that has one document. For any other file, the start of the file.
    pub fn of_field(source: &Source, file: &Path, field: &FieldPath) -> Self {
        let text = source.text(file).unwrap_or_default();
        let span = yaml::single(&text).ok().flatten().map(|root| root.span_of(field)).unwrap_or_default();
        Self { file: file.to_owned(), text: text.into(), span }
    }

    /// The first line that passes the test, which is given its number and its text without indent.
    pub fn of_line(source: &Source, file: &Path, is_wanted: impl Fn(usize, &str) -> bool) -> Option<Self> {
        let (text, mut end) = (source.text(file).ok()?, 0);
        let span = text.split_inclusive('\n').zip(1..).find_map(|(line, number)| {
            end += line.len();
            let content = line.trim_start_matches([' ', '-']);
            let key_length = content.find([':', '=']).unwrap_or(0);
            (!content.starts_with('#') && is_wanted(number, content))
                .then(|| FieldSpan::of_key(end - content.len(), key_length))
        })?;
        Some(Self { file: file.to_owned(), text: text.into(), span })
    }

    /// In files that need not be YAML, the line that sets a key like this one to this value.
    pub fn of_setting(source: &Source, files: &[PathBuf], key: &str, value: &str) -> Option<Self> {
        let sets_it = |_, line: &str| {
            line.split_once(':')
                .is_some_and(|(own, rest)| has_word(rest, value) && (own == "value" || is_like(own, key)))
        };
        files.iter().find_map(|file| Self::of_line(source, file, sets_it))
    }

    /// The line of a chart's template with the deepest key of `path` that the template has, or else the first line.
    pub fn in_template(source: &Source, file: &Path, path: &FieldPath) -> Option<Self> {
        let of_key =
            |key: &str| Self::of_line(source, file, |_, line| line.split_once(':').is_some_and(|(own, _)| own == key));
        path.keys().rev().chain(["kind"]).find_map(of_key).or_else(|| Self::of_line(source, file, |_, _| true))
    }

    /// Sets this place as the finding's location. The finding must already have its subject.
    pub fn locate(self, source: &Source, finding: &mut Finding) {
        let (path, kind) = (&finding.path, finding.subject.kind);
        let shows_value = *path == path!["kind"] || disclosure::shows_value(finding.rule, path, kind);
        finding.location = of(&source.shown(&self.file), &mut Cursor::new(&self.text), self.span, shows_value);
    }

    /// The same line, with none of its text in the excerpt.
    pub fn without_text(self) -> Self {
        let before = self.text.get(..self.span.key.start).unwrap_or_default();
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let start = before.len() - line.trim_start_matches([' ', '\t', '-']).len();
        Self { span: FieldSpan::of_key(start, 0), ..self }
    }
}

pub fn has_word(line: &str, word: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    line.match_indices(word).any(|(at, _)| {
        let (before, rest) = line.split_at(at);
        !before.ends_with(is_part) && !rest.get(word.len()..).is_some_and(|after| after.starts_with(is_part))
    })
}

/// Whether two keys may name one setting, as `storageClass` and `storageClassName` do.
pub fn is_like(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(text::folded);
    !one.is_empty() && !other.is_empty() && (one.contains(&other) || other.contains(&one))
}

/// The template that rendered the text at this offset of Helm's output, according to its `# Source:` comment.
pub fn template_at(chart: &Path, output: &str, offset: usize) -> Option<PathBuf> {
    let (_, comment) = output.get(..offset)?.rsplit_once("# Source: ")?;
    let (_, name) = comment.lines().next()?.trim().split_once('/')?;
    // A template can write such a comment too. We have not checked the chart's hidden folders, so they may link
    // anywhere.
    name.split('/').all(|step| !step.is_empty() && !step.starts_with('.')).then(|| chart.join(name))
}

/// The node's own text, the first item of a list, or the name in a reference.
pub fn first_scalar<'n>(node: &'n Node<'_>) -> Option<&'n str> {
    node.items().first().or(node.get(&["name"])).unwrap_or(node).written()
}

/// The first value of a field, which may be inside a text of YAML.
pub fn value_at(root: &Node<'_>, path: &FieldPath) -> Option<String> {
    let in_text = |length| {
        let (outer, inner) = path.0.split_at(length);
        let text = root.at(&FieldPath(outer.to_vec()))?.written()?;
        Some(first_scalar(yaml::single(text).ok()??.at(&FieldPath(inner.to_vec()))?)?.to_owned())
    };
    root.at(path).map_or_else(|| (1..path.0.len()).find_map(in_text), |node| first_scalar(node).map(String::from))
}
