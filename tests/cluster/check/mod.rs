//! `check` with a real API server and real Helm.

mod chart;
mod flux_values;
mod forced;
mod leaks;
mod live;
mod local_charts;
mod mutations;
mod replay;
mod user;

use std::process::Command;

use serde_json::Value;

use rig::{Output, Run};

/// The findings of `check`, given standard input.
#[derive(Debug)]
struct Checked {
    findings: Vec<Value>,
    output: Output,
}

impl Checked {
    fn of(mut command: Command, flags: &[&str], input: &str) -> Self {
        let output = command.args(["check", "--format=json", "-"]).args(flags).run_with_input(input);
        let json: Value = serde_json::from_str(&output.stdout).unwrap_or_default();
        Self { findings: json["findings"].as_array().cloned().unwrap_or_default(), output }
    }

    fn rules(&self) -> Vec<&str> {
        self.findings.iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn is_clean(&self) -> &Output {
        assert!(self.findings.is_empty() && self.output.success(), "{}", self.output.text());
        &self.output
    }

    /// Asserts that there is just this one finding.
    #[track_caller]
    fn finds(&self, rule: &str, path: &str, words: &str) -> &Value {
        assert_eq!(self.rules(), [rule], "{}", self.output.text());
        let finding = &self.findings[0];
        assert_eq!(finding["path"], path);
        let says = |field: &str| finding[field].as_str().unwrap().contains(words);
        assert!(says("message") || says("fix"), "{words:?} is missing from {finding:#}");
        finding
    }
}
