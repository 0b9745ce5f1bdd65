//! `make demo`, `make dev`, and the set-up of `make test`.
//!
//! To add a story, write a module with a `STORY` and list it in [`STORIES`].

mod bootstrap_race;
mod dev;
mod gitops_ordering;
mod harmless_rename;
mod one_indent;
mod silent_orchestrator;
mod stage;
mod two_upgrades;
mod wrong_uninstall;

use std::process::ExitCode;
use std::{env, panic};

use rig::{Kubernetes, tools};
use stage::Story;

const STORIES: &[Story] = &[
    bootstrap_race::STORY,
    one_indent::STORY,
    gitops_ordering::STORY,
    silent_orchestrator::STORY,
    two_upgrades::STORY,
    wrong_uninstall::STORY,
    harmless_rename::STORY,
];

fn main() -> ExitCode {
    // The rig panics with a sentence for the user; a source position would bury it.
    panic::set_hook(Box::new(|panic| {
        eprintln!("\nerror: {}", panic.payload_as_str().unwrap_or("unknown"));
    }));

    // Cargo passes flags of its own, such as --quiet.
    match env::args().skip(1).find(|arg| !arg.starts_with('-')).as_deref() {
        None => STORIES.iter().for_each(Story::play),
        Some("dev") => dev::run(),
        Some("set-up") => fetch_programs(),
        Some("path") => println!("{}", tools::path().display()),
        Some(name) => match STORIES.iter().find(|story| story.name == name) {
            Some(story) => story.play(),
            None => {
                let names: Vec<_> = STORIES.iter().map(|story| story.name).collect();
                eprintln!("There is no story {name}. Try one of: {}", names.join(", "));
                return ExitCode::FAILURE;
            }
        },
    }
    ExitCode::SUCCESS
}

/// So that a missing program is one message, not one for each test.
fn fetch_programs() {
    tools::path();
    tools::actionlint();
    tools::pre_commit();
    tools::syft();
    tools::promtool();
    tools::registry();
    tools::libfaketime();
    tools::etcd();
    tools::kubectl();
    for kubernetes in [Kubernetes::V1_24, Kubernetes::V1_29, Kubernetes::V1_34] {
        tools::server("kube-apiserver", kubernetes);
        tools::server("kube-controller-manager", kubernetes);
        tools::server("kube-scheduler", kubernetes);
        tools::helm(kubernetes.helm());
    }
}
