//! Tests that depend on the clock or on scale. The other tests are in tests/cluster/doctor.

use serde_json::{Value, json};

use super::diagnose;
use crate::doctor::facts::Facts;
use crate::doctor::problem::{Diagnosis, Problem};
use crate::engine::Config;
use crate::model::{DEFAULT_MARKER, Kind, Severity, Version};

const EPOCH: &str = "1970-01-01T00:00:00Z";

/// The problems of a cluster in which these objects were created `age` seconds ago.
pub(super) fn problems(age: i64, objects: impl IntoIterator<Item = (Kind, Value)>) -> Vec<Problem> {
    problems_under("", age, objects)
}

fn problems_under(config: &str, age: i64, objects: impl IntoIterator<Item = (Kind, Value)>) -> Vec<Problem> {
    diagnosis(config, age, objects).problems
}

fn diagnosis(config: &str, age: i64, objects: impl IntoIterator<Item = (Kind, Value)>) -> Diagnosis {
    let mut facts = Facts::new(Version::CURRENT, None);
    for kind in [Kind::StorageClass, Kind::PersistentVolume, Kind::CSIDriver, Kind::CSINode, Kind::HelmRelease] {
        facts.cluster.store.set_complete(kind, true);
    }
    for (kind, mut object) in objects {
        object["metadata"]["namespace"] = "shop".into();
        object["metadata"]["creationTimestamp"] = EPOCH.into();
        let json = object.to_string();
        assert!(if kind == Kind::Secret { facts.helm.add(kind, &json) } else { facts.add(kind, &json) });
    }
    diagnose(&facts, &Config::parse(config).unwrap(), age)
}

fn rules(age: i64, objects: &[(Kind, Value)]) -> Vec<&'static str> {
    problems(age, objects.to_vec()).iter().map(|problem| problem.rule.id).collect()
}

fn class(provisioner: &str, mode: &str) -> (Kind, Value) {
    (Kind::StorageClass, json!({"metadata": {"name": "disk"}, "provisioner": provisioner, "volumeBindingMode": mode}))
}

fn claim(phase: &str, volume: &str) -> (Kind, Value) {
    let spec = json!({"storageClassName": "disk", "volumeName": volume});
    (Kind::PersistentVolumeClaim, json!({"metadata": {"name": "data"}, "spec": spec, "status": {"phase": phase}}))
}

fn release(name: usize, on: usize, conditions: Value) -> (Kind, Value) {
    let spec = json!({"dependsOn": [{"name": format!("r{on}")}]});
    (
        Kind::HelmRelease,
        json!({"metadata": {"name": format!("r{name}")}, "spec": spec, "status": {"conditions": conditions}}),
    )
}

#[test]
fn silence_becomes_a_fault_after_two_minutes_unless_a_pod_is_awaited() {
    let immediate = [class("example.com/nfs", "Immediate"), claim("Pending", "")];
    assert_eq!(rules(100, &immediate), [""; 0]);
    assert_eq!(rules(130, &immediate), ["claim-pending"]);
    assert_eq!(rules(86_400, &[class("example.com/nfs", "WaitForFirstConsumer"), claim("Pending", "")]), [""; 0]);
}

#[test]
fn a_missing_driver_is_told_once_and_is_an_error_only_if_a_claim_hangs() {
    for (mode, blocked) in [("Immediate", 1), ("WaitForFirstConsumer", 0)] {
        let found = problems(0, [class("ebs.csi.aws.com", mode), claim("Pending", "")]);
        let [problem] = found.as_slice() else { panic!("{found:?}") };
        assert_eq!((problem.rule.id, problem.blocked.len()), ("provisioner-not-installed", blocked));
        assert_eq!(problem.severity, Severity::deny_if(blocked > 0));
    }
}

#[test]
fn a_claim_that_points_at_a_volume_is_never_replaced() {
    let volume = |spec| (Kind::PersistentVolume, json!({"metadata": {"name": "precious"}, "spec": spec}));
    let (kind, mut unnamed) = claim("Pending", "");
    unnamed["metadata"]["uid"] = "1".into();
    let tied = json!({"capacity": {"storage": "1Gi"}, "claimRef": {"namespace": "shop", "name": "data", "uid": "1"}});
    unnamed["spec"]["resources"] = json!({"requests": {"storage": "2Gi"}});
    for (claim, volume, rule) in [
        (claim("Lost", "precious"), volume(json!({})), "claim-lost"),
        (claim("Pending", "precious"), volume(json!({"storageClassName": "other"})), "volume-cannot-bind"),
        ((kind, unnamed), volume(tied), "no-matching-volume"),
    ] {
        let found = problems(0, [class("kubernetes.io/no-provisioner", "Immediate"), claim, volume]);
        let [problem] = found.as_slice() else { panic!("{found:?}") };
        assert_eq!((problem.rule.id, &*lines(problem).concat()), (rule, "kubectl describe pvc data -n shop"));
    }
}

#[test]
fn a_release_that_stays_pending_was_interrupted() {
    let revision = |version, status| {
        (Kind::Secret, json!({"metadata": {"labels": {"name": "web", "version": version, "status": status}}}))
    };
    let history = [revision("10", "pending-upgrade"), revision("9", "failed")];
    assert_eq!(rules(600, &history), [""; 0]);
    assert_eq!(
        lines(&problems(3600, history)[0]),
        ["kubectl delete secret -l 'owner=helm,name=web,version=10,status=pending-upgrade' -n shop"]
    );
}

#[test]
fn releases_without_a_status_show_their_cycle_once_and_later_a_missing_controller() {
    let cycle = [release(0, 1, json!([])), release(1, 0, json!([]))];
    assert_eq!(rules(10, &cycle), ["dependency-cycle"]);
    assert_eq!(rules(3600, &cycle), ["flux-not-running", "flux-not-running", "dependency-cycle"]);
}

#[test]
fn a_long_chain_is_one_problem() {
    let waiting = json!([{"type": "Ready", "status": "False", "reason": "DependencyNotReady"}]);
    let found = problems(0, (1..=300).map(|number| release(number, number - 1, waiting.clone())));
    let [problem] = found.as_slice() else { panic!("{} problems", found.len()) };
    assert_eq!((problem.rule.id, problem.blocked.len(), problem.blocked[298].depth), ("missing-dependency", 299, 298));
}

#[test]
fn a_claim_whose_class_cannot_be_read_is_judged_by_its_own_marks() {
    let examine = |annotations: Value| {
        let (kind, mut claim) = claim("Pending", "");
        claim["metadata"] = json!({"name": "data", "creationTimestamp": EPOCH, "annotations": annotations});
        let mut facts = Facts::new(Version::CURRENT, None);
        facts.add(kind, &claim.to_string());
        let diagnosis = diagnose(&facts, &Config::parse("").unwrap(), 3600);
        (diagnosis.problems.first().map(|problem| problem.rule.id), diagnosis.waiting_claims)
    };
    assert_eq!(examine(json!({})), (None, 0));
    assert_eq!(examine(json!({"volume.kubernetes.io/storage-provisioner": "nfs"})), (Some("claim-pending"), 0));
}

#[test]
fn doctors_own_rules_follow_the_policy_but_a_trial_hides_nothing() {
    let severities = |config: &str, ignored: &str| {
        let (kind, mut pending) = claim("Pending", "");
        pending["metadata"]["annotations"] = json!({"storage-gate.dev/ignore": ignored});
        let found = problems_under(config, 3600, [class("example.com/nfs", "Immediate"), (kind, pending)]);
        found.iter().map(|problem| problem.severity).collect::<Vec<_>>()
    };
    assert_eq!(severities("mode: warn", ""), [Severity::Deny]);
    assert_eq!(severities("rules: {claim-pending: warn}", ""), [Severity::Warn]);
    assert_eq!(severities("rules: {claim-pending: 'off'}", ""), []);
    assert_eq!(severities("", "claim-pending"), []);
}

#[test]
fn an_exemption_of_doctors_own_rule_is_listed_until_it_ends() {
    const DAY: i64 = 86_400;
    let at = |now| {
        let (kind, mut pending) = claim("Pending", "");
        pending["metadata"]["annotations"] = json!({
            "storage-gate.dev/ignore": "claim-pending",
            "storage-gate.dev/ignore-until": "1970-01-02",
            "storage-gate.dev/ignore-reason": "the NAS is on order",
        });
        diagnosis("", now, [class("example.com/nfs", "Immediate"), (kind, pending)])
    };
    let before = at(DAY - 1);
    let listed = before.exempted.iter().map(|it| format!("{} {}", it.rule.id, it.exemption.as_ref().unwrap()));
    assert_eq!(
        Vec::from_iter(listed),
        ["claim-pending by the object until 1970-01-02T00:00:00Z: \"the NAS is on order\""]
    );
    assert!(!before.has_errors());

    let after = at(DAY);
    assert!(after.has_errors() && after.exempted.is_empty());
    assert!(
        after.problems[0].message.ends_with(". Its exemption ended at 1970-01-02T00:00:00Z."),
        "{:?}",
        after.problems
    );
}

#[test]
fn a_misspelt_rule_is_found_on_a_namespace() {
    let namespace = json!({"metadata": {"name": "shop", "annotations": {"storage-gate.dev/ignore": "claim-pendnig"}}});
    let found = problems(0, [(Kind::Namespace, namespace)]);
    assert!(found[0].message.contains("Did you mean \"claim-pending\"?"), "{found:?}");
    assert_eq!(lines(&found[0]), ["kubectl edit namespace shop"]);
}

fn commands(objects: impl IntoIterator<Item = (Kind, Value)>) -> Vec<String> {
    problems(0, objects).iter().flat_map(lines).collect()
}

pub(super) fn lines(problem: &Problem) -> Vec<String> {
    problem.fix.commands.iter().map(ToString::to_string).collect()
}

#[test]
fn advice_ends_in_one_default_class_that_works() {
    let marked = |name: &str, provisioner: &str, marker: &str| {
        let metadata = json!({"name": name, "annotations": {DEFAULT_MARKER: marker}});
        (Kind::StorageClass, json!({"metadata": metadata, "provisioner": provisioner}))
    };
    let changes = |classes: [(Kind, Value); 2]| {
        let classless = json!({"metadata": {"name": "data"}, "status": {"phase": "Pending"}});
        let named =
            json!({"metadata": {"name": "other"}, "spec": {"storageClassName": "aa"}, "status": {"phase": "Pending"}});
        let claims = [classless, named].map(|claim| (Kind::PersistentVolumeClaim, claim));
        let mut all = commands(classes.into_iter().chain(claims));
        all.retain(|command| command.contains(DEFAULT_MARKER));
        all.concat().replace(DEFAULT_MARKER, "M")
    };
    let (works, broken) = ("example.com/nfs", "ebs.csi.aws.com");
    let marks_b = "kubectl annotate storageclass b M=true --overwrite";
    assert_eq!(changes([marked("a", broken, "True"), marked("b", works, "false")]), marks_b);
    assert_eq!(changes([marked("a", broken, "True"), marked("b", works, "True")]), marks_b);
    assert_eq!(changes([marked("b", works, "True"), marked("c", works, "True")]), marks_b);
    assert_eq!(
        changes([marked("b", works, "True"), marked("c", works, "true")]),
        "kubectl patch storageclass b -p 'metadata: {annotations: {M: null}}'"
    );
    assert_eq!(
        changes([marked("a", broken, "true"), marked("b", works, "true")]),
        "kubectl annotate storageclass a M=false --overwrite"
    );
}

#[test]
fn flux_is_not_told_to_go_on_where_it_could_delete_a_bound_claim() {
    let (kind, mut bound) = claim("Bound", "precious");
    bound["metadata"]["annotations"] = json!({"meta.helm.sh/release-name": "r0"});
    let condition = |kind, status, reason| json!({"type": kind, "status": status, "reason": reason});
    let stalled =
        json!([condition("Stalled", "True", "RetriesExceeded"), condition("Ready", "False", "UpgradeFailed")]);
    let waiting = release(1, 0, json!([condition("Ready", "False", "DependencyNotReady")]));
    for (spec, command) in [
        (json!({"upgrade": {"remediation": {"strategy": "uninstall"}}}), "flux reconcile hr r0 -n shop --reset"),
        (json!({"suspend": true}), "flux resume hr r0 -n shop"),
    ] {
        let owner = json!({"metadata": {"name": "r0"}, "spec": spec, "status": {"conditions": stalled}});
        let releases = [(Kind::HelmRelease, owner), waiting.clone()];
        assert_eq!(commands(releases.clone()), [command]);
        let found = problems(0, releases.into_iter().chain([(kind, bound.clone())]));
        assert!(found[0].fix.summary.contains("PersistentVolumeClaim \"shop/data\""), "{found:?}");
        assert!(!lines(&found[0]).concat().contains("flux"), "{found:?}");
    }
}
