//! What has made other webhooks hurt clusters, done to ours.

mod abuse;
mod certificates;
mod memory;
mod outage;
mod relay;
mod signals;
mod start;
mod traffic;
