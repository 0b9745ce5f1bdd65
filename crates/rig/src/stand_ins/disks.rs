//! The storage system behind the provisioner: one text for each volume handle.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
pub struct Disks(Arc<Mutex<HashMap<String, String>>>);

impl Disks {
    /// An empty one, unless it exists.
    pub(super) fn create(&self, handle: &str) {
        self.0.lock().unwrap().entry(handle.to_owned()).or_default();
    }

    pub(super) fn remove(&self, handle: &str) {
        self.0.lock().unwrap().remove(handle);
    }

    /// `None` if there is no such disk.
    pub fn read(&self, handle: &str) -> Option<String> {
        self.0.lock().unwrap().get(handle).cloned()
    }

    #[track_caller]
    pub fn write(&self, handle: &str, content: &str) {
        let is_written = self.0.lock().unwrap().get_mut(handle).map(|disk| content.clone_into(disk));
        assert!(is_written.is_some(), "there is no disk {handle}");
    }
}
