//! A stored object together with the object that will replace it.

use serde_json::Value;

use crate::model::{Model, Object};

pub struct Update<'a> {
    pub stored: &'a Object,
    pub new: &'a Object,
    /// Both in full, as Kubernetes compares fields that the model leaves out. Defaults may be missing.
    pub stored_json: &'a Value,
    pub new_json: &'a Value,
}

impl<'a> Update<'a> {
    /// The stored and the new object, if they are of this sort.
    pub fn of<T: Model>(&self) -> Option<(&'a T, &'a T)> {
        self.stored.as_a().zip(self.new.as_a())
    }
}
