//! Loopback ports that nothing else will take before, or between, the runs of a server.

use std::fmt;
use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::ops::Range;

use super::tools;

/// Below the ports that the kernel hands out, so no outgoing connection lands on one.
const PORTS: Range<u16> = 21000..29000;

/// A port, reserved against other threads and test processes by a file lock. Displays as
/// `127.0.0.1:PORT`.
pub struct Port {
    number: u16,
    _lock: File,
}

impl Port {
    pub fn reserve() -> Self {
        let locks = tools::cache().join("ports");
        fs::create_dir_all(&locks).unwrap();
        PORTS
            .into_iter()
            .find_map(|number| {
                let lock = File::create(locks.join(number.to_string())).ok()?;
                lock.try_lock().ok()?;
                TcpListener::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
                Some(Self { number, _lock: lock })
            })
            .expect("no free port on loopback")
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    pub fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.number).into()
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address().fmt(f)
    }
}
