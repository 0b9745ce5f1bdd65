//! Puts off Ctrl-C while an object is deleted and not yet created again. A second signal ends the program at once.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use tokio::signal::unix::{SignalKind, signal};

use super::console::say;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(Default)]
pub(super) struct Signals {
    is_held: AtomicBool,
    is_pending: AtomicBool,
}

pub(super) struct Hold<'a>(&'a Signals);

impl Signals {
    pub fn listen() -> io::Result<Arc<Self>> {
        let signals = Arc::new(Self::default());
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let (mut stream, signals) = (signal(kind)?, signals.clone());
            tokio::spawn(async move {
                while stream.recv().await.is_some() {
                    if !signals.is_held.load(SeqCst) || signals.is_pending.swap(true, SeqCst) {
                        stop();
                    }
                    say("Finishing the steps that must not be left half done. Press Ctrl-C again to stop now.");
                }
            });
        }
        Ok(signals)
    }

    pub fn hold(&self) -> Hold<'_> {
        self.is_held.store(true, SeqCst);
        Hold(self)
    }

    pub fn is_pending(&self) -> bool {
        self.is_pending.load(SeqCst)
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.0.is_held.store(false, SeqCst);
        if self.0.is_pending() {
            stop();
        }
    }
}

fn stop() -> ! {
    say("Stopped. Run the same command again to finish.");
    std::process::exit(INTERRUPTED)
}
