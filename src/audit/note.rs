//! A cause and its fix, short enough for one Event.

use super::tenants::PrivateNames;
use crate::cluster::events::{MAX_NOTE_BYTES, cut};
use crate::doctor::{Blocked, Problem};
use crate::model::text::{printable, shell};
use crate::model::{Kind, ObjectRef};

/// The fix must leave this many bytes for the cause and the evidence together.
const KEPT: usize = 560;
/// The evidence counts for at most this many of those bytes. `kubectl describe` shows most of it anyway.
const KEPT_EVIDENCE: usize = 200;

pub struct Note {
    cause: String,
    evidence: String,
    /// Versions of the fix, the longest first. We never cut a fix, because half a command or a lost caution can do
    /// harm.
    fixes: [String; 3],
}

impl Note {
    /// The note names no object that the problem blocks, because that object may belong to another tenant.
    pub fn new(object: &ObjectRef, problem: &Problem, blocked: Option<&Blocked>, names: &PrivateNames) -> Self {
        let shown = |text: &str| names.hidden_from(&object.namespace, text);
        let root = if *object == problem.subject { String::new() } else { format!("Blocked by {}: ", problem.subject) };
        let scope =
            if object.namespace.is_empty() { String::new() } else { format!(" -n {}", shell(&object.namespace)) };
        let commands = problem.fix.commands.iter().chain(blocked.into_iter().flat_map(|blocked| &blocked.commands));
        let commands: Vec<_> = commands.map(|command| format!(" `{command}`")).collect();
        // The advice keeps its line breaks, because some lines are YAML.
        let advice = shown(&problem.fix.summary).lines().map(printable).collect::<Vec<_>>().join("\n");
        let doctor = format!("`storage-gate doctor{scope}`");
        // PVs and nodes belong to no namespace, and their errors are about some tenant's pod or PVC.
        let evidence =
            problem.evidence.iter().filter(|_| !matches!(problem.subject.kind, Kind::PersistentVolume | Kind::Node));
        Self {
            cause: one_line(&shown(&format!("[{}] {root}{}", problem.rule.id, problem.message))),
            evidence: evidence.map(|evidence| format!(" {}", one_line(&shown(evidence)))).collect(),
            fixes: [
                format!(" Fix: {advice}{}", commands.join(", then")),
                format!(" Fix: {advice} run the commands that {doctor} prints."),
                format!(" Fix: {doctor} prints it."),
            ],
        }
    }

    pub fn fitted(&self) -> String {
        let room = MAX_NOTE_BYTES - KEPT.min(self.cause.len() + self.evidence.len().min(KEPT_EVIDENCE));
        let fix = self.fixes.iter().find(|fix| fix.len() <= room).map_or("", String::as_str);
        cut(format!("{}{}", self.cause, self.evidence), MAX_NOTE_BYTES - fix.len()) + fix
    }

    /// The note without the request ids, times and counts that make an error differ at each attempt.
    pub fn gist(&self) -> Vec<&str> {
        let words = self.evidence.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
        [&*self.cause, &self.fixes[0]].into_iter().chain(words).collect()
    }
}

fn one_line(text: &str) -> String {
    printable(&text.replace('\n', " ")).into_owned()
}
