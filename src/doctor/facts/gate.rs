//! What a dry run showed about storage-gate itself.

use std::collections::BTreeSet;

use crate::cluster::gate_protocol::Webhook;

#[derive(Clone, Debug, PartialEq)]
pub enum GateState {
    Reached,
    /// Reached, but it cannot read these resources.
    CannotRead(Installation, BTreeSet<&'static str>),
    NotInstalled,
    /// With the reason.
    NotChecked(String),
    Unreachable(Installation, Outage),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Installation {
    /// The name of the webhook configurations. In the chart, the Deployment and the ClusterRole have this name too.
    pub name: String,
    /// The namespace of the Service, if storage-gate runs in the cluster.
    pub namespace: Option<String>,
    pub lacks_ca: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outage {
    /// The webhook that answered, if one did.
    pub answered: Option<Webhook>,
    /// The API server's error. It gives one only when the webhook fails closed.
    pub error: Option<String>,
}
