//! Simulates `keepDeleted` with reads and writes in random orders. It has two replicas, users, Kubernetes' own
//! controller, outages and one clock that jumps. `World` knows the true state, and checks each write of `Delete`.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};
use storage_gate::model::{Claim, KeepMark, KeepPolicy, Kind, ObjectRef, SavedClaim, Volume, text};
use storage_gate::serve::keeping::expiry::{self, Clocks, Step};

const RUNS: u64 = 1500;
const MOVES: usize = 120;
const PERIOD: i64 = 7200;
const START: i64 = 1_800_000_000;

/// An operation that has not finished, with the version of the PV that it has read.
enum Pending {
    SweepReadsClaim {
        replica: usize,
        volume: Box<Volume>,
        version: u32,
    },
    SweepWrites {
        step: Step,
        patch: Value,
        version: u32,
    },
    GateMarks {
        patch: Value,
        version: u32,
        reviewed: Box<Claim>,
    },
    /// The webhooks have answered for this PVC. If the PVC has changed since, the API server asks them again.
    Deletion {
        reviewed: Box<Claim>,
    },
}

#[derive(Default)]
struct World {
    random: fastrand::Rng,
    now: i64,
    volume: Value,
    version: u32,
    claim: Option<Value>,
    claims_made: u32,
    pending: Vec<Pending>,
    /// The clock errors of the two replicas and the API server. Only one clock can be wrong in a run.
    clock_errors: [i64; 3],
    faulty_clock: usize,
    /// Whether the user has asked for `Retain`, or has rebound the PV by hand.
    is_users: bool,
    is_being_restored: bool,
    /// Whether the PVC was deleted while the webhook was down.
    was_missed: bool,
    claim_gone_at: Option<i64>,
    is_destroyed: bool,
    log: Vec<String>,
    seen: BTreeSet<&'static str>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut world = Self { random: fastrand::Rng::with_seed(seed), now: START, ..Self::default() };
        (world.faulty_clock, world.is_users) = (world.random.usize(..3), world.random.u8(..10) == 0);
        world.volume = json!({
            "metadata": {"name": "disk", "uid": "disk-1", "creationTimestamp": text::time(START - 10 * PERIOD)},
            "spec": {
                "persistentVolumeReclaimPolicy": if world.is_users { "Retain" } else { "Delete" },
                "claimRef": {"namespace": "shop", "name": "data"},
            },
        });
        world.create_claim();
        (0..2).for_each(|_| world.run_controllers());
        world
    }

    fn volume(&self) -> Volume {
        Volume::deserialize(&self.volume).unwrap()
    }

    fn claim(&self) -> Option<Claim> {
        self.claim.as_ref().map(|claim| Claim::deserialize(claim).unwrap())
    }

    fn own_claim(&self) -> Option<Claim> {
        self.claim().filter(|claim| self.volume().is_bound_to(claim))
    }

    fn patch(&mut self, patch: &Value) {
        let before = self.volume.clone();
        json_patch::merge(&mut self.volume, patch);
        self.version += u32::from(self.volume != before);
    }

    fn note(&mut self, what: &'static str) {
        self.seen.insert(what);
        self.log.push(format!("{} {what}", self.now - START));
    }

    #[track_caller]
    fn check(&self, holds: bool, promise: &str) {
        assert!(holds, "{promise}\n{}\n{}\n{:?}", self.log.join("\n"), self.volume, self.claim);
    }

    fn create_claim(&mut self) {
        self.claims_made += 1;
        let metadata = json!({"namespace": "shop", "name": "data", "uid": format!("claim-{}", self.claims_made)});
        self.claim = Some(json!({"metadata": metadata, "spec": {}, "status": {"phase": "Pending"}}));
    }

    /// One write of the volume controller or the provisioner.
    fn run_controllers(&mut self) {
        let (volume, claim) = (self.volume(), self.claim());
        match (self.own_claim(), claim) {
            (None, Some(claim)) if volume.is_unbound() && claim.metadata.deletion_timestamp.is_none() => {
                self.patch(&json!({"spec": {"claimRef": {"uid": claim.metadata.uid}}}));
                (self.is_being_restored, self.claim_gone_at) = (false, None);
            }
            (Some(_), _) => {
                self.patch(&json!({"status": {"phase": "Bound"}}));
                let bound = json!({"spec": {"volumeName": "disk"}, "status": {"phase": "Bound"}});
                self.claim.iter_mut().for_each(|claim| json_patch::merge(claim, &bound));
            }
            _ if volume.is_unbound() => self.patch(&json!({"status": {"phase": "Available"}})),
            _ if volume.is_released() && !volume.is_retained() => {
                let is_over = self.claim_gone_at.is_some_and(|gone| self.now >= gone + PERIOD);
                self.check(!self.is_users && (is_over || self.was_missed), "a kept disk was deleted early");
                self.is_destroyed = true;
            }
            _ => self.patch(&json!({"status": {"phase": "Released"}})),
        }
    }

    /// Reviews the deletion as the webhook does. After a conflict, the webhook reads the PV again.
    fn review_deletion(&mut self) {
        let (Some(claim), volume) = (self.claim(), self.volume()) else { return };
        let mark = KeepMark::new(&volume, SavedClaim::default(), "shop-1", PERIOD);
        let is_marked = KeepMark::in_force_on(&volume).as_ref() == Some(&mark);
        self.pending.push(match claim.is_bound() && KeepPolicy::covers(&claim, &volume) && !is_marked {
            true => Pending::GateMarks { patch: mark.setting(), version: self.version, reviewed: claim.into() },
            false => Pending::Deletion { reviewed: claim.into() },
        });
    }

    fn terminate_claim(&mut self) {
        self.claim.iter_mut().for_each(|claim| claim["metadata"]["deletionTimestamp"] = "now".into());
    }

    fn start_sweep(&mut self, replica: usize) {
        self.pending.push(Pending::SweepReadsClaim { replica, volume: self.volume().into(), version: self.version });
    }

    fn go_on(&mut self, index: usize) {
        match self.pending.remove(index) {
            Pending::SweepReadsClaim { replica, volume, version } => {
                let clocks = Clocks(self.now + self.clock_errors[replica], self.now + self.clock_errors[2]);
                let next = expiry::next(&volume, self.claim().as_ref(), clocks);
                self.check(next.is_none() || expiry::is_due(&volume, clocks), "the sweep would pass it over");
                self.pending.extend(next.map(|(step, patch)| Pending::SweepWrites { step, patch, version }));
            }
            Pending::SweepWrites { step, patch, version } if version == self.version => {
                self.judge(&step, &patch);
                self.patch(&patch);
            }
            Pending::SweepWrites { .. } => self.note("a sweep meets a conflict"),
            Pending::GateMarks { patch, version, reviewed } if version == self.version => {
                self.note("the gate marks");
                self.patch(&patch);
                self.pending.push(Pending::Deletion { reviewed });
            }
            Pending::GateMarks { .. } => self.review_deletion(),
            Pending::Deletion { .. } if self.random.u8(..3) == 0 => self.note("another webhook refuses"),
            Pending::Deletion { reviewed } if self.claim().as_ref() == Some(&reviewed) => {
                self.note("the claim is deleted");
                self.terminate_claim();
            }
            Pending::Deletion { .. } => self.review_deletion(),
        }
    }

    fn judge(&mut self, step: &Step, patch: &Value) {
        self.note(match step {
            Step::Note(_) => "a sweep notes the time",
            Step::Unmark => "a sweep removes the mark",
            Step::PutBack => "a sweep puts Delete back",
            Step::Expire => "a sweep ends the period",
        });
        if patch["spec"]["persistentVolumeReclaimPolicy"] != "Delete" || !self.volume().is_retained() {
            return;
        }
        self.check(!self.is_users, "Delete was set on a volume that Kubernetes would have retained");
        self.check(!self.is_being_restored, "Delete was set on a volume that is being restored");
        let is_alive = self.own_claim().is_some_and(|claim| claim.metadata.deletion_timestamp.is_none());
        let is_over = self.claim_gone_at.is_some_and(|gone| self.now >= gone + PERIOD);
        self.check(is_alive || is_over || self.was_missed, "Delete was set before the deadline");
    }

    fn make_a_move(&mut self) {
        let (volume, is_free) = (self.volume(), self.own_claim().is_none() && !self.volume().is_unbound());
        let is_reviewing =
            self.pending.iter().any(|it| matches!(it, Pending::GateMarks { .. } | Pending::Deletion { .. }));
        match self.random.u8(..100) {
            0..30 if !self.pending.is_empty() => {
                let index = self.random.usize(..self.pending.len());
                self.go_on(index);
            }
            30..45 => self.run_controllers(),
            45..62 => {
                let replica = self.random.usize(..2);
                self.start_sweep(replica);
            }
            62..68 => self.review_deletion(),
            68 if self.claim.is_some() && self.random.bool() => {
                self.note("the claim is deleted while the gate is down");
                self.was_missed |= !is_free;
                self.terminate_claim();
            }
            69..76 if self.claim().is_some_and(|claim| claim.metadata.deletion_timestamp.is_some()) => {
                self.note("the claim goes");
                self.claim_gone_at = self.own_claim().map(|_| self.now).or(self.claim_gone_at);
                self.claim = None;
            }
            76..80 if self.claim.is_none() => self.create_claim(),
            80..83 if is_free && volume.is_retained() => {
                self.note("restore reserves it");
                let claim = ObjectRef::new(Kind::PersistentVolumeClaim, "shop", "data");
                self.patch(&KeepMark::reserving(KeepMark::in_force_on(&volume).as_ref(), &claim));
                (self.is_being_restored, self.was_missed) = (true, false);
            }
            83 if is_free && volume.is_retained() => {
                self.note("someone unbinds it by hand");
                self.patch(&json!({"spec": {"claimRef": {"uid": null}}}));
                // After `restore`, that only repeats the reservation.
                self.is_users |= !KeepMark::in_force_on(&self.volume()).is_some_and(|mark| mark.is_reserved());
                self.is_being_restored = true;
            }
            84 if self.random.u8(..4) == 0 => {
                self.note("restore keeps it for good");
                self.patch(&KeepMark::removing("Retain"));
                self.is_users = true;
            }
            85..88 => {
                self.note("a clock jumps");
                self.clock_errors[self.faulty_clock] = self.random.i64(-3..=3) * self.random.i64(0..2 * PERIOD);
            }
            // A request to the API server times out after a minute, so the time does not jump during a review.
            88..100 if !is_reviewing => self.now += *self.random.choice(&[5, 200, 400, PERIOD / 2, PERIOD]).unwrap(),
            _ => {}
        }
    }

    /// Corrects the clocks, and runs two rounds of sweeps.
    fn let_a_minute_pass(&mut self) {
        self.clock_errors = [0; 3];
        for _ in 0..2 {
            (0..2).for_each(|_| self.run_controllers());
            self.start_sweep(0);
            while !self.pending.is_empty() {
                self.go_on(0);
            }
            self.now += 30;
        }
    }
}

#[test]
fn delete_is_set_only_when_it_is_due_and_then_soon() {
    let first: u64 =
        std::env::var("STORAGE_GATE_SEED").map_or(0, |seed| seed.parse().expect("the seed is not a number"));
    let mut seen = BTreeSet::new();
    for seed in first * RUNS..(first + 1) * RUNS {
        let mut world = World::new(seed);
        for _ in 0..MOVES {
            if !world.is_destroyed {
                world.make_a_move();
            }
        }
        if !world.is_destroyed {
            world.let_a_minute_pass();
            world.now += PERIOD;
            world.let_a_minute_pass();
            let volume = world.volume();
            let is_waiting = world.own_claim().is_some_and(|claim| claim.metadata.deletion_timestamp.is_some());
            world.check(!volume.has_keep_label() || volume.is_unbound() || is_waiting, "a mark has outlived its time");
        }
        seen.extend(world.seen);
    }
    assert_eq!(seen.len(), 14, "some moves were never made: {seen:#?}");
}
