//! A temporary folder that also serves programs as their home.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::process::Watchdog;
use super::tools;

pub struct Scratch {
    folder: TempDir,
    _watchdog: Watchdog,
}

impl Default for Scratch {
    fn default() -> Self {
        let folder = TempDir::with_prefix("storage-gate-").unwrap();
        // The pause lets other watchdogs end the processes that write here.
        let watchdog = Watchdog::new(r#"sleep 1; rm -rf "$1""#, folder.path());
        Self { folder, _watchdog: watchdog }
    }
}

impl Scratch {
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// The path of `name` in this folder, as text for use in arguments.
    pub fn path(&self, name: &str) -> String {
        self.root().join(name).to_str().expect("TMPDIR is not UTF-8").to_owned()
    }

    /// Writes a file, with any folders above it, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A command that sees none of the user's kubeconfig, Helm settings, caches or proxies.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", tools::path()).env("HOME", self.root());
        // Kubernetes' programs and Helm spend much of their time collecting garbage, and waking threads when many of
        // them share the cores. Benchmarks keep their default settings.
        if cfg!(debug_assertions) {
            command.env("GOGC", "400").env("GOMAXPROCS", "1");
        }
        command
    }
}
