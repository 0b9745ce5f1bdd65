//! Our predictions against the real scheduler and controllers, on generated workloads that share one control plane.

mod causes;
mod chance;
mod generator;
mod manifests;
mod outcome;
mod scenario;
mod trial;

use std::{env, thread};

use serde_json::{Value, json};

use outcome::Outcome;
use rig::{Api, Cluster, Fields, Kubernetes, eventually};
use scenario::Scenario;
use trial::Trial;

const SEED: u64 = 1;
const SCENARIOS: usize = 100;

#[test]
fn what_stalls_is_predicted_and_explained_and_what_runs_draws_no_finding() {
    let seed = env::var("STORAGE_GATE_SEED").map_or(SEED, |seed| seed.parse().expect("the seed is not a number"));
    let scenarios = generator::scenarios(seed, SCENARIOS);
    let trials = run(&scenarios);

    let count = |is_counted: &dyn Fn(&Trial<'_>) -> bool| trials.iter().filter(|trial| is_counted(trial)).count();
    let stuck = count(&|trial| trial.is_stuck());
    let lucky = count(&|trial| trial.ran_by_chance());
    let missed = count(&|trial| !trial.misses().is_empty());
    let false_alarms = count(&|trial| !trial.false_alarms().is_empty());
    for trial in trials.iter().filter(|trial| !trial.misses().is_empty() || !trial.false_alarms().is_empty()) {
        println!("{trial}");
    }
    let missed_by = |command| count(&|trial| trial.misses().contains(&command));
    println!(
        "Seed {seed}: of {SCENARIOS} scenarios, {stuck} are stuck, {lucky} ran by chance and {} had to run.\n\
         Missed: {missed} (by check {}, in admission {}, by doctor {}). False alarms: {false_alarms}.",
        SCENARIOS - stuck - lucky,
        missed_by("check"),
        missed_by("admission"),
        missed_by("doctor"),
    );

    assert!(stuck * 5 >= SCENARIOS && (SCENARIOS - stuck - lucky) * 5 >= SCENARIOS, "too few of one outcome to judge");
    assert!(missed * 20 <= stuck, "fewer than 95 % of the stuck were predicted and explained");
    assert_eq!(false_alarms, 0, "workloads that had to run drew findings");
}

/// Installs all scenarios at once, rolls out the Deployments of those that come up, and asks `check` and `doctor`.
fn run(scenarios: &[Scenario]) -> Vec<Trial<'_>> {
    let cluster = Cluster::builder(Kubernetes::V1_34).nodes(manifests::drivers(scenarios)).start();
    // A denial would change the outcome that it predicts.
    let _gate = cluster.gate().config("mode: warn").start();
    let api = cluster.api();

    let mut trials: Vec<_> = scenarios.iter().map(Trial::new).collect();
    create(api, &mut trials, manifests::platform);
    eventually("the quotas and volumes have a status", || {
        api.list("/api/v1/resourcequotas").iter().all(|quota| quota["status"]["used"].is_object())
            && api.list("/api/v1/persistentvolumes").iter().all(|volume| volume.text("/status/phase") != "Pending")
    });
    create(api, &mut trials, manifests::claims);
    create(api, &mut trials, manifests::workloads);
    let check = trial::checks_findings(&cluster, scenarios);

    let restart = json!({"spec": {"template": {"metadata": {"annotations": {"example.com/release": "2"}}}}});
    for (scenario, outcome) in scenarios.iter().zip(outcome::once_settled(api, scenarios)) {
        for workload in manifests::workloads(scenario) {
            if matches!(outcome, Outcome::Runs) && workload["kind"] == "Deployment" {
                api.patch(&workload, &restart).succeeds();
            }
        }
    }

    let outcomes = outcome::once_settled(api, scenarios);
    let doctor = trial::doctors_errors(&cluster);
    for (trial, outcome) in trials.iter_mut().zip(outcomes) {
        trial.conclude(outcome, &check, &doctor);
    }
    trials
}

fn create(api: &Api, trials: &mut [Trial<'_>], objects: fn(&Scenario) -> Vec<Value>) {
    thread::scope(|scope| {
        for share in trials.chunks_mut(SCENARIOS / 4) {
            scope.spawn(move || share.iter_mut().for_each(|trial| trial.create(api, objects)));
        }
    });
}
