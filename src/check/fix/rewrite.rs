//! All the edits of one file, and the proof that its new text means what they ask for.

use std::cmp::Reverse;
use std::hash::{BuildHasher, RandomState};

use super::change::Change;
use super::diff::Hunk;
use super::lines::LINE_ENDS;
use super::splice::Splice;
use crate::prelude::*;

pub struct Rewrite {
    pub name: String,
    pub path: PathBuf,
    /// As it was checked.
    pub text: String,
    /// By document.
    pub changes: HashMap<usize, Vec<Change>>,
    pub splices: Vec<Splice>,
    pub hunks: Vec<Hunk>,
}

impl Rewrite {
    /// The new text, if each of its documents is the old one with just the changes made.
    pub fn verified(&self) -> anyhow::Result<String> {
        let hasher = RandomState::new();
        // Compare hashes, so that memory use depends only on the largest object.
        let trees = |text: &str, changes: &HashMap<usize, Vec<Change>>| {
            let mut trees = Vec::new();
            let parsed = yaml::documents(text, |document| {
                let (mut tree, mut own) =
                    (document.node.to_json(), changes.get(&(trees.len() + 1)).into_iter().flatten());
                trees.push(own.try_for_each(|change| change.apply(&mut tree)).map(|()| hasher.hash_one(&tree)));
            });
            trees.into_iter().collect::<Option<Vec<_>>>().filter(|_| parsed.is_ok())
        };
        let expected = trees(&self.text, &self.changes);
        let is_right = |text: &String| expected.is_some() && trees(text, &HashMap::new()) == expected;
        self.spliced()
            .filter(is_right)
            .context("the edited text would not parse to the intended objects, so the file was not changed")
    }

    fn spliced(&self) -> Option<String> {
        let mut splices: Vec<_> = self.splices.iter().collect();
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end, Reverse(splice.depth)));
        let (mut text, mut done) = (String::with_capacity(self.text.len()), 0);
        for splice in splices {
            text.extend([self.text.get(done..splice.range.start)?, &splice.text]);
            done = splice.range.end;
        }
        text.push_str(self.text.get(done..)?);
        // A line is cut with the line end before it, and the first has none.
        Some(if self.text.starts_with(LINE_ENDS) { text } else { text.trim_start_matches(LINE_ENDS).into() })
    }
}
