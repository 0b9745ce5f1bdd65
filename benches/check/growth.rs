//! How the time grows for inputs that need more than one folder of manifests.

use std::fs;
use std::path::PathBuf;

use super::measure::in_turns;
use super::{fresh_folder, shapes, shell};
use rig::Run;

/// Each file's path and text, for an input of this size.
type Files = fn(usize) -> Vec<(String, String)>;

const FLUX: &str = "--flux --root . cluster";

pub fn run() {
    for (name, size, flags, summary, files) in [
        ("findings-in-one-file", 100, FLUX, "100 errors", findings as Files),
        ("missing-paths", 100, FLUX, "100 errors", missing_paths),
        ("pinned-deployments", 300, "--stored stored apps", "0 errors", pinned),
    ] {
        // The median is a run with cached builds, so kustomize's own time is left out.
        let commands = [size, size * 10].map(|size| shell(&format!("\"$0\" check {flags}"), &write(name, size, files)));
        let mut first = shell(&format!("\"$0\" check {flags} 2>&1 | tail -1"), commands[0].get_current_dir().unwrap());
        first.run().succeeds_with(&[summary]);
        let costs = in_turns(&commands, 3);
        let (small, large) = (costs[0].seconds, costs[1].seconds);
        println!("| {name} | {size} | {small:.3} | {large:.3} | {:.1} | {:.0} | |", large / small, costs[1].peak_mib);
    }
}

fn write(name: &str, size: usize, files: Files) -> PathBuf {
    let root = fresh_folder(&format!("{name}-{size}"));
    for (name, text) in files(size) {
        fs::create_dir_all(root.join(&name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    root
}

fn findings(size: usize) -> Vec<(String, String)> {
    let claims = (0..size).map(|at| shapes::claim(at, "ReadWriteSometimes", ""));
    vec![("cluster/all.yaml".into(), shapes::kustomization(0, None)), ("apps/0/all.yaml".into(), claims.collect())]
}

/// With ten times as many files.
fn missing_paths(size: usize) -> Vec<(String, String)> {
    let entries = (0..size).map(|at| shapes::kustomization(at, None));
    let others = (0..size * 10).map(|at| (format!("apps/other-{at}/all.yaml"), String::new()));
    others.chain([("cluster/all.yaml".into(), entries.collect())]).collect()
}

/// Each Deployment selects one of as many stored Nodes, which have 30 labels each.
fn pinned(size: usize) -> Vec<(String, String)> {
    let labels: String = (0..28).map(|at| format!("example.com/label-{at}: a, ")).collect();
    let nodes = (0..size).map(|at| shapes::node(at).replace("labels: {", &format!("labels: {{{labels}")));
    let apps = (0..size).map(|at| {
        let selector = format!("      nodeSelector: {{kubernetes.io/hostname: n{at}}}\n");
        shapes::claim_or_deployment(2 * at, 0) + &shapes::claim_or_deployment(2 * at + 1, 0) + &selector
    });
    let stored = shapes::CLUSTER.to_owned() + &nodes.collect::<String>();
    vec![("stored/all.yaml".into(), stored), ("apps/all.yaml".into(), apps.collect())]
}
