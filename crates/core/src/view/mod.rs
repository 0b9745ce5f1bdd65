//! What rules may know about a cluster. Every answer is present, absent or unknown, and a rule is silent on
//! unknown. That is why one rule serves admission, `check` and `doctor`.

mod answer;
mod lookup;
mod query;
mod store;

pub use answer::{Answer, Known, View};
pub use lookup::Lookup;
pub use query::{Filter, Query};
pub use store::Store;
