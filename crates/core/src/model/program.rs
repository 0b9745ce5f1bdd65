//! How the user runs us, for the commands that we suggest: under which name, and on which cluster.

use std::borrow::Cow;
use std::path::Path;
use std::sync::OnceLock;

use regex_lite::Regex;

#[derive(Clone, Copy, PartialEq)]
pub struct Program {
    /// The executable.
    pub file: &'static str,
    /// What the user types.
    pub command: &'static str,
}

const OWN: Program = Program { file: "storage-gate", command: "storage-gate" };
/// kubectl looks for an underscore where the command has a dash.
pub const PLUGIN: Program = Program { file: "kubectl-storage_gate", command: "kubectl storage-gate" };

/// The flags by which the user chose a cluster.
pub struct ClusterFlags {
    pub kubeconfig: Option<String>,
    pub context: Option<String>,
}

static RUNNING: OnceLock<Program> = OnceLock::new();
static AIM: OnceLock<ClusterFlags> = OnceLock::new();

/// Call it once, before any message is written. The server does not call it, because the readers of its messages have
/// their own kubeconfig.
pub fn set_cluster_flags(cluster_flags: ClusterFlags) {
    AIM.get_or_init(|| cluster_flags);
}

pub fn cluster_flags() -> &'static ClusterFlags {
    AIM.get().unwrap_or(&ClusterFlags { kubeconfig: None, context: None })
}

/// Call it once, before any message is written.
pub fn started_as(executable: &Path) {
    if executable.file_stem().is_some_and(|stem| stem == PLUGIN.file) {
        RUNNING.get_or_init(|| PLUGIN);
    }
}

pub fn running() -> Program {
    RUNNING.get().copied().unwrap_or(OWN)
}

/// One of our commands, as this user would type it.
pub fn command(arguments: &str) -> String {
    format!("{} {arguments}", running().command)
}

/// Our built-in shell examples, as this user would type them. Only a word in the place of a command changes.
pub fn examples(lines: &str) -> Cow<'_, str> {
    let in_command_position = Regex::new(&format!(r"(?m)(^ +|[|#] |<\(){} ", OWN.command));
    in_command_position.map_or(lines.into(), |word| word.replace_all(lines, format!("${{1}}{} ", running().command)))
}
