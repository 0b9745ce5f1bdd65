//! Tests the invariants of the webhook's decision under random outages, silent watches, lost permissions and overload.
//! Each answer is compared with the one that a server with a perfect view gives.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use storage_gate::model::{Kind, Object, Version};
use storage_gate::serve::admission::{Cached, Read, ReadFailures, Settings, Sources, Wait, Webhook};
use storage_gate::view::{Query, Store, View};

use crate::server::{Healthy, answer_on, configured, read_from, review};
use crate::{claim, class, merged, object, yaml};

const KINDS: [Kind; 4] = [Kind::StorageClass, Kind::PersistentVolume, Kind::Namespace, Kind::PersistentVolumeClaim];
const K3S: &str = "system:serviceaccount:kube-system:helm-app";

#[derive(Clone, Debug)]
enum Happening {
    /// Creates or deletes one of [`objects`]. Only a watch that works sees it.
    Toggle(usize),
    Watches(Vec<Kind>, Watch),
    ReadsFail(Vec<Kind>),
    Crowd(bool),
    /// With the number of times that it is repeated, two seconds apart.
    Ask(Ask, u8),
    Pause(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Watch {
    Works,
    /// The webhook assumes that the watch works, but the watch gets no events.
    Silent,
    Down,
}

#[derive(Clone, Debug)]
struct Ask {
    webhook: Webhook,
    spec: &'static str,
    /// The user and the field manager.
    caller: (&'static str, &'static str),
    minor: u16,
    hold_is_over: bool,
}

fn objects() -> Vec<Object> {
    let default = |name: &str, year: u16| {
        let marker = "annotations: {storageclass.kubernetes.io/is-default-class: 'true'}";
        let metadata = format!("metadata: {{name: {name}, creationTimestamp: '{year}-01-01T00:00:00Z', {marker}}}");
        object(Kind::StorageClass, &merged(class("example.com/nas", ""), &metadata))
    };
    let volume = |name: &str, class: &str| {
        let spec = json!({"storageClassName": class, "accessModes": ["ReadWriteOnce", "ReadWriteMany"], "capacity": {"storage": "1Ti"}});
        object(Kind::PersistentVolume, &json!({"metadata": {"name": name}, "spec": spec}))
    };
    vec![
        default("old", 2020),
        default("new", 2021),
        object(Kind::StorageClass, &class("ebs.csi.aws.com", "")),
        volume("classless", ""),
        volume("shared", "disks"),
        object(Kind::Namespace, &yaml("metadata: {name: shop, labels: {storage-gate.dev/default-class: team}}")),
        object(Kind::PersistentVolumeClaim, &claim("")),
    ]
}

/// Whether a warning says that the webhook admitted the object without some of its checks.
fn says_unchecked(response: &Value) -> bool {
    let warnings = response["warnings"].to_string();
    warnings.contains("without the checks") || warnings.contains("unchecked")
}

fn happening() -> impl Strategy<Value = Happening> {
    let kinds = || prop_oneof![Just(KINDS.to_vec()), subsequence(&KINDS, 0..=4)];
    let callers = &[("ci", "helm"), ("me", "kubectl"), ("flux", "helm-controller"), (K3S, "helm")];
    let specs = &["storageClassName: null", "storageClassName: null", "accessModes: [ReadWriteMany]"];
    let ask = (
        select(&[Webhook::Mutate, Webhook::Validate]),
        select(specs),
        select(callers),
        select(&[24, 34]),
        any::<bool>(),
    );
    let ask =
        ask.prop_map(|(webhook, spec, caller, minor, hold_is_over)| Ask { webhook, spec, caller, minor, hold_is_over });
    prop_oneof![
        4 => (0..objects().len()).prop_map(Happening::Toggle),
        2 => (kinds(), select(&[Watch::Works, Watch::Silent, Watch::Down])).prop_map(|(kinds, state)| Happening::Watches(kinds, state)),
        2 => prop_oneof![kinds(), Just(Vec::new())].prop_map(Happening::ReadsFail),
        1 => any::<bool>().prop_map(Happening::Crowd),
        5 => (ask, select(&[1, 1, 1, 11])).prop_map(|(ask, times)| Happening::Ask(ask, times)),
        1 => (1..30_u8).prop_map(Happening::Pause),
    ]
}

struct World {
    truth: Store,
    /// A kind with no entry has a watch that works.
    stale: BTreeMap<Kind, (Watch, Store)>,
    failing: Vec<Kind>,
    is_crowded: bool,
    now: Instant,
    failures: Mutex<ReadFailures>,
    /// Since when all reads of each kind have failed. The test records this separately from the webhook.
    failing_since: Mutex<BTreeMap<Kind, Instant>>,
    read_this_time: Mutex<BTreeSet<Kind>>,
}

impl Sources for World {
    type Permit = ();

    fn cached(&self, query: &Query<'_>) -> Cached {
        match self.stale.get(&query.kind) {
            _ if query.kind == Kind::PersistentVolumeClaim => Cached::Partial(Default::default()),
            None => Cached::Current(self.truth.ask(query)),
            Some((Watch::Down, seen)) => Cached::Partial(seen.ask(query).incomplete()),
            Some((_, seen)) => Cached::Current(seen.ask(query)),
        }
    }

    async fn permit(&self, _: bool) -> Option<()> {
        (!self.is_crowded).then_some(())
    }

    async fn read(&self, read: &Read) -> Option<Arc<Store>> {
        let (kind, mut failures, mut since) =
            (read.kind(), self.failures.lock().unwrap(), self.failing_since.lock().unwrap());
        if self.failing.contains(&kind) {
            failures.note_failure(kind, self.now);
            since.entry(kind).or_insert(self.now);
            return None;
        }
        failures.note_success(kind);
        since.remove(&kind);
        self.read_this_time.lock().unwrap().insert(kind);
        Some(read_from(&self.truth, read))
    }

    fn is_outage(&self, kind: Kind) -> bool {
        self.failures.lock().unwrap().is_outage(kind, self.now)
    }
}

impl World {
    fn new() -> Self {
        let mut truth = Store::default();
        truth.insert(object(
            Kind::K3sHelmChart,
            &yaml("{metadata: {namespace: kube-system, name: app}, spec: {targetNamespace: shop}}"),
        ));
        Kind::ALL.iter().for_each(|kind| truth.set_complete(*kind, true));
        let (failures, failing_since, read_this_time) = Default::default();
        Self {
            truth,
            stale: BTreeMap::new(),
            failing: Vec::new(),
            is_crowded: false,
            now: Instant::now(),
            failures,
            failing_since,
            read_this_time,
        }
    }

    fn toggle(&mut self, object: Object) {
        match self.truth.get(&object.reference()) {
            Some(_) => self.truth.remove(&Query::key_of(&object)),
            None => self.truth.insert(object),
        }
    }

    fn set_watch(&mut self, kind: Kind, state: Watch) {
        let seen = self.stale.remove(&kind).map_or_else(|| self.truth.clone(), |(_, seen)| seen);
        self.stale.extend((state != Watch::Works).then_some((kind, (state, seen))));
    }

    /// Checks the answer to one request, both when enforcing and in a trial. Returns the type of the answer.
    fn ask(&self, ask: &Ask, [settings, trial]: &[Settings; 2]) -> &'static str {
        let caller =
            json!({"request": {"userInfo": {"username": ask.caller.0}, "options": {"fieldManager": ask.caller.1}}});
        let body = merged(review(Kind::PersistentVolumeClaim, &claim(ask.spec)), &caller.to_string()).to_string();
        let limit = Duration::from_secs(60);
        let (version, wait) = (Version { minor: ask.minor }, Wait { so_far: limit * ask.hold_is_over.into(), limit });
        let tried = answer_on(version, wait, ask.webhook, body.as_bytes(), self, trial).unwrap();
        self.read_this_time.lock().unwrap().clear();
        let given = answer_on(version, wait, ask.webhook, body.as_bytes(), self, settings).unwrap();
        let ideal = answer_on(version, wait, ask.webhook, body.as_bytes(), &Healthy(&self.truth), settings).unwrap();

        let was_read = |kinds: &[Kind]| kinds.iter().all(|kind| self.read_this_time.lock().unwrap().contains(kind));
        let code = |response: &Value| response["status"]["code"].as_u64();
        let is_unchecked = says_unchecked(&given);
        let is_outage =
            self.failing_since.lock().unwrap().values().any(|since| self.now - *since >= Duration::from_secs(15));
        let (is_classless, is_k3s) = (ask.spec.contains("null"), ask.caller.0 == K3S);
        let must = |holds: bool, invariant: &str| assert!(holds, "{invariant}\ngiven: {given:#}\nideal: {ideal:#}");

        if self.stale.is_empty() && self.failing.is_empty() && !self.is_crowded {
            must(given == ideal, "a healthy server gives the ideal answer");
        }
        must(!is_k3s || code(&given).is_none(), "a caller that uninstalls on failure is never refused");
        let says = |words| tried["warnings"].to_string().contains(words);
        must(code(&tried).is_none() && tried["patch"] == given["patch"], "a trial refuses nothing, and patches alike");
        must(says("would-deny") == (code(&given) == Some(403)), "a trial marks each 403, and no other answer");
        must(code(&given) == Some(429) || !says("would-hold"), "a trial marks only a 429 as a hold");
        must(code(&given) != Some(429) || says("would-hold") || says_unchecked(&tried), "a trial reports each 429");
        if !given["patch"].is_null() {
            must(
                given["patch"] == ideal["patch"] && was_read(&[Kind::Namespace]),
                "a class is written only on live reads",
            );
            return "patch";
        }
        match code(&given) {
            Some(403) => {
                must(code(&ideal) == Some(403) && was_read(&KINDS), "a 403 is given only on live reads");
                "deny"
            }
            Some(_) => {
                must(
                    given["status"]["details"]["retryAfterSeconds"].as_u64() > Some(0),
                    "a 429 says when to come again",
                );
                "429"
            }
            None if is_classless && code(&ideal).is_some() => {
                must(
                    is_unchecked && is_outage,
                    "a PVC without a class that should be held is admitted only in an outage, and gets a warning",
                );
                "unchecked"
            }
            None => "admit",
        }
    }
}

#[test]
fn no_invariant_breaks() {
    let seen = Mutex::new(BTreeMap::<_, usize>::new());
    let in_both_modes = |expected: Option<&str>| {
        ["", "mode: warn"].map(|config| Settings { expected_class: expected.map(Into::into), ..configured(config) })
    };
    let (all_settings, objects) = ([None, Some("coming")].map(in_both_modes), objects());
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::with_cases(400) };
    proptest!(config, |(happenings in prop::collection::vec(happening(), 1..30), expects_class in prop::bool::weighted(0.2))| {
        let (mut world, settings) = (World::new(), &all_settings[usize::from(expects_class)]);
        for happening in happenings {
            match happening {
                Happening::Toggle(index) => world.toggle(objects[index].clone()),
                Happening::Watches(kinds, state) => kinds.into_iter().for_each(|kind| world.set_watch(kind, state)),
                Happening::ReadsFail(kinds) => world.failing = kinds,
                Happening::Crowd(is_crowded) => world.is_crowded = is_crowded,
                Happening::Pause(seconds) => world.now += Duration::from_secs(seconds.into()),
                Happening::Ask(ask, times) => {
                    let mut last = "";
                    for _ in 0..times {
                        last = world.ask(&ask, settings);
                        *seen.lock().unwrap().entry(last).or_default() += 1;
                        world.now += Duration::from_secs(2);
                    }
                    let is_blocked = times == 11 && world.failing == KINDS && !world.is_crowded && last == "429";
                    prop_assert!(!is_blocked, "an outage blocked a Go client for all of its attempts");
                }
            }
        }
    });
    let seen = seen.into_inner().unwrap();
    assert!(seen.len() == 5 && seen.values().all(|count| *count > 20), "some answers were hardly reached: {seen:?}");
}
