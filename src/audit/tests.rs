//! Tests of the pure parts. tests/cluster/audit tests the whole audit.

use super::ledger::Ledger;
use super::notice::{self, Notice, Objects};
use super::stored::{MAX_WRITES, Publication, Turns, Verb, Write};
use super::{events, reports};
use crate::cluster::events::MAX_NOTE_BYTES;
use crate::doctor::{self, Blocked, Facts, Problem};
use crate::model::Version;
use crate::prelude::*;
use crate::rules::Command;
use crate::rules::stuck::{claim_pending, provisioning_failed};

fn claim(name: &str) -> ObjectRef {
    ObjectRef::new(Kind::PersistentVolumeClaim, "shop", name)
}

fn failed(name: &str) -> Problem {
    Problem::new(&provisioning_failed::RULE, Severity::Deny, &claim(name), "It failed.")
        .fix("Look:", [Command::kubectl(["get", "pvc"])])
}

fn changed(mut problem: Problem, change: impl FnOnce(&mut Finding)) -> Problem {
    change(&mut problem.finding);
    problem
}

fn on_subject(problem: &Problem) -> Notice {
    let facts = Facts::new(Version::CURRENT, None);
    Notice { uid: "uid".into(), ..Notice::new(&problem.subject, problem, None, &Objects::of(&facts)) }
}

/// The notices for a cluster of these objects, an hour after they were created.
fn audit(objects: impl IntoIterator<Item = (Kind, Value)>) -> Vec<Notice> {
    let mut facts = Facts { is_for_tenants: true, ..Facts::new(Version::CURRENT, None) };
    Kind::listed().for_each(|kind| facts.cluster.store.set_complete(kind, true));
    for (kind, object) in objects {
        assert!(facts.add(kind, &object.to_string()), "{object}");
    }
    let config = Config::parse("").unwrap();
    notice::all(&doctor::diagnose(&facts, &config, 3600).problems, &Objects::of(&facts))
}

fn object(kind: Kind, namespace: &str, name: &str, spec: Value, status: Value) -> (Kind, Value) {
    let metadata =
        json!({"namespace": namespace, "name": name, "uid": name, "creationTimestamp": "1970-01-01T00:00:00Z"});
    (kind, json!({"metadata": metadata, "spec": spec, "status": status}))
}

fn pending(namespace: &str, name: &str, spec: Value) -> (Kind, Value) {
    object(Kind::PersistentVolumeClaim, namespace, name, spec, json!({"phase": "Pending"}))
}

fn event_writes(notices: &[Notice], stored: &[Value], minutes: u64) -> Vec<Write> {
    let stored = serde_json::from_value(json!(stored)).unwrap();
    publish(notices, |what| events::plan(what, stored, Duration::from_mins(minutes)).collect())
}

fn report_writes(notices: &[Notice]) -> Vec<Write> {
    publish(notices, |what| reports::KINDS[0].plan("openreports.io/v1alpha1", what, Vec::new()).collect())
}

fn body(write: &Write) -> Value {
    let (Verb::Create(body) | Verb::Replace(body) | Verb::Apply(body)) = &write.verb else { panic!("{write:?}") };
    body.clone()
}

/// All that is written into a namespace.
fn written_to(namespace: &str, notices: &[Notice]) -> String {
    let writes = event_writes(notices, &[], 5).into_iter().chain(report_writes(notices));
    writes.filter(|write| write.namespace == namespace).map(|write| body(&write).to_string()).collect()
}

fn publish<T>(notices: &[Notice], plan: impl FnOnce(&Publication<'_>) -> T) -> T {
    plan(&Publication {
        notices: notices.iter().collect(),
        never_read: [].into(),
        api_versions: &HashMap::new(),
        now: 7200,
    })
}

#[test]
fn a_note_fits_and_cuts_no_fix() {
    let sizes = [0, 100, 450, 600, 1000, 3000];
    for (message, evidence, advice, command) in
        sizes.into_iter().flat_map(|a| sizes.map(|b| sizes.map(|c| sizes.map(|d| (a, b, c, d))))).flatten().flatten()
    {
        let (advice, command) = (format!("<{}>", "a".repeat(advice)), format!("({})", "c".repeat(command)));
        let problem = Problem::new(&claim_pending::RULE, Severity::Deny, &claim("data"), "é".repeat(message / 2))
            .with_evidence(["€\n".repeat(evidence / 4)])
            .fix(&advice, [Command::kubectl([&*command])]);
        let note = on_subject(&problem).note;
        assert!(note.len() <= MAX_NOTE_BYTES && note.starts_with("[claim-pending] ") && !note.contains('\n'), "{note}");
        assert_eq!((note.contains('<'), note.contains('(')), (note.contains(&advice), note.contains(&command)));
        assert!(note.contains(&command) || note.contains("`storage-gate doctor -n shop`"), "{note}");
    }
}

#[test]
fn an_event_and_a_result_keep_their_id_in_every_release_whatever_they_say() {
    // printf 'provisioning-failed\0\0PersistentVolumeClaim\0shop\0data\0\0' | sha256sum | cut -c -16
    const ID: &str = "256a28d8184bdcc1";
    let saying = |error: &str| [on_subject(&failed("data").with_evidence([error.to_owned()]))];
    let first = event_writes(&saying("quota exceeded, request 4f1c"), &[], 5);
    assert_eq!(first[0].name, format!("storage-gate-audit-{ID}"));
    let stored = [body(&first[0])];
    assert!(event_writes(&saying("quota exceeded, request 9b27"), &stored, 5).is_empty());

    for news in [saying("access denied"), [on_subject(&changed(failed("data"), |it| it.message = "Reworded.".into()))]]
    {
        let writes = event_writes(&news, &stored, 5);
        assert!(matches!(&writes[..], [Write { name, verb: Verb::Replace(_), .. }] if *name == first[0].name));
        assert_eq!(body(&report_writes(&news)[0])["results"][0]["properties"]["resultID"], ID);
    }
    assert_ne!(on_subject(&failed("data").at(crate::path!["spec", "selector"])).id.to_string(), ID);
}

#[test]
fn a_namespace_learns_only_that_its_dependency_in_another_is_not_ready() {
    let release = |namespace, name, on: Value, reason: &str, message: &str| {
        let ready = json!({"type": "Ready", "status": "False", "reason": reason, "message": message});
        object(Kind::HelmRelease, namespace, name, json!({"dependsOn": on}), json!({"conditions": [ready]}))
    };
    let notices = audit([
        release("bank", "ledger", json!([]), "InstallFailed", "failed post-install: job payroll failed"),
        release("shop", "api", json!([{"namespace": "bank", "name": "ledger"}]), "DependencyNotReady", ""),
        release("shop", "web", json!([{"name": "api"}]), "DependencyNotReady", ""),
    ]);
    assert!(written_to("bank", &notices).contains("job payroll failed"));
    let shop = written_to("shop", &notices);
    let said = "[blocked-by-other-namespace] It waits for an object in another namespace, which is not ready.";
    assert_eq!(shop.matches(said).count(), 4, "{shop}");
    assert!(["payroll", "ledger", "bank", "not-healthy"].iter().all(|word| !shop.contains(word)), "{shop}");
}

#[test]
fn no_namespace_learns_whose_a_volume_is() {
    let volume = |name, claim: &str, phase: &str| {
        let spec = json!({"claimRef": {"namespace": "bank", "name": claim}});
        object(Kind::PersistentVolume, "", name, spec, json!({"phase": phase}))
    };
    let mut deleted = volume("deleted", "payroll-2025", "Bound");
    deleted.1["metadata"]["deletionTimestamp"] = "1970-01-01T00:00:00Z".into();
    let notices = audit([
        volume("reserved", "payroll", "Available"),
        pending("shop", "data", json!({"storageClassName": "", "volumeName": "reserved"})),
        deleted,
        object(Kind::PersistentVolumeClaim, "bank", "payroll-2025", json!({}), json!({"phase": "Bound"})),
    ]);
    // The Events of a PersistentVolume are in the namespace default.
    for (namespace, words) in [("shop", "reserved for a PVC in another namespace"), ("default", "[deletion-blocked]")] {
        let all = written_to(namespace, &notices);
        assert!(all.contains(words) && !all.contains("payroll") && !all.contains("bank"), "{all}");
    }
}

#[test]
fn no_namespace_learns_that_another_has_the_claim_that_it_lacks() {
    let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": "data"}});
    let container = json!({"volumeMounts": [{"name": "data", "mountPath": "/data"}]});
    let spec = json!({"nodeName": "a1", "containers": [container], "volumes": [volume]});
    let notices = audit([
        object(Kind::Pod, "shop", "app", spec, json!({"phase": "Pending"})),
        object(Kind::PersistentVolumeClaim, "bank", "data", json!({}), json!({"phase": "Bound"})),
    ]);
    let shop = written_to("shop", &notices);
    assert!(shop.contains("[claim-not-found]") && !shop.contains("bank"), "{shop}");
}

#[test]
fn a_crowded_namespace_gets_a_few_events_for_each_fault_and_holds_up_no_other() {
    let of_class = |namespace, name: &str, class: &str| pending(namespace, name, json!({"storageClassName": class}));
    let crowd = (0..5000).map(|number| of_class("crowded", &format!("data-{number}"), "gone"));
    let pods = (0..50).map(|number| {
        let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": format!("data-{number}")}});
        let spec = json!({"nodeName": "a1", "volumes": [volume]});
        object(Kind::Pod, "crowded", &format!("app-{number}"), spec, json!({"phase": "Pending"}))
    });
    let others = [of_class("crowded", "zoo", "other"), of_class("quiet", "data", "gone")];
    let notices = audit(crowd.chain(pods).chain(others));
    let writes = event_writes(&notices, &[], 5);
    let stored = Vec::from_iter(writes.iter().map(body));
    let mut counts = BTreeMap::new();
    for event in &stored {
        let [namespace, kind] = ["namespace", "kind"].map(|key| event["regarding"][key].as_str().unwrap());
        *counts.entry((namespace, kind)).or_insert(0) += 1;
    }
    let (claim, most) = (Kind::PersistentVolumeClaim.name(), events::MAX_OF_ONE_FAULT);
    assert_eq!(counts, [(("crowded", claim), most + 1), (("crowded", "Pod"), most), (("quiet", claim), 1)].into());
    assert_eq!(writes[1].namespace, "quiet");

    // A new notice that would sort first does not take the place of another.
    let more = [notices, audit([of_class("crowded", "a", "gone")])].concat();
    assert!(event_writes(&more, &stored, 5).is_empty());
}

#[test]
fn faults_that_all_differ_are_bounded_too_and_leave_room_for_pods() {
    let problem = |number| changed(failed(&format!("data-{number}")), |it| it.message = format!("Fault {number}."));
    let mut notices = Vec::from_iter((0..1000).map(|number| on_subject(&problem(number))));
    let pod = ObjectRef::new(Kind::Pod, "shop", "app");
    notices.push(Notice { cause: None, ..on_subject(&changed(problem(0), |it| it.subject = pod)) });
    let writes = event_writes(&notices, &[], 5);
    assert_eq!((writes.len(), &body(&writes[1])["regarding"]["kind"]), (events::MAX_IN_NAMESPACE, &json!("Pod")));
}

#[test]
fn a_notice_goes_only_when_a_pass_could_have_found_it() {
    let mut ledger = Ledger::default();
    let mut pass = |found: &[&Problem], unread: &[&'static str], gone: &str| {
        let find = || found.iter().copied().map(on_subject).collect();
        ledger.update(find, unread.iter().copied().collect(), |notice| notice.object.name == gone);
        let mut standing = Vec::from_iter(ledger.notices().map(|it| format!("{} {}", it.object.name, it.rule)));
        standing.sort();
        standing.join(", ").replace(" provisioning-failed", "")
    };
    let [a, b, c, d] = ["a", "b", "c", "d"].map(failed);
    let vaguer = Problem::new(&claim_pending::RULE, Severity::Deny, &a.subject, "It waits.");
    assert_eq!(pass(&[&a, &b, &c], &[], ""), "a, b, c");
    assert_eq!(pass(&[&vaguer, &b, &d], &["Event"], ""), "a, b, c, d");
    // b and d were found without Events, so their absence means something.
    assert_eq!(pass(&[], &["Event"], ""), "a, c");
    assert_eq!(pass(&[], &["Event"], "c"), "a");
    assert_eq!(pass(&[&vaguer], &[], ""), "a claim-pending");
}

#[test]
fn a_pod_is_told_of_its_own_claim_and_not_of_its_siblings() {
    let mut facts = Facts::new("v1.34.0".parse().unwrap(), None);
    for (name, phase) in [("db-0", "Pending"), ("db-1", "Pending"), ("db-2", "Pending"), ("db-3", "Running")] {
        let owner = json!({"kind": "StatefulSet", "name": "db", "controller": true});
        let pod = json!({
            "metadata": {"namespace": "shop", "name": name, "uid": name, "ownerReferences": [owner]},
            "spec": {"nodeName": "a1", "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]},
            "status": {"phase": phase},
        });
        assert!(facts.add(Kind::Pod, &pod.to_string()));
    }
    let subject = ObjectRef::new(Kind::StatefulSet, "shop", "db");
    let waits = Blocked { subject, by: claim("db-0"), state: String::new(), depth: 0, commands: Vec::new() };
    let problems = [Problem { blocked: vec![waits], ..failed("db-0") }, failed("db-1"), failed("db-3")];
    let notices = notice::all(&problems, &Objects::of(&facts));
    let pods = notices.iter().filter(|notice| notice.object.kind == Kind::Pod);
    assert_eq!(
        Vec::from_iter(pods.map(|it| (&*it.uid, &*it.cause.as_ref().unwrap().name))),
        [("db-0", "db-0"), ("db-1", "db-1")]
    );
}

#[test]
fn an_event_is_renewed_by_the_last_pass_that_is_in_time() {
    let notices = [on_subject(&failed("data"))];
    let mut half_an_hour_old = body(&event_writes(&notices, &[], 5)[0]);
    half_an_hour_old["metadata"]["creationTimestamp"] = "1970-01-01T01:30:00Z".into();
    let plan = |minutes| event_writes(&notices, &[half_an_hour_old.clone()], minutes);
    assert!(plan(5).is_empty());
    assert!(matches!(&plan(20)[0].verb, Verb::Merge(patch) if patch["series"]["count"] == 2));
}

#[test]
fn a_full_report_keeps_the_errors_and_counts_the_rest() {
    let warning = |index| on_subject(&changed(failed(&format!("a{index}")), |it| it.severity = Severity::Warn));
    let notices = Vec::from_iter((0..1000).map(warning).chain([on_subject(&failed("z"))]));
    let report = body(&report_writes(&notices)[0]);
    assert_eq!((&report["summary"]["fail"], &report["summary"]["warn"]), (&json!(1), &json!(1000)));
    assert_eq!(report["results"].as_array().unwrap().len(), reports::MAX_RESULTS);
    assert_eq!(report["results"][0]["resources"][0]["name"], "z");
}

#[test]
fn a_pass_makes_a_bounded_number_of_writes() {
    let write = |namespace: &str, verb| Write { namespace: namespace.into(), name: String::new(), verb };
    let (mut turns, full) = (Turns::default(), write("full", Verb::Create(Value::Null)));
    turns.refuse_more_like(&full);
    let mut made = |write: Write| (0..2 * MAX_WRITES).filter(|_| turns.take(&write)).count();
    assert_eq!(made(full), 0);
    assert_eq!(made(write("shop", Verb::Create(Value::Null))), MAX_WRITES);
    assert_eq!(made(write("full", Verb::Delete)), MAX_WRITES);
}
