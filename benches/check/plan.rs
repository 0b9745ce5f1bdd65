//! `plan`, beside one `check` of the same input.

use std::fs;
use std::path::Path;

use super::measure::in_turns;
use super::{flux_repository, shapes, shell, write};
use rig::Run;

pub fn run() {
    for size in [10, 100] {
        let root = flux_repository(size);
        commit_and_rename(&root, "apps/3/all.yaml", "data-15");
        compare(&format!("plan --flux, one of {size} Kustomizations"), "--flux cluster", &root);
    }
    for size in [5000, 50_000] {
        let root = write(&shapes::SHAPES[1], size);
        commit_and_rename(&root, "3.yaml", "data-15");
        compare(&format!("plan, one of {size} plain objects"), ".", &root);
    }
}

/// Renames a PVC, and has its Deployment follow.
fn commit_and_rename(root: &Path, file: &str, claim: &str) {
    let commit = "git init -q; git add -A; git -c user.name=bench -c user.email=bench@example.com commit -qm start";
    shell(commit, root).run().succeeds();
    let text = fs::read_to_string(root.join(file)).unwrap();
    fs::write(root.join(file), text.replace(claim, "renamed")).unwrap();
}

fn compare(name: &str, input: &str, root: &Path) {
    let scripts = [format!("\"$0\" plan --no-cache --base HEAD {input}"), format!("\"$0\" check --no-cache {input}")];
    shell(&scripts[0], root).run().fails_with(&["(1 deleted, 1 created)"]);
    let costs = in_turns(&scripts.map(|script| shell(&script, root)), 5);
    let (plan, check) = (costs[0].seconds, costs[1].seconds);
    println!(
        "{name}: {plan:.2} s and {:.0} MiB, against {check:.2} s for check: {:.2} x",
        costs[0].peak_mib,
        plan / check
    );
}
