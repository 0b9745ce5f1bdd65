//! How to fix a finding.

use std::fmt;

use super::{Command, Edit};
use crate::model::DEFAULT_MARKER;
use crate::path;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fix {
    /// One line. If there are commands, this text introduces them.
    pub summary: String,
    pub target: Target,
    /// The changes to the object, where they are known.
    pub edits: Vec<Edit>,
    /// Whether the edits are the one right answer, so that `check --fix` applies them without asking. A `Remove` that
    /// is followed by a `Set` is a move with a new value.
    pub is_safe: bool,
    /// The fields that the edits change, as they should read.
    pub yaml: Option<String>,
    pub commands: Vec<Command>,
    /// Whether the commands make a class the default.
    pub marks_a_default: bool,
    /// Other ways to fix the finding, one sentence per item.
    pub alternatives: Vec<String>,
}

/// What has to change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Target {
    /// The object that the finding is on.
    #[default]
    Object,
    /// Something else, such as a Secret that is missing. The object may well be right.
    Cluster,
}

impl Fix {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub fn in_cluster(summary: impl Into<String>) -> Self {
        Self { target: Target::Cluster, ..Self::new(summary) }
    }

    pub fn run(lead: impl Into<String>, commands: impl IntoIterator<Item = Command>) -> Self {
        Self { commands: commands.into_iter().collect(), ..Self::in_cluster(lead) }
    }

    /// With edits that a person should confirm.
    pub fn suggesting(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { edits: edits.into_iter().collect(), ..self }
    }

    pub fn safely(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.editing(true, edits)
    }

    /// A fix without edits is never marked as safe.
    pub fn editing(self, is_safe: bool, edits: impl IntoIterator<Item = Edit>) -> Self {
        let fix = self.suggesting(edits);
        Self { is_safe: is_safe && !fix.edits.is_empty(), ..fix }
    }

    pub fn showing(self, yaml: impl Into<String>) -> Self {
        Self { yaml: Some(yaml.into()), ..self }
    }

    pub fn or(mut self, alternative: impl Into<String>) -> Self {
        self.alternatives.push(alternative.into());
        self
    }

    /// Whether the edits make their class the default.
    pub fn edits_make_default(&self) -> bool {
        self.edits.contains(&Edit::set(path!["metadata", "annotations", DEFAULT_MARKER], "true"))
    }

    /// The summary and the commands, on one line.
    pub fn headline(&self) -> String {
        let commands: Vec<_> = self.commands.iter().map(Command::as_str).collect();
        if commands.is_empty() {
            self.summary.clone()
        } else {
            format!("{}: {}", self.summary, commands.join(" and then "))
        }
    }

    /// With its alternatives, on one line. Backticks show where a command ends.
    pub fn as_prose(&self) -> String {
        let commands = Vec::from_iter(self.commands.iter().map(|command| format!("`{command}`")));
        let first = match commands.is_empty() {
            true => self.summary.clone(),
            false => format!("{}: {}.", self.summary, commands.join(" and then ")),
        };
        let rest = self.yaml.iter().chain(&self.alternatives).map(|line| line.replace('\n', " "));
        Vec::from_iter([first].into_iter().chain(rest)).join(" ")
    }
}

impl<T: Into<String>> From<T> for Fix {
    fn from(summary: T) -> Self {
        Self::new(summary)
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.yaml.iter().chain(&self.alternatives).try_for_each(|line| write!(f, "\n{line}"))
    }
}
