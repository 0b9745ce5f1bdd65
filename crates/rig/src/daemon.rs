//! A running `serve` or `audit`, and its health port.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::{Http, Metrics, Port, Process, Reply, eventually};

/// Also a [`Process`], for its log, signals and exit status.
pub struct Daemon {
    process: Process,
    pub health: Arc<Port>,
    http: Http,
}

impl Daemon {
    /// Adds `--health-listen` to the command, and starts it without waiting.
    pub(super) fn spawn(command: &mut Command, log: &Path) -> Self {
        let health = Arc::new(Port::reserve());
        command.arg(format!("--health-listen={health}"));
        Self { process: Process::spawn(command, log), health, http: Http::plain() }
    }

    /// A GET on the health port.
    pub fn get(&self, path: &str) -> Reply {
        self.http.get(&format!("http://{}{path}", self.health))
    }

    pub fn is_ready(&self) -> bool {
        self.get("/readyz").success()
    }

    #[track_caller]
    pub fn wait_until_ready(&mut self) {
        eventually("it is ready", || {
            self.assert_running();
            self.is_ready()
        });
    }

    /// Empty when it does not answer.
    pub fn metrics(&self) -> Metrics {
        let reply = self.get("/metrics");
        Metrics { text: if reply.success() { reply.text } else { String::new() } }
    }
}

impl Deref for Daemon {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl DerefMut for Daemon {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.process
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the end of storage-gate's log ---\n{}", self.log_tail());
        }
    }
}
