//! Narration. Each command is shown as typed, run for real, and followed by its real output.

use std::path::Path;

use anstream::println;

use rig::{Cluster, Gate, Output, Run, binary, repository};

const BOLD: &str = "\x1b[1m";
const CYAN: &str = "\x1b[36m";
const GREEN: &str = "\x1b[32m";
const PLAIN: &str = "\x1b[0m";
const WIDTH: usize = 100;

/// A story panics when it goes wrong, which fails the demo.
pub struct Story {
    /// For `make demo STORY=name`.
    pub name: &'static str,
    pub title: &'static str,
    pub tell: fn(),
}

impl Story {
    pub fn play(&self) {
        let rule = "=".repeat(WIDTH);
        println!("\n{BOLD}{rule}\n{}\n{rule}{PLAIN}", self.title);
        (self.tell)();
    }
}

pub fn scene(title: &str) {
    println!("\n{BOLD}--- {title} ---{PLAIN}");
}

pub fn say(text: &str) {
    println!();
    let mut line = String::new();
    for word in text.split_whitespace() {
        if line.len() + word.len() > WIDTH {
            println!("{}", line.trim_end());
            line.clear();
        }
        line.extend([word, " "]);
    }
    println!("{}", line.trim_end());
}

/// The story's last word.
pub fn conclude(text: &str) {
    println!("\n{GREEN}{text}{PLAIN}");
}

pub fn start_gate(cluster: &Cluster) -> Gate {
    scene("With storage-gate");
    cluster.gate().through_service().start()
}

/// Shows a shell line, runs it, and shows what it printed.
pub fn run(cluster: &Cluster, line: &str) -> Output {
    show_command(line);
    show_output(run_unseen(cluster, line))
}

/// Runs a shell line in `tests/fixtures`, with kubectl, helm and storage-gate on PATH.
pub fn run_unseen(cluster: &Cluster, line: &str) -> Output {
    cluster
        .command("sh")
        .args(["-c", &format!("PATH=$1:$PATH; {line}"), "sh"])
        .arg(Path::new(binary()).parent().unwrap())
        .current_dir(repository("tests/fixtures"))
        .run()
}

pub fn show_command(line: &str) {
    println!("\n  {CYAN}$ {line}{PLAIN}");
}

pub fn show_output(output: Output) -> Output {
    for line in output.text().lines() {
        println!("  {line}");
    }
    output
}
