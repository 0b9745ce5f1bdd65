//! Seeded changes to a release are planned, and then made with Helm. What the cluster does must be what was planned.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use serde_json::Value;

use super::helm::Team;
use rig::objects;
use rig::{Cluster, Fields, Helm, eventually};

/// A case starts with some of these.
const STARTS: [&str; 6] = [
    "persistence.keep=true",
    "persistence.storageClass=fixed",
    "db.whenDeleted=Delete",
    "db.whenScaled=Delete",
    "db.replicas=1",
    "fullnameOverride=first",
];
/// Each case makes one of these changes, in turn, and sometimes a second change.
const CHANGES: [&str; 14] = [
    "fullnameOverride=second",
    "persistence.enabled=false",
    "persistence.existingClaim=by-hand",
    "persistence.mounted=false",
    "persistence.size=3Gi",
    "persistence.size=1Gi",
    "persistence.storageClass=other",
    "persistence.accessMode=ReadWriteMany",
    "persistence.keep=true,persistence.enabled=false",
    "db.enabled=false",
    "db.replicas=0",
    "db.replicas=0,db.whenScaled=Delete",
    "db.replicas=3",
    "db.size=3Gi",
];
const THREADS: usize = 7;

struct Case {
    namespace: String,
    helm: Helm,
    start: String,
    change: String,
    /// Whether someone has given the PVC Helm's keep policy with kubectl.
    is_annotated: bool,
}

/// The state of a PVC.
#[derive(PartialEq)]
struct State {
    uid: String,
    capacity: String,
    is_mounted: bool,
}

fn claims(team: &Team<'_>) -> BTreeMap<String, State> {
    let pods = team.list("/api/v1", "pods");
    let volumes = pods.iter().flat_map(|pod| pod.items("/spec/volumes"));
    let mounted: BTreeSet<_> = volumes.filter_map(|it| it["persistentVolumeClaim"]["claimName"].as_str()).collect();
    let state = |it: &Value| {
        let (uid, capacity) = (it.text("/metadata/uid").into(), it.text("/status/capacity/storage").into());
        (it.name().to_owned(), State { uid, capacity, is_mounted: mounted.contains(it.name()) })
    };
    team.list("/api/v1", "persistentvolumeclaims").iter().map(state).collect()
}

/// As rows of a plan, without their marks.
fn observed(before: &BTreeMap<String, State>, after: &BTreeMap<String, State>) -> BTreeSet<String> {
    let outcome = |(name, old): (&String, &State)| match after.get(name).filter(|new| new.uid == old.uid) {
        None => Some(format!("delete {name}")),
        Some(new) if old.is_mounted && !new.is_mounted => Some(format!("abandon {name}")),
        Some(new) => (old.capacity != new.capacity).then(|| format!("grow {name}")),
    };
    let created = after.keys().filter(|name| !before.contains_key(*name)).map(|name| format!("create {name}"));
    before.iter().filter_map(outcome).chain(created).collect()
}

/// The PVCs that Helm's error is about. For a StatefulSet, those are all of its PVCs.
fn refused(before: &BTreeMap<String, State>, error: &str) -> BTreeSet<String> {
    let is_named = |name: &&String| match name.strip_prefix("data-").and_then(|it| it.rsplit_once('-')) {
        Some((set, _)) => error.contains(&format!("\"{set}\"")),
        None => error.contains(&format!("\"{name}\"")),
    };
    before.keys().filter(is_named).map(|name| format!("refuse {name}")).collect()
}

impl Case {
    /// Gives the rows, and a test that the cluster is still as they say.
    fn play<'c>(&self, cluster: &'c Cluster) -> (BTreeSet<String>, Box<dyn Fn() -> bool + Send + 'c>) {
        let team = Team::new(cluster, &self.namespace, self.helm);
        cluster.api().create(&objects::claim_of_class(&self.namespace, "by-hand", "growing")).succeeds();
        team.helm("install", &self.start).succeeds();
        team.settle();
        if self.is_annotated {
            cluster
                .kubectl(&[
                    "annotate",
                    "pvc",
                    "-n",
                    &self.namespace,
                    "-l",
                    "app.kubernetes.io/managed-by=Helm",
                    "helm.sh/resource-policy=keep",
                    "--overwrite",
                ])
                .succeeds();
        }
        let (before, values) = (claims(&team), format!("{},{}", self.start, self.change));
        let planned = team.plan(&values);
        let rows: BTreeSet<_> = planned.rows().iter().map(|row| row.trim_start_matches('!').to_owned()).collect();
        let story = format!("{:?} with {}, then {}:\n{}", self.helm, self.start, self.change, planned.output.text());

        let upgrade = team.helm("upgrade", &values);
        let refusals: BTreeSet<_> = rows.iter().filter(|row| row.starts_with("refuse")).cloned().collect();
        assert_eq!(refused(&before, &upgrade.stderr), refusals, "{story}{}", upgrade.text());
        assert_eq!(upgrade.success(), refusals.is_empty(), "{story}{}", upgrade.text());
        // A failed upgrade makes only some of its other changes, and deletes nothing that the release has dropped.
        let (expected, is_whole) = (rows.clone(), upgrade.success());
        let holds = move || {
            let seen = observed(&before, &claims(&team));
            if is_whole {
                seen == expected
            } else {
                seen.iter().filter(|it| it.starts_with("delete")).all(|it| expected.contains(it))
            }
        };
        eventually(&format!("the cluster does what was planned for {story}"), &holds);
        (rows, Box::new(holds))
    }
}

pub fn play(cluster: &Cluster) {
    let seed = std::env::var("STORAGE_GATE_SEED").map_or(1, |seed| seed.parse().expect("the seed is not a number"));
    let mut random = fastrand::Rng::with_seed(seed);
    let all = [Helm::V3_19, Helm::V4].into_iter().flat_map(|helm| CHANGES.map(|change| (helm, change)));
    let case = |(index, (helm, change)): (usize, (Helm, &str))| {
        let start = Vec::from_iter(STARTS.into_iter().filter(|_| random.u8(..3) == 0).chain(["case=on"])).join(",");
        let second = random.choice(CHANGES).filter(|_| random.bool());
        let change = Vec::from_iter(second.into_iter().chain([change])).join(",");
        Case { namespace: format!("case-{index}"), helm, start, change, is_annotated: random.u8(..5) == 0 }
    };
    let cases: Vec<_> = all.enumerate().map(case).collect();
    let played: Vec<_> = thread::scope(|scope| {
        let lanes = cases.chunks(cases.len() / THREADS);
        let lanes =
            Vec::from_iter(lanes.map(|lane| scope.spawn(|| Vec::from_iter(lane.iter().map(|it| it.play(cluster))))));
        lanes.into_iter().flat_map(|lane| lane.join().unwrap()).collect()
    });
    // The garbage collector takes its time.
    for ((rows, holds), case) in played.iter().zip(&cases) {
        assert!(
            holds(),
            "more has happened since in {}, with {}, then {}: {rows:?}",
            case.namespace,
            case.start,
            case.change
        );
    }
    let outcomes: BTreeSet<_> =
        played.iter().flat_map(|(rows, _)| rows).filter_map(|row| row.split(' ').next()).collect();
    assert!(["abandon", "create", "delete", "refuse"].iter().all(|it| outcomes.contains(it)), "{outcomes:?}");
    assert!(seed != 1 || outcomes.contains("grow"), "{outcomes:?}");
}
