//! One review, sent over and over on many connections.

use std::net::SocketAddr;
use std::thread;

use rig::{Process, Wire, assert_contains};

const CONNECTIONS: u32 = 16;
const REQUESTS_EACH: u32 = 2500;

pub struct Target<'a> {
    pub process: &'a Process,
    pub address: SocketAddr,
    pub ca: &'a str,
}

impl Target<'_> {
    /// Microseconds of the server's CPU for each review. Every answer must contain `expected`.
    pub fn cpu_per_review(&self, review: &str, expected: &str) -> f64 {
        let request = Wire::head("/validate", review.len()) + review;
        let mut wires: Vec<_> =
            (0..CONNECTIONS).map(|_| Wire::open(self.address, "127.0.0.1", self.ca).unwrap()).collect();
        let before = self.process.cpu_time();
        thread::scope(|scope| {
            for wire in &mut wires {
                scope.spawn(|| {
                    for _ in 0..REQUESTS_EACH {
                        wire.send(&request).unwrap();
                        assert_contains(&wire.receive().unwrap().1, &[expected]);
                    }
                });
            }
        });
        (self.process.cpu_time() - before).as_secs_f64() * 1e6 / f64::from(CONNECTIONS * REQUESTS_EACH)
    }
}
