//! The user's own kustomize, or the one in their kubectl.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::sync::OnceLock;

use crate::check::build::external::{Program, Runs};
use crate::prelude::*;

/// Each with the verb that builds, and the arguments that print its version.
const PROGRAMS: [(&str, &str, &[&str]); 2] =
    [("kustomize", "build", &["version"]), ("kubectl", "kustomize", &["version", "--client"])];

pub struct Command {
    pub program: Program,
    pub runs: Runs,
    verb: &'static str,
    version_args: &'static [&'static str],
    version: OnceLock<Option<String>>,
}

impl Command {
    pub fn find(search_path: &OsStr) -> Option<Self> {
        PROGRAMS.into_iter().find_map(|(name, verb, version_args)| {
            let program = Program::find(name, search_path)?;
            Some(Self { program, runs: Runs::default(), verb, version_args, version: OnceLock::new() })
        })
    }

    fn version(&self) -> Option<&str> {
        let ask = || self.program.run(self.version_args, "").ok().filter(|it| it.status.success()).map(|it| it.output);
        self.version.get_or_init(ask).as_deref()
    }

    /// Differs for each build of the program. The file alone would not do: a version manager's shim stays the same.
    pub fn identity(&self) -> Option<String> {
        let file = self.program.path.metadata().ok()?;
        Some(format!("{} {} {} {}", self.verb, file.len(), file.mtime(), self.version()?))
    }

    /// Older versions also need their Kubernetes schema to know which kinds have no namespace.
    pub fn can_do_without_schema(&self) -> bool {
        self.version().is_some_and(|text| text.split_whitespace().any(|word| word.starts_with("v5.")))
    }

    /// Standard output, or kustomize's error message.
    pub fn run(&self, root: &Path, folder: &Path) -> anyhow::Result<Result<String, String>> {
        let ended = self.runs.run(&self.program, &[OsStr::new(self.verb), folder.as_os_str()], "", root)?;
        let start = match ended.status.code() {
            Some(0) => return Ok(Ok(ended.output)),
            Some(1) => {
                ["Error: ", "error: "].iter().filter_map(|mark| Some(ended.errors.find(mark)? + mark.len())).min()
            }
            // Some objects crash it. The lines that follow are its stack.
            _ => {
                let panic = ended.errors.lines().find(|line| line.starts_with("panic: "));
                return Ok(Err(panic.with_context(|| ended.without_message())?.to_owned()));
            }
        };
        Ok(Err(start.and_then(|start| ended.errors.get(start..)).with_context(|| ended.without_message())?.to_owned()))
    }
}
