//! What was changed, field by field. A diff of lines would show their comments and neighbours, which may be
//! credentials.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};

use super::change::Change;
use super::render;
use crate::model::text::{counted, printable};
use crate::prelude::*;
use crate::rules::disclosure::{HIDDEN, is_flat, shows_value};
use crate::yaml::{Scalar, Value};

const BOLD: Style = Style::new().bold();
const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();

/// The changes that fix one finding.
pub struct Hunk {
    pub line: usize,
    title: String,
    old: Vec<String>,
    new: Vec<String>,
}

impl Hunk {
    pub fn new(line: usize, object: &Object, finding: &Finding, changes: &[Change], root: &Node<'_>) -> Self {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for change in changes {
            let is_public = change.paths().all(|path| shows_value(finding.rule, path, object.kind));
            let field = |path: &FieldPath, value: Option<String>| match value {
                Some(value) if is_public => format!("{path}: {value}"),
                // The quotes may be all that changes.
                Some(value) if value.starts_with('"') => format!("{path}: \"{HIDDEN}\""),
                _ => format!("{path}: {HIDDEN}"),
            };
            let written = change.from.as_ref().and_then(|from| root.at(from)).and_then(shown);
            old.extend(change.from.iter().map(|from| field(from, written.clone())));
            let value = change.value.as_ref().map_or(written, |value| is_flat(value).then(|| render::value(value, "")));
            new.extend(change.to.iter().map(|to| field(to, value.clone())));
        }
        let title = format!("{}: {}", finding.rule.id, finding.subject_name());
        Self { line, title, old, new }
    }
}

fn shown(node: &Node<'_>) -> Option<String> {
    match &node.value {
        Value::Scalar(Scalar::Text, text) => Some(render::string(text, "")),
        Value::Scalar(_, word) => Some(word.to_string()),
        _ => None,
    }
}

/// The hunks of each file that was written.
#[derive(Default)]
pub struct Fixed(BTreeMap<String, Vec<Hunk>>);

impl Fixed {
    pub(super) fn add(&mut self, file: String, hunks: Vec<Hunk>) {
        let own = self.0.entry(file).or_default();
        own.extend(hunks);
        own.sort_by_key(|hunk| hunk.line);
    }

    pub(super) fn summary(&self) -> String {
        match self.0.values().map(Vec::len).sum() {
            0 => "Fixed nothing.".into(),
            findings => format!("Fixed {} in {}.", counted(findings, "finding"), counted(self.0.len(), "file")),
        }
    }

    pub fn write_diff(&self, out: &mut dyn Write) -> io::Result<()> {
        for (file, hunks) in &self.0 {
            for Hunk { line, title, old, new } in hunks {
                writeln!(out, "{BOLD}fixed {}:{line}: {}{BOLD:#}", printable(file), printable(title))?;
                old.iter().try_for_each(|field| writeln!(out, "{OLD}- {}{OLD:#}", printable(field)))?;
                new.iter().try_for_each(|field| writeln!(out, "{NEW}+ {}{NEW:#}", printable(field)))?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}
