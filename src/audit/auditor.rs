//! The passes: read, diagnose, publish, wait.

use super::ledger::Ledger;
use super::notice::{self, Objects};
use super::status::Status;
use super::stored::Publication;
use super::{events, reports};
use crate::cluster::Connection;
use crate::doctor::{self, Facts, Rights};
use crate::prelude::*;
use crate::volumes::Inventory;

/// The wait after a pass that could not read the cluster, unless the interval is shorter.
const RETRY: Duration = Duration::from_secs(30);

pub struct Auditor {
    connection: Connection,
    config: Config,
    interval: Duration,
    status: Arc<Status>,
    ledger: Ledger,
    /// Kept between passes, because a notice can stay after we lose the permission to read its kind.
    api_versions: HashMap<Kind, String>,
}

impl Auditor {
    pub fn new(connection: Connection, config: Config, interval: Duration, status: Arc<Status>) -> Self {
        Self { connection, config, interval, status, ledger: Ledger::default(), api_versions: HashMap::new() }
    }

    /// Returns only if the first connection to the cluster fails. Waiting would not fix that.
    pub async fn run(mut self) -> anyhow::Result<()> {
        self.connection.connect().await?;
        loop {
            let started = Instant::now();
            let outcome = self.pass().await.map_err(|error| format!("{error:#}"));
            let next = if outcome.is_ok() { self.interval } else { self.interval.min(RETRY) };
            self.status.end_pass(outcome, started.elapsed());
            // Even after a pass that took too long, we pause so that the API server gets a rest.
            tokio::time::sleep(next.saturating_sub(started.elapsed()).max(next / 2)).await;
        }
    }

    /// The gauges keep their values while a kind that they depend on cannot be read.
    fn count_unused(&self, facts: &Facts) {
        let mut needed = Kind::WORKLOADS.into_iter().chain([Kind::PersistentVolumeClaim, Kind::PersistentVolume]);
        if needed.all(|kind| facts.not_checked.iter().all(|not| not.kind != kind.name())) {
            let (store, pods, usage) = (&facts.cluster.store, &facts.pods, &facts.usage);
            let inventory =
                Inventory { store, pods, usage, knows_users: true, keeping: None, now: crate::clock::now() };
            inventory.with_rows("", |rows| self.status.set_unused(&rows));
        }
    }

    /// Runs one pass. Returns a message for each read or write that failed.
    async fn pass(&mut self) -> anyhow::Result<Vec<String>> {
        // A new reader has no dead connection, and knows the CRDs that were installed since the last pass.
        let reader = self.connection.connect().await?;
        let facts = doctor::gather(&reader, None, None, Rights::Audit).await?;
        let problems = doctor::diagnose(&facts, &self.config, crate::clock::now()).problems;

        let (objects, unread) = (Objects::of(&facts), facts.not_checked.iter().map(|not| not.kind).collect());
        self.status.set_unread(&unread);
        self.ledger.update(|| notice::all(&problems, &objects), unread, |notice| objects.is_gone(notice));
        self.status.set_problems(self.ledger.notices());
        self.count_unused(&facts);

        let notices: Vec<_> = self.ledger.notices().filter(|notice| objects.takes_writes(notice.namespace())).collect();
        for kind in notices.iter().map(|notice| notice.object.kind) {
            if let Ok(Some(version)) = reader.api_version(kind).await {
                self.api_versions.insert(kind, version);
            }
        }
        let mut troubles: Vec<_> =
            facts.not_checked.iter().map(|not| format!("cannot read {}: {}", not.kind, not.reason)).collect();
        let publication = Publication {
            notices,
            never_read: self.ledger.never_read(),
            api_versions: &self.api_versions,
            now: crate::clock::now(),
        };
        troubles.extend(events::publish(&reader, &publication, self.interval, &self.status).await);
        troubles.extend(reports::publish(&reader, &publication, &self.status).await);
        Ok(troubles)
    }
}
