//! The releases of a driver that refuse something, where others in use accept it.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Releases<'a> {
    since: Option<&'a str>,
    until: Option<&'a str>,
}

impl<'a> Releases<'a> {
    /// `None` if every release refuses.
    pub(super) fn new(since: &'a Option<String>, until: &'a Option<String>) -> Option<Self> {
        (since.is_some() || until.is_some()).then_some(Self { since: since.as_deref(), until: until.as_deref() })
    }
}

impl fmt::Display for Releases<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.since, self.until.unwrap_or_default()) {
            (Some(since), "") => write!(f, "from {since} on"),
            (Some(since), until) => write!(f, "from {since} to {until}"),
            (None, until) => write!(f, "up to {until}"),
        }
    }
}
