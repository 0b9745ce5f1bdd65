//! Reading from an API server: the I/O behind the server's view, `check --cluster` and `doctor`.

mod client;
mod connection;
mod discovery;
pub mod events;
pub mod gate_protocol;
pub mod helm_record;
pub mod keeping;
mod list_stream;
mod reader;
pub mod snapshot;
pub mod usage;
mod watch;
pub mod webhooks;

pub use connection::Connection;
pub use discovery::ServedKinds;
pub use reader::{Listing, ReadError, Reader};

/// Runs a command's requests on this thread.
pub fn block_on<T>(requests: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    runtime()?.block_on(requests)
}

/// For a command that does other work between its requests.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
