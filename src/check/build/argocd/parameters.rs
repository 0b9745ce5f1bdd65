//! What a generator gives for one Application.

use crate::prelude::*;

#[derive(Clone, Default)]
pub struct Parameters {
    pub values: Value,
    /// The files that it comes from.
    pub files: Vec<PathBuf>,
    /// Whether it is for a cluster that the selector may or may not choose.
    pub is_guessed: bool,
}

impl Parameters {
    pub fn of(values: Value) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn under(&self, other: &Self) -> Self {
        let mut values = self.values.clone();
        json_patch::merge(&mut values, &other.values);
        Self { values, files: [&*other.files, &self.files].concat(), is_guessed: self.is_guessed || other.is_guessed }
    }
}
