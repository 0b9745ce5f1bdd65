//! SARIF 2.1.0.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::report::{Report, in_full};
use crate::model::Severity;
use crate::rules::{self, Finding, Rule};

/// Results are written one by one, because one JSON tree of them all would be several times the size of the input.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let rules: Vec<_> = rules::all().map(descriptor).collect();
    let tool = json!({"driver": {"name": "storage-gate", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let failures = report.failures.iter().map(|failure| {
        let location = location(&failure.file, failure.position.map(|at| (at.line, at.column)));
        json!({"level": "error", "message": {"text": failure.cause}, "locations": [location]})
    });
    let notes = report.notes.iter().map(|note| json!({"level": "note", "message": {"text": note}}));
    let invocation = json!({
        "executionSuccessful": report.failures.is_empty(),
        "toolExecutionNotifications": failures.chain(notes).collect::<Vec<_>>(),
    });
    writeln!(out, r#"{{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{{"#)?;
    write!(out, r#""tool":{tool},"invocations":[{invocation}],"columnKind":"unicodeCodePoints","results":["#)?;
    for (index, finding) in report.findings.iter().chain(&report.exempted).enumerate() {
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, result(finding))?;
    }
    writeln!(out, "\n]}}]}}")
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": format!("{}\n\n{}", rule.explanation, rule.example.diff())},
    })
}

fn result(finding: &Finding) -> Value {
    let mut result = json!({
        "ruleId": finding.rule.id,
        "level": if finding.severity == Severity::Deny { "error" } else { "warning" },
        "message": {"text": in_full(finding)},
        "locations": finding.location.iter().map(|at| location(&at.file, Some((at.line, at.column)))).collect::<Vec<_>>(),
    });
    if let Some(exemption) = &finding.exemption {
        // Use the level `note`, so that the result fails nothing in a tool that ignores suppressions.
        result["level"] = "note".into();
        result["suppressions"] = json!([{"kind": "inSource", "justification": format!("Exempted {exemption}")}]);
    }
    result
}

fn location(file: &str, at: Option<(usize, usize)>) -> Value {
    let mut physical = json!({"artifactLocation": {"uri": uri(file)}});
    if let Some((line, column)) = at {
        physical["region"] = json!({"startLine": line, "startColumn": column});
    }
    json!({"physicalLocation": physical})
}

fn uri(file: &str) -> String {
    let escaped = file.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    (if file.starts_with('/') { "file://" } else { "" }).to_owned() + &escaped.collect::<String>()
}
