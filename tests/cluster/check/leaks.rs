//! No value gets into what `check --chart`, the server or `doctor` prints, except the value of a finding's own field.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use storage_gate::rules;

use super::user::{User, shop};
use rig::markers::{self, assert_none_in_any_format, assert_none_leaks};
use rig::objects::{self, With};
use rig::{Cluster, Helm, Kubernetes, Run, assert_contains, binary, eventually, repository};

fn planted(example: &str) -> Vec<Vec<Value>> {
    let mut variants = vec![markers::beside_the_values(example), markers::in_every_value(example)];
    variants.dedup();
    variants
}

#[test]
fn no_chart_example_shows_a_marker() {
    let user = User::with(Helm::V4);
    for example in rules::all().map(|rule| rule.example.bad()).filter(|example| example.contains("--chart")) {
        for input in planted(&example).iter().flat_map(|objects| markers::in_both_styles(objects)) {
            assert_none_in_any_format(|format| {
                let output =
                    user.command().args(["check", "-", "--chart", &shop(), "--format", format]).run_with_input(&input);
                assert_ne!(output.code, Some(2), "{}", output.text());
                output.text()
            });
        }
    }
}

/// The password inline, as a Secret's key, and in a Secret's values.
fn releases(mode: &str, password: &str) -> [String; 3] {
    let release = objects::helm_release("shop", "app").with(json!({"spec": {"values": {"mode": mode}}}));
    let data = json!({"password": password, "values.yaml": json!({"password": password}).to_string()});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, "stringData": data});
    let from = json!({"kind": "Secret", "name": "login"});
    let key = from.clone().with(json!({"valuesKey": "password", "targetPath": "password"}));
    [json!({"values": {"password": password}}), json!({"valuesFrom": [key]}), json!({"valuesFrom": [from]})]
        .map(|spec| format!("{}\n{secret}", release.clone().with(json!({"spec": spec}))))
}

#[test]
fn helms_errors_and_rendered_fields_show_no_value() {
    let (chart, password) = (repository("tests/fixtures/charts/leaky"), "CANARY\"13\\{{x");
    let encoded = BASE64_STANDARD.encode("CANARY").to_lowercase();
    for user in User::each() {
        for (mode, words) in [
            ("quote", &["templates/a.yaml:1: bad password ***"][..]),
            ("plain", &["templates/a.yaml:2: bad password ***"]),
            ("encoded", &["bad password ***"]),
            ("range", &["templates/a.yaml:3: <.Values.password>: range can't iterate over ***"]),
            ("tpl", &["templates/a.yaml:4: <tpl .Values.password .>: error calling tpl"]),
            ("dial", &["[chart-render]", "probe must not dial tcp ports"]),
            ("alias", &["templates/a.yaml: YAML parse error"]),
            ("claim", &["[invalid-field]", "PersistentVolumeClaim \"c\", at spec.storageClassName"]),
            ("class", &["renders a StorageClass, at parameters.throughput", "reclaimPolicy is a top-level field"]),
        ] {
            // In a rendered field, `{{` would make it a placeholder.
            let password = if ["claim", "class"].contains(&mode) { &password[..10] } else { password };
            let inputs = releases(mode, password);
            let as_text = inputs.iter().zip(&["text"; 3]);
            // Each run starts Helm several times, so the other formats take one input each.
            let as_data = inputs.iter().zip(&["json", "sarif", "github"]).filter(|_| user.helm == Helm::V4);
            for (input, format) in as_text.chain(as_data) {
                let output =
                    user.command().args(["check", "-", "--chart", &chart, "--format", format]).run_with_input(input);
                let text = output.text();
                assert_eq!(output.code, Some(1), "{text}");
                assert_contains(&text, if *format == "text" { words } else { &[] });
                assert_none_leaks(&text);
                assert!(!text.to_lowercase().contains(&encoded), "{text}");
            }
        }
    }
}

#[test]
fn a_secrets_value_or_key_stays_out_of_findings_on_other_objects() {
    let (user, chart) = (User::with(Helm::V4), repository("tests/fixtures/charts/leaky"));
    let check = |input: &str| {
        user.command().args(["check", "-", "--whole-cluster", "--chart", &chart]).run_with_input(input).text()
    };
    let output = check(&releases("claim", "canary14")[1]);
    assert_contains(&output, &["[class-not-found]"]);
    assert_none_leaks(&output);

    let output =
        check(&format!("{}\n{}", releases("class", "CANARY")[1], objects::claim_of_class("shop", "data", "none")));
    assert_contains(&output, &["There is no StorageClass \"none\"", "Existing classes: \"hidden-"]);

    let output = check(&releases("", "a,canary=b")[1]);
    assert_contains(&output, &["[chart-unknown-value]"]);
    assert_none_leaks(&output);
}

/// Creates the objects, and removes them after `then`. Returns all that storage-gate said.
fn replay(cluster: &Cluster, objects: &[Value], then: impl Fn()) -> Vec<String> {
    let (api, mut said) = (cluster.api().as_manager("kubectl-create"), Vec::new());
    for namespace in objects.iter().filter_map(|object| object["metadata"]["namespace"].as_str()) {
        api.apply(&objects::namespace(namespace)).succeeds();
    }
    let objects: Vec<_> = objects.iter().filter(|object| object["kind"] != "Namespace").collect();
    for object in &objects {
        let reply = api.create(object);
        if let Some(status) = object.get("status").filter(|_| reply.success()) {
            api.set_status(object, status);
        }
        // We cannot change what Kubernetes' own errors show.
        said.extend(reply.text.contains("admission webhook").then(|| reply.message()));
        said.extend(reply.warnings);
    }
    then();
    objects.iter().for_each(|object| drop(api.delete(object)));
    said
}

#[test]
fn no_example_gets_a_marker_into_a_response_an_event_the_log_or_doctor() {
    let cluster = Cluster::builder(Kubernetes::V1_34)
        .api_server_flag("--disable-admission-plugins=StorageObjectInUseProtection")
        .start();
    cluster.install_flux_crds();
    let mut gate = cluster.gate().arg("--hold=0s").start();
    let examples = rules::all().filter(|rule| rule.id != "duplicate-key").map(|rule| rule.example.bad());
    let mut examples: Vec<_> = examples.flat_map(|example| planted(&example)).collect();
    examples.retain(|objects| json!(objects).to_string().contains(markers::MARKER));

    let mut said: Vec<_> = examples.iter().flat_map(|objects| replay(&cluster, objects, || ())).collect();
    assert_contains(
        &said.concat(),
        &["denied the request", "[misplaced-field]", "[values-not-a-map]", "[value-not-text]"],
    );
    let events =
        || cluster.api().list("/api/v1/events").iter().map(|event| event["message"].to_string()).collect::<Vec<_>>();
    eventually("the denials have their Events", || events().concat().contains("values-not-a-map"));
    let mut log = gate.log();

    // In a trial everything is stored, and so reaches doctor.
    gate.restart_with(&[&format!("--config={}", cluster.scratch().write("trial.yaml", "mode: warn"))]);
    let reports = std::cell::RefCell::new(String::new());
    for objects in &examples {
        said.extend(replay(&cluster, objects, || {
            for (format, separator) in [("--format=text", "\n\n"), ("--format=json", "\n    },")] {
                let output = cluster.command(binary()).args(["doctor", format]).run();
                assert_ne!(output.code, Some(2), "{}", output.text());
                output.text().split(separator).for_each(assert_none_leaks);
                reports.borrow_mut().push_str(&output.stdout);
            }
        }));
    }
    assert_contains(&reports.borrow(), &["misplaced-field", "values-not-a-map"]);
    log.push_str(&gate.log());
    assert_contains(&log, &["misplaced-field"]);
    said.iter().chain(&events()).map(String::as_str).chain(log.lines()).for_each(assert_none_leaks);
}
