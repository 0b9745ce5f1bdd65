//! Temporary folders and child programs. Both are cleaned up when a signal stops this process.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use anyhow::Context;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

/// Another thread may add a file to a folder while it is being removed.
const MAX_REMOVALS: usize = 100;

static OPEN: Mutex<Open> = Mutex::new(Open { folders: Vec::new(), groups: Vec::new(), is_watched: false });

struct Open {
    folders: Vec<PathBuf>,
    groups: Vec<Pid>,
    is_watched: bool,
}

/// A temporary folder that only this user can read.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> anyhow::Result<Self> {
        let mut open = watched()?;
        let folder =
            tempfile::Builder::new().prefix("storage-gate-").permissions(fs::Permissions::from_mode(0o700)).tempdir();
        let folder = folder.context("cannot create a temporary folder")?.keep();
        open.folders.push(folder.clone());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
        lock().folders.retain(|folder| *folder != self.0);
    }
}

/// A program and every process that it starts.
pub struct Group(Pid);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let mut open = watched()?;
        let child = command.process_group(0).spawn()?;
        let id = Pid::from_child(&child);
        open.groups.push(id);
        Ok((child, Self(id)))
    }

    pub fn kill(&self) {
        kill(self.0);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        lock().groups.retain(|id| *id != self.0);
    }
}

fn kill(group: Pid) {
    // It fails when all of them have ended.
    let _ = kill_process_group(group, Signal::KILL);
}

fn remove(folder: &Path) {
    let _ = (0..MAX_REMOVALS).find(|_| fs::remove_dir_all(folder).is_ok() || !folder.exists());
}

fn lock() -> MutexGuard<'static, Open> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watched() -> io::Result<MutexGuard<'static, Open>> {
    let mut open = lock();
    if !open.is_watched {
        let ignored = ignored_signals();
        let mut signals =
            Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM].iter().filter(|it| (ignored >> (**it - 1)) & 1 == 0))?;
        thread::Builder::new().spawn(move || signals.forever().for_each(end_by))?;
        open.is_watched = true;
    }
    Ok(open)
}

/// The ignored signals, one bit for each. For example, `nohup` ignores SIGHUP. Only Linux reports this.
fn ignored_signals() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

fn end_by(signal: i32) {
    // The lock is held to the end, so that no other thread starts anything or reports a build that we broke off.
    let open = lock();
    open.groups.iter().copied().for_each(kill);
    open.folders.iter().for_each(|folder| remove(folder));
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}
