//! Wall time, scaling and peak memory of `storage-gate check`. docs/performance.md has the method.
//!
//! Arguments pick shapes by a part of their names. `STORAGE_GATE_BASELINE` names another build to time beside this one.
//! The inputs stay in `target/tmp/check`, for a profiler.

mod growth;
#[path = "../measure.rs"]
mod measure;
mod plan;
mod rendering;
mod shapes;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use measure::in_turns;
use rig::{Helm, Run, binary, tools};
use shapes::{SHAPES, Shape};

fn main() {
    let wanted: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    println!("| Shape | Size | Seconds | Ten times | Growth | Peak MiB | Baseline |\n|---|--:|--:|--:|--:|--:|--:|");
    SHAPES.iter().filter(|shape| is_wanted(shape.name)).for_each(scale);
    for (name, run) in [
        ("start", start as fn()),
        ("fix", fix),
        ("flux", flux),
        ("flux-limits", flux_limits),
        ("growth", growth::run),
        ("plan", plan::run),
        ("rendering", rendering::run),
    ] {
        if is_wanted(name) {
            run();
        }
    }
}

fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("check").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn write(shape: &Shape, size: usize) -> PathBuf {
    let folder = fresh_folder(&format!("{}-{size}", shape.name));
    let objects: Vec<_> = (0..size).map(|at| (shape.object)(at, size)).collect();
    for (number, objects) in objects.chunks(if shape.per_file == 0 { size } else { shape.per_file }).enumerate() {
        fs::write(folder.join(format!("{number}.yaml")), objects.concat()).unwrap();
    }
    fs::write(folder.join("setup.yaml"), shape.setup).unwrap();
    folder
}

fn check(program: impl AsRef<OsStr>, input: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(["check", "--whole-cluster", "--format=json"]).arg(input);
    command
}

fn shell(script: &str, folder: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    let [kubectl, helm] = [tools::kubectl(), tools::helm(Helm::V3_19)].map(|it| it.parent().unwrap().to_owned());
    let path = format!("{}:{}:/usr/bin:/bin", kubectl.display(), helm.display());
    command
        .args(["-ec", script, binary()])
        .current_dir(folder)
        .env("PATH", path)
        .env("XDG_CACHE_HOME", folder.join(".cache"));
    command
}

fn scale(shape: &Shape) {
    let [small, large] = [shape.size, shape.size * 10].map(|size| write(shape, size));
    let mut commands = vec![check(binary(), &small), check(binary(), &large)];
    commands.extend(env::var_os("STORAGE_GATE_BASELINE").map(|other| check(other, &large)));
    let costs = in_turns(&commands, 3);
    let (small, large) = (costs[0].seconds, costs[1].seconds);
    let baseline = costs.get(2).map(|other| format!("{:.3} s, {:.0} MiB", other.seconds, other.peak_mib));
    println!(
        "| {} | {} | {small:.3} | {large:.3} | {:.1} | {:.0} | {} |",
        shape.name,
        shape.size,
        large / small,
        costs[1].peak_mib,
        baseline.unwrap_or_default()
    );
}

fn start() {
    let costs = in_turns(&[check(binary(), &write(&SHAPES[0], 2)), Command::new("/bin/true")], 51);
    println!(
        "One claim and its Deployment: {:.1} ms, against {:.1} ms for true",
        costs[0].seconds * 1e3,
        costs[1].seconds * 1e3
    );
}

fn fix() {
    let classes = SHAPES.iter().find(|shape| shape.name == "misindented-classes").unwrap();
    let fix = |size| shell("cp 0.yaml copy.yaml; \"$0\" check --fix copy.yaml 2>&1", &write(classes, size));
    let costs = in_turns(&[fix(500), fix(5000)], 3);
    println!("--fix, 500 and 5,000 classes in one file: {:.3} s and {:.3} s", costs[0].seconds, costs[1].seconds);
}

/// Each Kustomization has five claims and five Deployments.
fn flux_repository(size: usize) -> PathBuf {
    let root = fresh_folder(&format!("flux-{size}"));
    let write = |name: String, text: String| {
        fs::create_dir_all(root.join(&name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    };
    for app in 0..size {
        write(format!("cluster/{app}.yaml"), shapes::kustomization(app, None));
        let objects = (app * 10..app * 10 + 10).map(|at| shapes::claim_or_deployment(at, 0));
        write(format!("apps/{app}/all.yaml"), objects.collect());
        write(format!("apps/{app}/kustomization.yaml"), "resources: [all.yaml]\n".into());
    }
    root
}

fn flux() {
    for size in [10, 100] {
        let root = flux_repository(size);
        let scripts = [
            "rm -rf .cache; \"$0\" check --flux --root . cluster",
            "echo \"# $$\" >>apps/3/all.yaml; \"$0\" check --flux --root . cluster",
            "for app in apps/*; do kubectl kustomize \"$app\"; done",
        ];
        shell(scripts[0], &root).run().succeeds_with(&[&format!("Checked {} objects", size * 11)]);
        let costs = in_turns(&scripts.map(|script| shell(script, &root)), 3);
        let [first, edited, theirs] = [0, 1, 2].map(|at| costs[at].seconds);
        println!("--flux, {size} Kustomizations: {first:.2} s, against {theirs:.2} s in turn: {:.2} x", first / theirs);
        println!("The same after an edit to one file: {edited:.2} s, {:.2} x of the first run", edited / first);
    }
}

/// Small repositories that would expand to gigabytes, and are refused. The peak is that of the largest process.
fn flux_limits() {
    let config_map =
        |at: usize| format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: map-{at}, namespace: a}}\n");
    let aliases = (0..9).map(|at| format!("a{}: &a{} [{}]\n", at + 1, at + 1, format!("*a{at},").repeat(10)));
    let aliases = format!("{}a0: &a0 x\n{}", config_map(0), aliases.collect::<String>());
    let uses = (0..2000).map(|at| config_map(at) + "data: {a: '${LARGE}'}\n").collect();
    for (name, objects) in [("aliases for a billion values", aliases), ("a 100 kB variable used 2,000 times", uses)] {
        let root = fresh_folder("flux-limits");
        let large = format!("\n  postBuild: {{substitute: {{LARGE: {}}}}}\n", "x".repeat(100_000));
        for (folder, text) in [("cluster", shapes::kustomization(0, None) + &large), ("apps/0", objects)] {
            fs::create_dir_all(root.join(folder)).unwrap();
            fs::write(root.join(folder).join("all.yaml"), text).unwrap();
        }
        let mut refuse = shell("\"$0\" check --flux --root . cluster 2>&1 | grep 'expand past the limit'", &root);
        refuse.run().succeeds();
        let cost = in_turns(&[refuse], 3)[0];
        println!("--flux, {name}: refused in {:.2} s and {:.0} MiB", cost.seconds, cost.peak_mib);
    }
}
