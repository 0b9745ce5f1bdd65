//! API servers that one test has finished with, for the next. Starting one costs more than most tests do.
//! Watchdogs end those that are left when the tests end.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::api_server::ApiServer;
use super::{Kubernetes, Slot};

/// An idle API server uses half a gigabyte.
const MAX_SPARES: usize = 6;

fn spares() -> MutexGuard<'static, Vec<ApiServer>> {
    static SPARES: Mutex<Vec<ApiServer>> = Mutex::new(Vec::new());
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An API server that has only the objects that a new one has.
pub fn take_or_start(kubernetes: Kubernetes, extra_flags: &[String]) -> ApiServer {
    if Slot::are_all_ours() {
        return ApiServer::new(kubernetes, extra_flags);
    }
    let fits = |spare: &mut ApiServer| spare.kubernetes == kubernetes && spare.extra_flags == extra_flags;
    let spare = spares().extract_if(.., fits).next();
    match spare.filter(ApiServer::can_be_emptied) {
        Some(spare) => {
            spare.empty();
            spare
        }
        None => ApiServer::new(kubernetes, extra_flags),
    }
}

pub fn keep_or_end(server: ApiServer) {
    // Benchmarks must not inherit warm caches, and a test that failed may have left it in any state.
    let is_wanted = cfg!(debug_assertions) && !thread::panicking();
    if is_wanted && server.extra_flags.is_empty() && server.process().is_some() {
        let mut spares = spares();
        if spares.len() == MAX_SPARES {
            spares.remove(0);
        }
        spares.push(server);
    }
}
