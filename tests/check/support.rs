//! Runs the binary and reads its JSON.

use std::fs;
use std::process::Command;

use serde::Deserialize;
use tempfile::TempDir;

use rig::command::{Output, Run, assert_contains};

pub const CLASS: &str = "apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: gp3}
provisioner: ebs.csi.aws.com
";

pub const INDENTED: &str = "parameters:\n  type: gp3\n  reclaimPolicy: Retain\n";

/// A PVC. The caller can append more lines to its `spec`.
pub fn claim(name: &str, mode: &str) -> String {
    format!(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: {name}}}\nspec:\n  accessModes: [{mode}]\n  \
        resources: {{requests: {{storage: 1Gi}}}}\n"
    )
}

pub fn repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn gate() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_storage-gate"));
    command.env_clear();
    command
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    pub rule: String,
    pub severity: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub path: String,
    pub message: String,
    pub fix: String,
    pub edits: Vec<serde_json::Value>,
    pub commands: Vec<String>,
    pub alternatives: Vec<String>,
    pub file: String,
    pub line: usize,
    #[serde(default, rename = "wouldDeny")]
    pub would_deny: bool,
}

impl Finding {
    pub fn says(&self, words: &str) -> bool {
        self.message.contains(words) || self.fix.contains(words)
    }
}

#[derive(Debug)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub exempted: Vec<serde_json::Value>,
    pub output: Output,
}

impl Checked {
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Json {
            findings: Vec<Finding>,
            #[serde(default)]
            exempted: Vec<serde_json::Value>,
        }
        let output = command.arg("--format=json").run_with_input(stdin);
        let json: Json = serde_json::from_str(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:#?}"));
        Self { findings: json.findings, exempted: json.exempted, output }
    }

    pub fn rules(&self) -> Vec<&str> {
        self.findings.iter().map(|finding| finding.rule.as_str()).collect()
    }

    #[track_caller]
    pub fn is_clean(&self) -> &Self {
        assert!(self.findings.is_empty() && self.output.success(), "{self:#?}");
        self
    }

    /// Asserts that there is just this one finding.
    #[track_caller]
    pub fn finds(&self, rule: &str, words: &str) -> &Finding {
        assert_eq!(self.rules(), [rule], "{self:#?}");
        assert!(self.findings[0].says(words), "{words:?} is missing from {:#?}", self.findings);
        &self.findings[0]
    }

    #[track_caller]
    pub fn notes(&self, words: &[&str]) -> &Self {
        assert_contains(&self.output.stderr, words);
        self
    }

    #[track_caller]
    pub fn cannot_read(&self, words: &[&str]) -> &Self {
        assert_eq!(self.output.code, Some(2), "{self:#?}");
        self.notes(words)
    }
}

pub fn check(flags: &[&str], stdin: &str) -> Checked {
    Checked::of(gate().args(["check", "-"]).args(flags), stdin)
}

/// Checks a folder of tests/cases/repos.
pub fn check_case(name: &str, flags: &[&str]) -> Checked {
    Checked::of(gate().current_dir(repository("tests/cases/repos")).args(["check", name]).args(flags), "")
}

/// `check --stored`.
pub fn check_over(stored: &str, flags: &[&str], stdin: &str) -> Checked {
    Checked::of(Folder::with(&[("stored.yaml", stored)]).command(&["--stored", "stored.yaml", "-"]).args(flags), stdin)
}

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = gate();
        command.current_dir(self.0.path()).arg("check").args(args);
        command
    }

    pub fn check(&self, args: &[&str]) -> Checked {
        Checked::of(&mut self.command(args), "")
    }
}
