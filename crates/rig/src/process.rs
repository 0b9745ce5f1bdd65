//! Long-running children that cannot outlive us.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use super::{Run, eventually_some};

/// A shell that runs a script if we die without dropping it, as on Ctrl-C or SIGKILL.
/// It learns of our death from the end of a pipe, which needs no signal handler.
pub struct Watchdog(Child);

impl Watchdog {
    /// `script` gets `argument` as `$1`.
    pub fn new(script: &str, argument: impl AsRef<OsStr>) -> Self {
        let shell = Command::new("sh")
            .args(["-c", &format!("read -r _ || {{ {script}; }}"), "watchdog"])
            .arg(argument)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of the signal that ends us.
            .process_group(0)
            .spawn()
            .expect("cannot run sh");
        Self(shell)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(mut pipe) = self.0.stdin.take() {
            let _ = pipe.write_all(b"\n");
        }
        let _ = self.0.wait();
    }
}

/// A server whose output goes to a file. Dropping it kills it.
pub struct Process {
    child: Child,
    log: PathBuf,
    /// `None` once the child has ended, as its id may then be reused.
    watchdog: Option<Watchdog>,
}

impl Process {
    pub fn spawn(command: &mut Command, log: &Path) -> Self {
        let file = File::options().create(true).append(true).open(log).unwrap();
        let child = command
            .stdin(Stdio::null())
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn()
            .unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
        let watchdog = Watchdog::new(r#"kill -KILL "$1""#, child.id().to_string());
        Self { child, log: log.to_owned(), watchdog: Some(watchdog) }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Standard output and standard error so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    pub fn log_tail(&self) -> String {
        self.last_lines_with("")
    }

    pub fn last_lines_with(&self, words: &str) -> String {
        let log = self.log();
        let lines: Vec<_> = log.lines().filter(|line| line.contains(words)).collect();
        lines[lines.len().saturating_sub(30)..].join("\n")
    }

    /// Sends a signal such as `TERM`, `KILL`, `STOP` or `CONT`.
    pub fn signal(&self, name: &str) {
        assert!(self.watchdog.is_some(), "the process has already ended");
        Command::new("sh").args(["-c", r#"kill -s "$1" "$2""#, "kill", name, &self.id().to_string()]).run().succeeds();
    }

    /// `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().unwrap()?;
        self.watchdog = None;
        Some(status)
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        eventually_some("the process ends", || self.exit_status())
    }

    #[track_caller]
    pub fn assert_running(&mut self) {
        if let Some(status) = self.exit_status() {
            panic!("{} ended with {status}:\n{}", self.log.display(), self.log_tail());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        self.watchdog = None;
        let _ = self.child.wait();
    }
}
