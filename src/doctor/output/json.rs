//! The JSON of `check`, with a few more keys.

use std::io::{self, Write};

use serde::Serialize;

use crate::doctor::facts::{GateState, NotChecked};
use crate::doctor::problem::{Blocked, Diagnosis, Problem, commands_in_order};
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
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    finding: JsonFinding<'a>,
    blocked: &'a [Blocked],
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
    let [findings, exempted] = [&diagnosis.problems, &diagnosis.exempted].map(|all| all.iter().map(entry).collect());
    serde_json::to_writer_pretty(
        &mut *out,
        &Output { findings, exempted, gate, not_checked, waiting_pods: diagnosis.waiting_pods },
    )?;
    writeln!(out)
}

fn entry(problem: &Problem) -> Entry<'_> {
    let commands: Vec<_> = commands_in_order(&[problem]).iter().map(|command| command.to_string()).collect();
    let steps = commands.iter().chain(&problem.fix.alternatives);
    let fix = steps.fold(problem.fix.summary.clone(), |fix, step| fix + "\n" + step);
    Entry { finding: JsonFinding { fix, commands, ..JsonFinding::new(problem) }, blocked: &problem.blocked }
}
