//! One running `storage-gate audit`, under the ServiceAccount of a chart that is installed.

use std::ops::{Deref, DerefMut};

use serde_json::Value;

use super::{Cluster, Daemon, NAME, Scratch, binary, eventually};

/// The audit's ServiceAccount, ClusterRole, Deployment and job.
pub const AUDIT: &str = "storage-gate-audit";

pub struct Audit {
    daemon: Daemon,
    _scratch: Scratch,
}

impl Cluster {
    /// Starts it with a pass every second and these flags, and waits for its first pass.
    #[track_caller]
    pub fn audit(&self, args: &[&str]) -> Audit {
        let scratch = Scratch::default();
        let mut command = scratch.command(binary());
        command.args(["audit", "--interval=1s", "--kubeconfig", &self.kubeconfig_for(NAME, AUDIT)]).args(args);
        let daemon = Daemon::spawn(&mut command, &scratch.root().join("audit.log"));
        let mut audit = Audit { daemon, _scratch: scratch };
        eventually("the audit has made a pass", || {
            audit.assert_running();
            audit.metrics().sum(PASSES, &[]) > 0.0
        });
        audit
    }

    /// The audit's Events, in all namespaces.
    pub fn audit_events(&self) -> Vec<Value> {
        self.api().list(&format!("/apis/events.k8s.io/v1/events?labelSelector=app.kubernetes.io/managed-by%3D{AUDIT}"))
    }
}

const PASSES: &str = "storage_gate_audit_passes_total";

impl Audit {
    /// Waits for a pass that begins after this call, and ends as `succeeded`, `incomplete` or `failed`.
    #[track_caller]
    pub fn wait_for_pass(&self, outcome: &str) {
        let count = || self.metrics().sum(PASSES, &[("outcome", outcome)]);
        let before = count();
        eventually(&format!("a whole pass has the outcome {outcome}"), || count() >= before + 2.0);
    }
}

impl Deref for Audit {
    type Target = Daemon;

    fn deref(&self) -> &Daemon {
        &self.daemon
    }
}

impl DerefMut for Audit {
    fn deref_mut(&mut self) -> &mut Daemon {
        &mut self.daemon
    }
}
