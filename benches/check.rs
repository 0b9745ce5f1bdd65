//! Throughput, scaling and peak memory of `storage-gate check`: `cargo bench --bench check`. Linux only.
//!
//! Each run is a new process that executes the real command line, then reports its own peak memory.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, fs};

use serde_json::{Value, json};

const AS_COMMAND: &str = "STORAGE_GATE_BENCH_AS_COMMAND";
const RUNS: usize = 5;

fn main() -> ExitCode {
    if env::var_os(AS_COMMAND).is_some() {
        let code = storage_gate::cli::main();
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()).unwrap();
        eprintln!("{peak}");
        return code;
    }
    println!("load average: {}", fs::read_to_string("/proc/loadavg").unwrap().trim());
    println!("| Input | Objects | MB | Seconds | Objects/s | Peak MiB |\n|---|--:|--:|--:|--:|--:|");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("input");
    let typical =
        [5_000, 50_000].map(|count| measure("YAML documents", &file, count, &documents(count, "ReadWriteOnce")));
    measure("YAML documents, every claim denied", &file, 50_000, &documents(50_000, "ReadWriteMany"));
    let list = json!({"apiVersion": "v1", "items": (0..50_000).map(stored).collect::<Vec<_>>(), "kind": "List"});
    measure("One List, JSON on one line", &file, 50_000, &list.to_string());
    measure("One List, YAML", &file, 50_000, &serde_saphyr::to_string(&list).unwrap());
    println!("Ten times the input takes {:.1} times as long.", typical[1] / typical[0]);
    ExitCode::SUCCESS
}

/// Prints the run with the median wall time, and returns that time.
fn measure(label: &str, file: &Path, objects: usize, text: &str) -> f64 {
    fs::write(file, text).unwrap();
    let run = |_| {
        let mut command = Command::new(env::current_exe().unwrap());
        command
            .env(AS_COMMAND, "1")
            .args(["check", "--whole-cluster", "--format=json"])
            .arg(file)
            .stdout(Stdio::null());
        let start = Instant::now();
        let stderr = String::from_utf8(command.output().unwrap().stderr).unwrap();
        let wall = start.elapsed().as_secs_f64();
        assert!(stderr.contains(&format!("Checked {objects} objects")), "{stderr}");
        (wall, stderr.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0)
    };
    let mut runs: Vec<_> = (0..RUNS).map(run).collect();
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (wall, peak) = runs[RUNS / 2];
    let (megabytes, rate) = (text.len() as f64 / 1e6, objects as f64 / wall);
    println!("| {label} | {objects} | {megabytes:.1} | {wall:.3} | {rate:.0} | {peak:.0} |");
    wall
}

/// One driver, then a class for every nine claims.
fn object(index: usize, access_mode: &str) -> Value {
    let class = format!("class-{}", index.div_ceil(10));
    match index {
        0 => json!({"apiVersion": "storage.k8s.io/v1", "kind": "CSIDriver", "metadata": {"name": "ebs.csi.aws.com"}}),
        _ if index % 10 == 1 => json!({
            "apiVersion": "storage.k8s.io/v1",
            "kind": "StorageClass",
            "metadata": {"name": class},
            "provisioner": "ebs.csi.aws.com",
            "parameters": {"type": "gp3", "iops": "3000", "encrypted": "true", "csi.storage.k8s.io/fstype": "ext4"},
            "volumeBindingMode": "WaitForFirstConsumer",
            "allowVolumeExpansion": true,
        }),
        _ => json!({
            "apiVersion": "v1",
            "kind": "PersistentVolumeClaim",
            "metadata": {
                "name": format!("data-{index}"),
                "namespace": format!("team-{}", index % 200),
                "labels": {"app.kubernetes.io/name": "shop", "app.kubernetes.io/instance": format!("shop-{index}")},
            },
            "spec": {"accessModes": [access_mode], "resources": {"requests": {"storage": "10Gi"}}, "storageClassName": class},
        }),
    }
}

fn documents(count: usize, access_mode: &str) -> String {
    (0..count).map(|index| format!("---\n{}", serde_saphyr::to_string(&object(index, access_mode)).unwrap())).collect()
}

/// As `kubectl get` prints it, about 1 kB.
fn stored(index: usize) -> Value {
    let mut object = object(index, "ReadWriteOnce");
    let applied = object.to_string();
    let metadata = &mut object["metadata"];
    metadata["annotations"] = json!({
        "kubectl.kubernetes.io/last-applied-configuration": applied,
        "volume.kubernetes.io/storage-provisioner": "ebs.csi.aws.com",
    });
    metadata["creationTimestamp"] = "2026-01-01T00:00:00Z".into();
    metadata["finalizers"] = json!(["kubernetes.io/pvc-protection"]);
    metadata["resourceVersion"] = index.to_string().into();
    metadata["uid"] = format!("00000000-0000-4000-8000-{index:012}").into();
    object
}
