//! The JSON of `check`, with a few more keys.

use std::io::{self, Write};

use serde::Serialize;

use crate::doctor::facts::{GateState, NotChecked};
use crate::doctor::problem::{Blocked, Diagnosis, PinnedPod, Problem, commands_in_order};
use crate::output::JsonFinding;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output<'a> {
    findings: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    exempted: Vec<Entry<'a>>,
    gate: &'static str,
    not_checked: Vec<NotChecked>,
    waiting_pods: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cannot_move: Option<&'a [PinnedPod]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(flatten)]
    finding: JsonFinding<'a>,
    blocked: &'a [Blocked],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    after_upgrade: bool,
}

pub fn write_json(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    let mut not_checked = diagnosis.not_checked.clone();
    let gate = match &diagnosis.gate {
        GateState::Reached => "reached",
        GateState::NotInstalled => "not-installed",
        GateState::CannotRead(..) => "cannot-read",
        GateState::Unreachable(..) => "unreachable",
        GateState::NotChecked(reason) => {
            not_checked.push(NotChecked { kind: "storage-gate", reason: reason.clone() });
            "not-checked"
        }
    };
    let later = diagnosis.after_upgrade().iter().map(|problem| Entry { after_upgrade: true, ..entry(problem) });
    let output = Output {
        findings: diagnosis.problems.iter().map(entry).chain(later).collect(),
        exempted: diagnosis.exempted.iter().map(entry).collect(),
        gate,
        not_checked,
        waiting_pods: diagnosis.waiting_pods,
        cannot_move: diagnosis.pinned_pods.as_deref(),
    };
    serde_json::to_writer_pretty(&mut *out, &output)?;
    writeln!(out)
}

fn entry(problem: &Problem) -> Entry<'_> {
    let commands: Vec<_> = commands_in_order(&[problem]).iter().map(|command| command.to_string()).collect();
    let steps = commands.iter().chain(&problem.fix.alternatives);
    let fix = steps.fold(problem.fix.summary.clone(), |fix, step| fix + "\n" + step);
    Entry {
        finding: JsonFinding { fix, commands, ..JsonFinding::new(problem) },
        blocked: &problem.blocked,
        after_upgrade: false,
    }
}
