//! `storage-gate doctor` on clusters that were broken on purpose. Where it can, a test runs the suggested commands.

mod access;
mod claims;
mod flux;
mod gate;
mod helm;

use serde_json::{Value, json};

use crate::rig::{BINARY, Cluster, Output, Run, assert_contains, eventually, objects, repository};

fn run(cluster: &Cluster, args: &[&str]) -> Output {
    cluster.command(BINARY).arg("doctor").args(args).run()
}

/// The JSON output, once its exit code is known to match.
struct Report(Value);

#[track_caller]
fn doctor(cluster: &Cluster, args: &[&str]) -> Report {
    let output = run(cluster, &[args, &["--format=json"]].concat());
    let report = Report(serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.text())));
    assert_eq!(output.code, Some(i32::from(!report.ids("deny").is_empty())), "{}", output.text());
    report
}

impl Report {
    fn findings(&self) -> impl Iterator<Item = &Value> {
        self.0["findings"].as_array().unwrap().iter()
    }

    /// `RULE NAME` for each finding of this severity, sorted.
    fn ids(&self, severity: &str) -> Vec<String> {
        let findings = self.findings().filter(|finding| finding["severity"] == severity);
        let mut ids: Vec<_> =
            findings.map(|finding| format!("{} {}", text(finding, "rule"), text(finding, "name"))).collect();
        ids.sort();
        ids
    }

    #[track_caller]
    fn has_exactly(&self, errors: &[&str], warnings: &[&str]) -> &Self {
        assert_eq!(self.ids("deny"), errors, "{:#}", self.0);
        assert_eq!(self.ids("warn"), warnings, "{:#}", self.0);
        self
    }

    /// The one error about the object of this name, whose message has these parts.
    #[track_caller]
    fn error(&self, name: &str, parts: &[&str]) -> &Value {
        let found = self.findings().find(|finding| finding["name"] == name && finding["severity"] == "deny");
        let finding = found.unwrap_or_else(|| panic!("no error about {name} in {:#}", self.0));
        assert_contains(text(finding, "message"), parts);
        finding
    }
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

fn blocked(finding: &Value) -> Vec<&str> {
    finding["blocked"].as_array().unwrap().iter().map(|blocked| text(blocked, "name")).collect()
}

fn commands(finding: &Value) -> Vec<&str> {
    finding["commands"].as_array().unwrap().iter().map(|command| command.as_str().unwrap()).collect()
}

fn shell(cluster: &Cluster, line: &str) -> Output {
    cluster.command("sh").args(["-c", line]).current_dir(cluster.scratch().root()).run()
}

#[track_caller]
fn mend(cluster: &Cluster, finding: &Value) {
    for command in commands(finding) {
        shell(cluster, command).succeeds();
    }
}

fn install(cluster: &Cluster, release: &str, chart: &str, flags: &[&str]) -> Output {
    let chart = repository(&format!("tests/fixtures/charts/{chart}"));
    cluster.helm(&[&["install", release, &chart], flags].concat())
}

fn wait_for_claim(cluster: &Cluster, namespace: &str, name: &str) {
    eventually(&format!("the claim {name} exists"), || cluster.api().read(&objects::claim(namespace, name)).success());
}

/// Does what a CSI provisioner does when its driver returns an error.
fn fail_provisioning(cluster: &Cluster, claim: &Value, time: &str, error: &str) {
    let stored = cluster.api().read(claim).succeeds();
    let (meta, class) = (&stored["metadata"], &stored["spec"]["storageClassName"]);
    let event = json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"namespace": meta["namespace"], "generateName": "provisioning-"},
        "involvedObject": {"kind": "PersistentVolumeClaim", "namespace": meta["namespace"], "name": meta["name"], "uid": meta["uid"]},
        "type": "Warning",
        "reason": "ProvisioningFailed",
        "message": format!("failed to provision volume with StorageClass {class}: {error}"),
        "lastTimestamp": time,
    });
    cluster.api().create(&event).succeeds();
}
