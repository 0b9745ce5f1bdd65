//! One running `storage-gate serve`.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::{Http, Metrics, Port, Process, Reply, eventually};

/// Also a [`Process`], for its log, signals and exit status.
pub struct Replica {
    process: Process,
    pub webhook: Arc<Port>,
    pub health: Arc<Port>,
    http: Http,
}

impl Replica {
    /// Adds the two listen flags to `serve`, and starts it without waiting.
    pub(super) fn spawn(serve: &mut Command, webhook: Arc<Port>, log: &Path) -> Self {
        let health = Arc::new(Port::reserve());
        serve.arg(format!("--listen={webhook}")).arg(format!("--health-listen={health}"));
        Self { process: Process::spawn(serve, log), webhook, health, http: Http::plain() }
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
        eventually("the gate is ready", || {
            self.assert_running();
            self.is_ready()
        });
    }

    /// Empty when the replica does not answer.
    pub fn metrics(&self) -> Metrics {
        let reply = self.get("/metrics");
        Metrics { text: if reply.success() { reply.text } else { String::new() } }
    }
}

impl Deref for Replica {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl DerefMut for Replica {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.process
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the end of the gate's log ---\n{}", self.log_tail());
        }
    }
}
