//! What was read, and what was not. An unread file makes only the kinds that it could contain uncertain.

use std::fmt::Display;

use crate::model::text::counted;
use crate::output::Failure;
use crate::prelude::*;

#[derive(Default)]
pub struct Coverage {
    pub files: usize,
    pub objects: usize,
    pub failures: Vec<Failure>,
    pub notes: Vec<String>,
    pub releases: Releases,
    /// Whether a skipped template has an Argo CD Application.
    pub has_application_template: bool,
    /// Whether the only failure is that the paths have no object.
    is_only_empty: bool,
    skipped: BTreeMap<Skip, usize>,
    /// The files that were not read, by the kinds that they could contain. `None` means any kind.
    unread: BTreeMap<Option<BTreeSet<Kind>>, BTreeSet<String>>,
}

/// The names of the releases for each note. A note is printed once, however many clusters have the releases.
#[derive(Default)]
pub struct Releases {
    /// Only `--pull` could render them.
    pub unpulled: BTreeSet<String>,
    /// Not even `--pull` could render them.
    pub unlocated: BTreeSet<String>,
    pub with_idle_values: BTreeSet<String>,
}

impl Releases {
    pub fn append(&mut self, mut other: Self) {
        self.unpulled.append(&mut other.unpulled);
        self.unlocated.append(&mut other.unlocated);
        self.with_idle_values.append(&mut other.with_idle_values);
    }

    pub fn notes(&self) -> Vec<String> {
        let note = |(names, lead, reason, advice): (&BTreeSet<String>, &str, &str, &str)| {
            let (count, listed) = (counted(names.len(), "release"), text::listed(names.iter().map(String::as_str)));
            (!names.is_empty()).then(|| format!("{lead}: {count} {reason}: {listed}.{advice}"))
        };
        let all = [
            (
                &self.unpulled,
                "Not rendered",
                "with a chart or a dependency in a chart repository",
                " Add --pull to fetch the charts.",
            ),
            (&self.unlocated, "Not rendered", "whose chart source is not in the input", ""),
            (
                &self.with_idle_values,
                "Not reported",
                "with values that the chart does not read, and that are not about storage",
                " Use --chart to list these values.",
            ),
        ];
        all.into_iter().filter_map(note).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Template,
    NoObject,
    BrokenOther,
    OtherFormat,
}

impl Coverage {
    /// Records a template or a file that does not parse. Without `text`, records a file that could not be opened.
    pub fn add_unread(&mut self, file: &str, text: Option<&str>) {
        self.unread.entry(text.and_then(kinds_in)).or_default().insert(file.into());
    }

    pub fn skip(&mut self, reason: Skip) {
        *self.skipped.entry(reason).or_default() += 1;
    }

    pub fn skip_template(&mut self, file: &str, text: &str) {
        self.add_unread(file, Some(text));
        self.has_application_template |= may_have_application(text);
        self.skip(Skip::Template);
    }

    pub fn fail(&mut self, file: &str, cause: &dyn Display) {
        self.add_unread(file, None);
        self.failures.push(Failure { file: file.into(), position: None, cause: cause.to_string() });
    }

    /// Adds the failures, notes and unread files of the stored objects.
    pub fn append_unread(&mut self, stored: Self) {
        self.failures.extend(stored.failures);
        self.notes.extend(stored.notes);
        for (kinds, files) in stored.unread {
            self.unread.entry(kinds).or_default().extend(files);
        }
    }

    /// The paths have no object, and nothing else has failed.
    pub fn fail_as_empty(&mut self, path: &str, cause: &dyn Display) {
        self.is_only_empty = self.unread.is_empty() && !self.skipped.contains_key(&Skip::BrokenOther);
        self.fail(path, cause);
    }

    /// For one side of a change, which may have no objects.
    pub fn allow_empty(&mut self) {
        if self.is_only_empty && self.failures.len() == 1 {
            (self.failures, self.unread) = Default::default();
        }
    }

    pub fn is_unread(&self, file: &str) -> bool {
        self.unread.values().any(|files| files.contains(file))
    }

    pub fn hides(&self, kind: Kind) -> bool {
        self.unread.keys().any(|kinds| kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind)))
    }

    pub fn skipped_note(&self) -> Option<String> {
        let reasons = self.skipped.iter().map(|(reason, count)| match reason {
            Skip::Template => counted(*count, "unrendered template"),
            Skip::NoObject => format!("{count} with no Kubernetes object"),
            Skip::BrokenOther => format!("{count} named above"),
            Skip::OtherFormat => format!("{count} not named .yaml, .yml or .json"),
        });
        let files = counted(self.skipped.values().sum(), "file");
        (!self.skipped.is_empty()).then(|| format!("Skipped {files}: {}.", reasons.collect::<Vec<_>>().join(", ")))
    }

    pub fn unread_notes(&self) -> impl Iterator<Item = String> {
        self.unread.iter().filter_map(|(kinds, files)| {
            let files = files.iter().map(|file| text::printable(file)).collect::<Vec<_>>().join(", ");
            let subject = match kinds {
                None => "Nothing".into(),
                Some(kinds) if kinds.is_empty() => return None,
                Some(kinds) => format!("No {}", kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(" or ")),
            };
            Some(format!("{subject} is reported as missing, because it may be in a file that was not read: {files}."))
        })
    }
}

/// Works on any text, including a template.
pub fn may_have_application(text: &str) -> bool {
    text.contains("argoproj.io/") && text.lines().flat_map(kind_fields).any(|(_, kind)| kind.starts_with("Application"))
}

/// `None` if the text does not show which kinds it has.
fn kinds_in(text: &str) -> Option<BTreeSet<Kind>> {
    let mut names = Vec::new();
    for document in text.split("\n---") {
        let all: Vec<_> = document.lines().flat_map(kind_fields).collect();
        if all.is_empty()
            && ["include", "template ", "toYaml", "tpl", "apiVersion"].iter().any(|word| document.contains(word))
        {
            return None;
        }
        // A more deeply indented `kind` refers to another object, unless the document is a list of objects.
        let top = all.iter().map(|(indent, _)| *indent).min();
        let is_list = all.iter().any(|(_, name)| name.ends_with("List"));
        names.extend(all.iter().filter(|(indent, _)| is_list || Some(*indent) == top).map(|(_, name)| *name));
    }
    let is_plain = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric());
    let may_give = |name: &str, kind: Kind| {
        name.eq_ignore_ascii_case(kind.name())
            || (kind == Kind::Secret && (name.ends_with("Secret") || name == "Certificate"))
    };
    let kinds = Kind::ALL.iter().copied().filter(|kind| names.iter().any(|name| may_give(name, *kind)));
    (!names.is_empty() && names.iter().all(is_plain)).then(|| kinds.collect())
}

/// The value of each `kind` key on a line of YAML or JSON, with the line's indent.
fn kind_fields(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let indent = line.len() - line.trim_start().len();
    line.split('#').next().unwrap_or_default().split(',').filter_map(move |field| {
        let field = field.trim_start_matches([' ', '\t', '-', '{', '[', '"', '\'']);
        let value = field.strip_prefix("kind")?.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        Some((indent, value.trim_matches(|c: char| c.is_whitespace() || "\"'}]".contains(c))))
    })
}
