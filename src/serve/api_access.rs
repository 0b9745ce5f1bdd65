//! The server's client of the API server, and the record of its failed reads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::admission::ReadFailures;
use crate::cluster::{Connection, ReadError, Reader};

const SILENCE: Duration = Duration::from_secs(10);
const RECONNECT_AT_MOST_EVERY: Duration = Duration::from_secs(3);

pub struct ApiAccess {
    connection: Connection,
    /// With the time when it was made.
    reader: Mutex<(Reader, Instant)>,
    failures: Mutex<ReadFailures>,
}

impl ApiAccess {
    pub async fn connect(connection: Connection) -> anyhow::Result<Arc<Self>> {
        let reader = Mutex::new((new_reader(&connection).await?, Instant::now()));
        Ok(Arc::new(Self { connection, reader, failures: Mutex::default() }))
    }

    pub fn reader(&self) -> Reader {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner).0.clone()
    }

    pub fn failures(&self) -> MutexGuard<'_, ReadFailures> {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// If one connection stops answering, the client's other idle connections have stopped too. So we replace the
    /// client.
    pub fn reconnect_after(self: &Arc<Self>, error: &ReadError) {
        let mut current = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        if !matches!(error, ReadError::TimedOut(_)) || current.1.elapsed() < RECONNECT_AT_MOST_EVERY {
            return;
        }
        current.1 = Instant::now();
        let this = Arc::clone(self);
        tokio::spawn(async move {
            match new_reader(&this.connection).await {
                Ok(reader) => this.reader.lock().unwrap_or_else(PoisonError::into_inner).0 = reader,
                Err(error) => tracing::warn!(error = format!("{error:#}"), "cannot create a new API client"),
            }
        });
    }
}

async fn new_reader(connection: &Connection) -> anyhow::Result<Reader> {
    let mut reader = connection.connect().await?.with_live_discovery();
    reader.timeout = SILENCE;
    Ok(reader)
}
