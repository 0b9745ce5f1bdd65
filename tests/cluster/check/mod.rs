//! `check` with a real API server and real Helm.

mod argocd;
mod argocd_sets;
mod chart;
mod checkout;
mod flux_values;
mod forced;
mod hostile_charts;
mod leaks;
mod live;
mod local_charts;
mod mutations;
mod overlays;
mod pull;
mod replay;
mod user;
mod values_files;

use std::process::Command;

use serde_json::Value;

use rig::{Output, Run, assert_contains};

/// The findings of `check`, given standard input.
#[derive(Debug)]
struct Checked {
    findings: Vec<Value>,
    output: Output,
}

impl Checked {
    fn of(mut command: Command, flags: &[&str], input: &str) -> Self {
        Self::read(command.args(["check", "--format=json", "-"]).args(flags).run_with_input(input))
    }

    fn read(output: Output) -> Self {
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

    /// Each finding as `RULE FILE:LINE`.
    fn places(&self) -> Vec<String> {
        let place =
            |it: &Value| format!("{} {}:{}", it["rule"].as_str().unwrap(), it["file"].as_str().unwrap(), it["line"]);
        self.findings.iter().map(place).collect()
    }

    /// Asserts that there is just this one finding, given as in [`Self::places`].
    #[track_caller]
    fn finds_at(&self, place: &str, words: &str) -> &Self {
        assert_eq!(self.places(), [place], "{}", self.output.text());
        assert_contains(
            &format!("{} {}", self.findings[0]["message"], self.findings[0]["fix"]).replace('\\', ""),
            &[words],
        );
        self
    }

    #[track_caller]
    fn notes(&self, words: &[&str]) -> &Self {
        assert_contains(&self.output.stderr, words);
        self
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
