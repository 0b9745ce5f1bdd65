//! What the user sees of an action, and their answer.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdin, stdout};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, clap::Args)]
pub struct Consent {
    /// Make the changes without asking
    #[arg(short, long)]
    pub yes: bool,

    /// Print the steps and let the API server validate them, without changing anything
    #[arg(long)]
    pub dry_run: bool,
}

/// A closed output must not stop an action half way.
pub fn say(line: impl Display) {
    let _ = writeln!(stdout(), "{line}");
}

pub(super) fn say_error(line: impl Display) {
    let _ = writeln!(stderr(), "error: {line}");
}

/// `None` if there is nobody to ask.
pub(super) async fn ask() -> Option<bool> {
    let read = || {
        let mut answer = String::new();
        let _ = write!(stderr(), "Go ahead? [y/N] ");
        stdin().read_line(&mut answer).is_ok() && matches!(&*answer.trim().to_lowercase(), "y" | "yes")
    };
    stdin().is_terminal().then_some(())?;
    tokio::task::spawn_blocking(read).await.ok()
}

/// A line now and then during a long wait. It reads as well in a CI log as on a terminal.
pub(super) struct Progress {
    began: Instant,
    last_shown: Instant,
}

impl Progress {
    pub const INTERVAL: Duration = Duration::from_secs(5);

    pub fn new() -> Self {
        Self { began: Instant::now(), last_shown: Instant::now() }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn show(&mut self, state: &str) {
        if self.last_shown.elapsed() >= Self::INTERVAL {
            self.last_shown = Instant::now();
            say(format!("    After {} s, {state}.", self.elapsed().as_secs()));
        }
    }
}
