//! One running `storage-gate serve`.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::{Daemon, Port};

pub struct Replica {
    daemon: Daemon,
    pub webhook: Arc<Port>,
}

impl Replica {
    /// Adds the two listen flags to `serve`, and starts it without waiting.
    pub(super) fn spawn(serve: &mut Command, webhook: Arc<Port>, log: &Path) -> Self {
        Self { daemon: Daemon::spawn(serve.arg(format!("--listen={webhook}")), log), webhook }
    }
}

impl Deref for Replica {
    type Target = Daemon;

    fn deref(&self) -> &Daemon {
        &self.daemon
    }
}

impl DerefMut for Replica {
    fn deref_mut(&mut self) -> &mut Daemon {
        &mut self.daemon
    }
}
