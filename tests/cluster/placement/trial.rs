//! Compares our findings about one scenario with what happened to it.

use std::{fmt, slice};

use serde_json::Value;
use storage_gate::rules;

use super::outcome::Outcome;
use super::scenario::{Form, Scenario};
use super::{causes, chance, manifests};
use rig::{Api, Cluster, Fields, Output, Run, binary};

pub struct Trial<'a> {
    scenario: &'a Scenario,
    outcome: Outcome,
    /// The API server's answers to PVCs that it refused.
    refusals: Vec<String>,
    check: Vec<Value>,
    admission: Vec<String>,
    doctor: Vec<Value>,
}

impl<'a> Trial<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let (refusals, check, admission, doctor) = Default::default();
        Self { scenario, outcome: Outcome::Runs, refusals, check, admission, doctor }
    }

    pub fn create(&mut self, api: &Api, objects: fn(&Scenario) -> Vec<Value>) {
        for object in objects(self.scenario) {
            let reply = api.create(&object);
            if reply.status == 403 && object["kind"] == "PersistentVolumeClaim" {
                self.refusals.push(reply.message());
            } else {
                reply.succeeds();
            }
            // The API server has warnings of its own.
            let is_ours = |warning: &String| rules::all().any(|rule| warning.contains(&format!("[{}]", rule.id)));
            self.admission.extend(reply.warnings.into_iter().filter(is_ours));
        }
    }

    /// The findings are those on all scenarios.
    pub fn conclude(&mut self, outcome: Outcome, check: &[Value], doctor: &[Value]) {
        let name = &self.scenario.name;
        let is_ours = |object: &Value| object["namespace"] == *name || object.text("/name").starts_with(name);
        let concerns_us = |finding: &&Value| is_ours(finding) || finding.items("/blocked").iter().any(is_ours);
        self.check = check.iter().filter(concerns_us).cloned().collect();
        self.doctor = doctor.iter().filter(concerns_us).cloned().collect();
        self.outcome = outcome;
    }

    pub fn is_stuck(&self) -> bool {
        matches!(self.outcome, Outcome::Stuck(_))
    }

    pub fn ran_by_chance(&self) -> bool {
        !self.is_stuck() && chance::could_stall(self.scenario)
    }

    /// The commands that reported no rule that explains what Kubernetes said.
    pub fn misses(&self) -> Vec<&'static str> {
        let Outcome::Stuck(said) = &self.outcome else { return Vec::new() };
        let rules = causes::rules_for(self.refusals.iter().chain(said));
        let explains = |finding: &Value| rules.contains(finding.text("/rule"));
        let warns = |warning: &String| rules.iter().any(|rule| warning.contains(&format!("[{rule}]")));
        // A PVC can come after its workload, and the API server explains its own refusals.
        let needs_no_warning =
            !self.refusals.is_empty() || self.scenario.volumes.iter().any(|volume| volume.form == Form::AbsentClaim);
        let silent = [
            ("check", !self.check.iter().any(explains)),
            ("admission", !self.admission.iter().any(warns) && !needs_no_warning),
            ("doctor", !self.doctor.iter().any(explains)),
        ];
        silent.into_iter().filter(|(_, is_silent)| *is_silent).map(|(who, _)| who).collect()
    }

    /// The commands with findings on a scenario that had to run. `doctor` must have none even if it ran by chance.
    pub fn false_alarms(&self) -> Vec<&'static str> {
        let had_to_run = !self.ran_by_chance();
        let objected = [
            ("check", had_to_run && !self.check.is_empty()),
            ("admission", had_to_run && !self.admission.is_empty()),
            ("doctor", !self.doctor.is_empty()),
        ];
        objected.into_iter().filter(|(_, objected)| *objected && !self.is_stuck()).map(|(who, _)| who).collect()
    }
}

/// A file for `check --whole-cluster`, with all that was said as comments.
impl fmt::Display for Trial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.scenario.name;
        match &self.outcome {
            Outcome::Runs => {
                writeln!(f, "# {name}: false alarm of {}\n# outcome: fine", self.false_alarms().join(", "))?
            }
            Outcome::Stuck(said) => {
                writeln!(f, "# {name}: missed by {}\n# outcome: stuck", self.misses().join(", "))?;
                self.refusals.iter().chain(said).try_for_each(|line| writeln!(f, "# said: {line}"))?;
            }
        }
        for (who, findings) in [("check", &self.check), ("doctor", &self.doctor)] {
            for finding in findings {
                writeln!(f, "# {who}: [{}] {}", finding.text("/rule"), finding.text("/message").replace('\n', " "))?;
            }
        }
        self.admission.iter().try_for_each(|warning| writeln!(f, "# admission: {warning}"))?;
        write!(f, "{}", manifests::whole_cluster(slice::from_ref(self.scenario)))
    }
}

pub fn checks_findings(cluster: &Cluster, scenarios: &[Scenario]) -> Vec<Value> {
    let file = cluster.scratch().write("scenarios.yaml", manifests::whole_cluster(scenarios));
    findings(&cluster.command(binary()).args(["check", "--whole-cluster", "--format=json", &file]).run())
}

pub fn doctors_errors(cluster: &Cluster) -> Vec<Value> {
    let mut all = findings(&cluster.command(binary()).args(["doctor", "--format=json"]).run());
    all.retain(|finding| finding["severity"] == "deny");
    all
}

fn findings(output: &Output) -> Vec<Value> {
    assert!(matches!(output.code, Some(0 | 1)), "`{}` failed:\n{}", output.command, output.text());
    serde_json::from_str::<Value>(&output.stdout).unwrap().items("/findings").to_vec()
}
