//! `storage-gate doctor` on clusters that were broken on purpose. Where it can, a test runs the suggested commands.

mod access;
mod claims;
mod flux;
mod gate;
mod helm;
mod nodes;
mod one_pod;
mod pods;
mod safety;
mod values;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use rig::{Cluster, Output, Run, assert_contains, binary, eventually, objects, repository};

fn run(cluster: &Cluster, args: &[&str]) -> Output {
    cluster.command(binary()).arg("doctor").args(args).run()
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

    #[track_caller]
    fn finding(&self, rule: &str, name: &str) -> &Value {
        let found = self.findings().find(|finding| finding["name"] == name && finding["rule"] == rule);
        found.unwrap_or_else(|| panic!("no {rule} on {name} in {:#}", self.0))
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

/// Our own repairs get `--yes`, as there is no terminal to ask on.
fn shell(cluster: &Cluster, line: &str) -> Output {
    let line =
        format!("PATH=$0:$PATH; {}", line.replace(" --fix", " --fix --yes").replace(" restore ", " restore --yes "));
    let folder = std::path::Path::new(binary()).parent().unwrap();
    cluster.command("sh").args(["-c", &line]).arg(folder).current_dir(cluster.scratch().root()).run()
}

/// Every class, PVC and PV, and which PV each PVC has.
fn storage(cluster: &Cluster) -> BTreeSet<String> {
    let paths =
        ["/apis/storage.k8s.io/v1/storageclasses", "/api/v1/persistentvolumeclaims", "/api/v1/persistentvolumes"];
    let mut kept = BTreeSet::new();
    for (path, object) in
        paths.iter().flat_map(|path| cluster.api().list(path).into_iter().map(move |object| (path, object)))
    {
        let meta = &object["metadata"];
        if meta["deletionTimestamp"].is_null() {
            kept.insert(format!("{path} {} {}", meta["namespace"], meta["name"]));
            kept.extend(object["spec"]["volumeName"].as_str().map(|volume| format!("{} has {volume}", meta["uid"])));
        }
    }
    kept
}

/// Runs a line that may fail, and must lose nothing.
#[track_caller]
fn harmlessly(cluster: &Cluster, line: &str) -> Output {
    let before = storage(cluster);
    let output = shell(cluster, line);
    let after = storage(cluster);
    assert!(after.is_superset(&before), "{line}\nlost {:?}:\n{}", before.difference(&after), output.text());
    output
}

/// Runs each command as it is printed, and then again. No Flux runs here.
#[track_caller]
fn run_fix(cluster: &Cluster, finding: &Value) {
    for command in commands(finding).into_iter().filter(|command| !command.starts_with("flux ")) {
        assert!(![" && ", " | ", ";", "\n"].iter().any(|joint| command.contains(joint)), "{command}");
        harmlessly(cluster, command).succeeds();
        harmlessly(cluster, command);
    }
}

/// For a command that opens an editor: it does nothing until `script`, for sed, makes the right edit.
#[track_caller]
fn fix_by_hand(cluster: &Cluster, finding: &Value, object: &Value, script: &str) {
    let [command] = commands(finding)[..] else { panic!("not one command in {finding:#}") };
    let uid = || cluster.api().read(object).succeeds()["metadata"]["uid"].take();
    let before = uid();
    harmlessly(cluster, command).fails_with(&["no terminal for an editor"]);
    for editor in ["true", "false", "sed -i d", "sed -i s/name:.*/name:\\\\x20other/"] {
        harmlessly(cluster, &format!("EDITOR='{editor}' {command}")).fails_with(&["nothing was changed"]);
        assert_eq!(uid(), before, "{editor}");
    }
    let edit = format!("EDITOR='sed -i {script}' {command}");
    harmlessly(cluster, &edit).succeeds();
    let after = uid();
    harmlessly(cluster, &edit).succeeds_with(&["nothing that --fix can repair"]);
    assert!(after != before && after == uid());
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
    let meta = &stored["metadata"];
    let event = json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"namespace": meta["namespace"], "generateName": "provisioning-"},
        "involvedObject": {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "namespace": meta["namespace"], "name": meta["name"], "uid": meta["uid"]},
        "type": "Warning",
        "reason": "ProvisioningFailed",
        "message": error,
        "lastTimestamp": time,
    });
    cluster.api().create(&event).succeeds();
}
