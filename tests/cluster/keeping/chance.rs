//! Seeded deletions, restores and edits by hand, against two replicas that die and whose clocks jump.
//! tests/decisions/keeping.rs plays many more orders, without a cluster. The controllers that release and
//! delete a PV differ between the versions, and each version plays another seed.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use k8s_openapi::jiff::fmt::rfc2822;
use serde_json::json;

use super::team::Team;
use super::{wait_until_deletions_are_seen, with_class};
use rig::objects::{self, With};
use rig::{Cluster, Fields, Gate, Kubernetes, Run, eventually, tools};

const CLAIMS: usize = 24;
const MOVES: usize = 110;
const PERIOD: Duration = Duration::from_secs(4);

/// What must become of a disk.
#[derive(Clone, Copy, Debug)]
enum Fate {
    InUse,
    KeptSince(Instant),
    Reserved,
    /// A user has taken it over.
    Retained,
    /// storage-gate did not promise to keep it.
    Open,
}

struct Game<'a> {
    team: Team<'a>,
    gate: Gate,
    random: fastrand::Rng,
    /// The PVC, its PV and what must happen to the disk.
    disks: Vec<(String, String, Fate)>,
    /// For libfaketime, one for each replica.
    clocks: [String; 2],
}

impl Game<'_> {
    fn start_replica(&mut self, index: usize) {
        self.gate.environment = vec![
            ("LD_PRELOAD", tools::libfaketime().display().to_string()),
            ("FAKETIME_TIMESTAMP_FILE", self.clocks[index].clone()),
            ("FAKETIME_NO_CACHE", "1".into()),
            ("DONT_FAKE_MONOTONIC", "1".into()),
        ];
        self.gate.spawn_replica();
        let last = self.gate.replicas.len() - 1;
        self.gate.replicas.swap(index, last);
        self.gate.replicas.truncate(2);
    }

    fn set_clock(&self, index: usize, seconds: i32) {
        let next = format!("{}.next", self.clocks[index]);
        fs::write(&next, format!("{seconds:+}\n")).unwrap();
        fs::rename(next, &self.clocks[index]).unwrap();
    }

    fn make_a_move(&mut self) {
        let (index, replica, choice) = (self.random.usize(..CLAIMS), self.random.usize(..2), self.random.u8(..100));
        match choice {
            0..8 => self.set_clock(replica, (i32::from(choice) % 3 - 1) * 600),
            8..11 => self.start_replica(replica),
            11 => {
                self.gate.replicas.iter().for_each(|replica| replica.signal("STOP"));
                self.disks[index].2 = self.use_disk(index, choice);
                self.gate.replicas.iter().for_each(|replica| replica.signal("CONT"));
            }
            12 => {
                self.team.cluster.api_server().signal("STOP");
                sleep(Duration::from_secs(1));
                self.team.cluster.api_server().signal("CONT");
            }
            _ => self.disks[index].2 = self.use_disk(index, choice),
        }
    }

    fn use_disk(&self, index: usize, choice: u8) -> Fate {
        let (team, api, (claim, volume, fate)) = (&self.team, self.team.cluster.api(), &self.disks[index]);
        match fate {
            Fate::InUse => {
                let asked = Instant::now();
                let reply = api.delete(&team.claim(claim, ""));
                assert!(reply.success(), "a deletion was refused: {}", reply.text);
                let is_kept = reply.warnings.iter().any(|warning| warning.contains("keeps the data"));
                if is_kept { Fate::KeptSince(asked) } else { Fate::Open }
            }
            Fate::KeptSince(_) if choice < 60 => {
                let restored = team.restore(&format!("pv/{volume}"));
                match (restored.success(), restored.stdout.contains("may be deleting the disk already")) {
                    (true, false) => Fate::Reserved,
                    (true, true) => Fate::Open,
                    (false, _) => *fate,
                }
            }
            Fate::KeptSince(_) if choice < 75 => {
                let stored = api.read(&objects::volume(volume)).json();
                let is_kept = stored.text("/spec/persistentVolumeReclaimPolicy") == "Retain"
                    && stored["status"]["phase"] == "Released";
                let version = json!({"resourceVersion": stored["metadata"]["resourceVersion"]});
                let unbind = json!({"metadata": version, "spec": {"claimRef": {"uid": null}}});
                if is_kept && api.patch(&stored, &unbind).success() { Fate::Retained } else { *fate }
            }
            Fate::Reserved => {
                api.create(&team.claim(claim, "1Gi").with(json!({"spec": {"volumeName": volume}}))).succeeds();
                team.cluster.wait_until_bound(team.namespace, claim);
                Fate::InUse
            }
            _ => *fate,
        }
    }

    fn assert_nothing_is_lost(&self) {
        for (claim, volume, fate) in &self.disks {
            // The disk is looked at before the clock, so that a slow machine cannot fail this.
            let has_data = self.team.cluster.disks.read(volume).is_some();
            let may_be_gone =
                matches!(fate, Fate::Open) || matches!(fate, Fate::KeptSince(asked) if asked.elapsed() > PERIOD);
            assert!(has_data || may_be_gone, "the disk of {claim} is gone, and it is {fate:?}:\n{}", self.gate.log());
        }
    }
}

fn play(kubernetes: Kubernetes, lane: u64) {
    let seed: u64 =
        std::env::var("STORAGE_GATE_SEED").map_or(1, |seed| seed.parse().expect("the seed is not a number"));
    let cluster = with_class(Cluster::builder(kubernetes).controllers());
    let team = Team::new(&cluster, "chance");
    let names = Vec::from_iter((0..CLAIMS).map(|number| format!("data-{number}")));
    names.iter().for_each(|name| drop(cluster.api().create(&team.claim(name, "1Gi")).succeeds()));
    let mut game = Game {
        disks: names.iter().map(|name| (name.clone(), team.fill(name), Fate::InUse)).collect(),
        team,
        gate: cluster.gate().replicas(2).keep_deleted(&format!("{}s", PERIOD.as_secs())).install(),
        random: fastrand::Rng::with_seed(2 * seed + lane),
        clocks: ["clock-0", "clock-1"].map(|name| cluster.scratch().write(name, "+0\n")),
    };
    (0..2).for_each(|index| game.start_replica(index));
    game.gate.wait_until_called();
    wait_until_deletions_are_seen(&cluster);
    game.set_clock(0, 600);
    eventually("the replica's clock runs ahead", || {
        let health = game.gate.replicas[0].health.to_string();
        let head =
            cluster.command(tools::everyday("curl")).args(["-si", &format!("http://{health}/livez")]).run().stdout;
        let date = head.lines().find_map(|line| line.strip_prefix("date: "));
        date.is_some_and(|date| {
            rfc2822::parse(date.trim()).unwrap().timestamp().as_second() > storage_gate::clock::now() + 300
        })
    });

    for _ in 0..MOVES {
        game.make_a_move();
        game.assert_nothing_is_lost();
        sleep(Duration::from_millis(100));
    }
    (0..2).for_each(|index| game.set_clock(index, 0));
    let is_due = |fate: &Fate| matches!(fate, Fate::KeptSince(_));
    assert!(game.disks.iter().any(|(.., fate)| is_due(fate)), "no volume was left to expire");
    eventually("every volume whose time is up is gone", || {
        game.assert_nothing_is_lost();
        game.disks.iter().all(|(_, volume, fate)| !is_due(fate) || cluster.disks.read(volume).is_none())
    });
    for (_, volume, fate) in &game.disks {
        match fate {
            Fate::InUse => game.team.wait_until_unmarked(volume, "Delete"),
            Fate::Retained => game.team.wait_until_unmarked(volume, "Retain"),
            Fate::Reserved => assert_eq!(game.team.mark(volume)["state"], "reserved"),
            Fate::KeptSince(_) | Fate::Open => {}
        }
    }
    game.assert_nothing_is_lost();
}

#[test]
fn no_kept_disk_goes_early_on_1_24() {
    play(Kubernetes::V1_24, 0);
}

#[test]
fn no_kept_disk_goes_early_on_1_34() {
    play(Kubernetes::V1_34, 1);
}
