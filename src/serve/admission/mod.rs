//! From an AdmissionReview to a decision, and from that to the response. Nothing here does I/O.
//!
//! `mutate` and `validate` draft an answer from what is known so far. `decide` checks whether that is enough,
//! and `trial` turns a refusal into a warning where the mode is `warn`.

mod caller;
mod confinement;
mod decide;
mod decision;
mod hold;
mod injection;
mod knowledge;
mod mutate;
mod read_failures;
mod refusal;
mod replacement;
mod request;
mod response;
mod review;
mod trial;
mod uninstall;
mod validate;

pub use caller::is_controller;
pub use decide::resolve;
pub use decision::{Decision, Outcome, Skipped, TrialVerdict};
pub use hold::{HeldClaims, Wait};
pub use knowledge::{Cached, Read, Sources};
pub use read_failures::ReadFailures;
pub use request::{Request, Settings};
pub use response::{admit, describe_unread, respond, respond_undecoded, with_fix};
pub use review::{Change, NotAReview, Review};

pub use crate::cluster::gate_protocol::Webhook;
