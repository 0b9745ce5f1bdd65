//! A plan for programs.

use std::io::{self, Write};

use serde::Serialize;

use crate::output::JsonFinding;
use crate::plan::Plan;
use crate::plan::row::{Row, Verdict};

#[derive(Serialize)]
struct Output<'a> {
    claims: Vec<JsonRow<'a>>,
    findings: Vec<JsonFinding<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonRow<'a> {
    namespace: &'a str,
    name: &'a str,
    outcome: &'static str,
    by: Option<&'a str>,
    protected_by: Option<&'static str>,
    file: Option<&'a str>,
    line: Option<usize>,
    fails: bool,
    accepted: bool,
    size: &'a str,
    message: &'a str,
    fix: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    clusters: &'a [String],
}

pub fn write<'a>(plan: &'a Plan, out: &mut dyn Write) -> io::Result<()> {
    let as_json = |row: &'a Row| JsonRow {
        namespace: &row.claim.namespace,
        name: &row.claim.name,
        outcome: row.outcome.name(),
        by: row.by.as_deref(),
        protected_by: row.protected_by,
        file: row.location.as_ref().map(|at| &*at.file),
        line: row.location.as_ref().map(|at| at.line),
        fails: plan.fails(row),
        accepted: row.verdict == Verdict::Accepted,
        size: &row.size,
        message: &row.message,
        fix: row.fix.as_deref(),
        clusters: &row.clusters,
    };
    let findings = plan.report.findings.iter().map(JsonFinding::new).collect();
    let output = Output { claims: plan.rows.iter().map(as_json).collect(), findings, notes: &plan.report.notes };
    serde_json::to_writer_pretty(&mut *out, &output)?;
    writeln!(out)
}
