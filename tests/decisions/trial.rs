//! The mode of a namespace, what a trial marks, and when an exemption ends.

use serde_json::{Value, json};
use storage_gate::engine::Config;
use storage_gate::model::Kind;
use storage_gate::serve::admission::{Sources, Webhook};
use storage_gate::view::Store;

use crate::server::{Healthy, Lagging, answer, configured, review};
use crate::{claim, class, merged, object, rows, yaml};

const SHARED: &str = "accessModes: [ReadWriteMany]";

/// An EBS class, and the namespace "shop" with this metadata. `@` stands for `storage-gate.dev/`.
fn cluster(namespace: &str) -> Store {
    let mut store = crate::cluster([
        object(Kind::StorageClass, &class("ebs.csi.aws.com", "")),
        object(Kind::CSIDriver, &yaml("metadata: {name: ebs.csi.aws.com}")),
        object(Kind::Namespace, &with_metadata(json!({"metadata": {"name": "shop"}}), namespace)),
    ]);
    Kind::ALL.iter().for_each(|kind| store.set_complete(*kind, true));
    store
}

fn with_metadata(object: Value, metadata: &str) -> Value {
    merged(object, &format!("metadata: {{{}}}", metadata.replace('@', "storage-gate.dev/")))
}

fn create(claim: &Value, manager: &str, sources: &impl Sources, config: &str) -> Value {
    let options = format!("request: {{options: {{fieldManager: {manager}}}}}");
    let body = merged(review(Kind::PersistentVolumeClaim, claim), &options).to_string();
    answer(Webhook::Validate, body.as_bytes(), sources, &configured(config)).unwrap()
}

/// The result as the caller sees it.
fn verdict(response: &Value) -> &str {
    match (response["status"]["code"].as_u64(), response["warnings"][0].as_str()) {
        (Some(403), _) => "deny",
        (Some(_), _) => "hold",
        (None, Some(warning)) if warning.starts_with("would-") => &warning[.."would-deny".len()],
        (None, Some(_)) => "warn",
        (None, None) => "allow",
    }
}

#[track_caller]
fn assert_answer(case: &str, response: &Value, expected: &str, words: &str) {
    assert!(verdict(response) == expected && response.to_string().contains(words), "{case}\n{response:#}");
}

#[test]
fn a_trial_marks_what_this_caller_would_have_met() {
    // The PVC, the field manager, and the results when enforcing and in a trial.
    let table = "
accessModes: [ReadWriteMany] | helm | deny | would-deny
accessModes: [ReadWriteMany] | kube-controller-manager | deny | would-deny
storageClassName: null | kubectl | deny | would-deny
storageClassName: null | helm | hold | would-hold
storageClassName: null | kustomize-controller | warn | warn
storageClassName: absent | helm | warn | warn
 | helm | allow | allow
";
    for (line, cells) in rows(table) {
        for (config, expected) in [("", cells[2]), ("mode: warn", cells[3])] {
            assert_answer(line, &create(&claim(cells[0]), cells[1], &Healthy(&cluster("")), config), expected, "");
        }
    }
}

#[test]
fn a_trial_still_gives_its_class_to_a_claim_that_it_would_deny() {
    let restore = claim("storageClassName: null, dataSource: {kind: VolumeSnapshot, name: nightly}");
    let (body, store) =
        (review(Kind::PersistentVolumeClaim, &restore).to_string(), cluster("labels: {@default-class: disks}"));
    let [enforced, tried] = ["", "mode: warn"]
        .map(|config| answer(Webhook::Mutate, body.as_bytes(), &Healthy(&store), &configured(config)).unwrap());
    assert_answer("enforced", &enforced, "deny", "[dropped-data-source]");
    assert_answer("tried", &tried, "would-deny", "[dropped-data-source]");
    assert!(enforced["patch"].is_null() && tried["patch"].is_string());
}

#[test]
fn the_label_of_a_namespace_overrides_the_mode() {
    let table = r#"
enforce | warn | would-deny |
warn | enforce | deny |
enforce | Warn | deny | mode says \"Warn\", which changes nothing
warn | strict | would-deny | mode says \"strict\", which changes nothing
"#;
    for (line, cells) in rows(table) {
        let (store, config) = (cluster(&format!("labels: {{@mode: {}}}", cells[1])), format!("mode: {}", cells[0]));
        assert_answer(line, &create(&claim(SHARED), "helm", &Healthy(&store), &config), cells[2], cells[3]);
    }
}

#[test]
fn no_denial_rests_on_a_cached_namespace() {
    // The configuration, the namespace in the cache and in the cluster, and the result.
    let table = "
allowIgnoreAnnotation: false | | labels: {@mode: warn} | would-deny
{mode: warn, allowIgnoreAnnotation: false} | labels: {@mode: enforce} | | would-deny
mode: warn | | labels: {@mode: enforce} | deny
 | annotations: {@ignore: driver-refuses-claim, @ignore-until: '2020-01-01'} | annotations: {@ignore: driver-refuses-claim} | allow
";
    for (line, cells) in rows(table) {
        let sources = Lagging { seen: cluster(cells[1]), truth: cluster(cells[2]) };
        assert_answer(line, &create(&claim(SHARED), "helm", &sources, cells[0]), cells[3], "");
    }
}

#[test]
fn an_exemption_ends_as_its_date_begins() {
    // It is 2030-01-01T00:00:00Z. `allowIgnoreAnnotation`, `ignore-until` on the PVC and on its namespace (`-`: no
    // exemption, `ever`: no end), the result, and its words.
    let table = "
true | 2030-01-02 | - | allow |
true | 2030-01-01T00:00:01Z | - | allow |
true | 2030-01-01 | - | deny | Its exemption ended at 2030-01-01T00:00:00Z.
true | - | 2030-01-02 | allow |
true | - | 2030-01-01T01:00:00+01:00 | deny | The namespace's exemption ended at 2030-01-01T00:00:00Z.
true | 2029-01-01 | ever | allow |
true | ever | 2029-01-01 | allow |
true | soon | - | deny | Its exemption does not apply, as storage-gate.dev/ignore-until is not a date
true | ${END} | - | deny | [invalid-ignore-until]
true | - | 2030-13-01 | deny | The namespace's exemption does not apply
namespaces | ever | - | deny | count only on a namespace
namespaces | ever | 2030-01-02 | allow |
false | ever | ever | deny | [driver-refuses-claim]
";
    let annotations = |until: &str| match until {
        "-" => String::new(),
        "ever" => "annotations: {@ignore: driver-refuses-claim}".into(),
        _ => format!("annotations: {{@ignore: driver-refuses-claim, @ignore-until: '{until}'}}"),
    };
    for (line, cells) in rows(table) {
        let (claim, store) = (with_metadata(claim(SHARED), &annotations(cells[1])), cluster(&annotations(cells[2])));
        let response = create(&claim, "helm", &Healthy(&store), &format!("allowIgnoreAnnotation: {}", cells[0]));
        assert_answer(line, &response, cells[3], cells[4]);
    }
}

#[test]
fn the_choices_for_the_ignore_annotation_are_named() {
    let error = Config::parse("mode: warn\nallowIgnoreAnnotation: objects").err().unwrap().to_string();
    assert!(error.contains("true, false or namespaces") && error.contains("line 2"), "{error}");
    assert!(Config::parse("allowIgnoreAnnotation: no").is_ok());
}
