//! Tests our webhook in situations where other webhooks have harmed clusters.

mod abuse;
mod certificates;
mod memory;
mod outage;
mod relay;
mod signals;
mod start;
mod traffic;
