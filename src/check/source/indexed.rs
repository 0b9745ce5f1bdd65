//! A file in which one object can be found again without parsing all the others.

use crate::prelude::*;
use crate::yaml::{Document, Piece};

pub struct IndexedFile {
    pub text: Arc<str>,
    /// The pieces that have an object of each kind and name. `None` if some piece cannot be read on its own.
    pieces: Option<HashMap<String, HashMap<String, Vec<Piece>>>>,
}

impl IndexedFile {
    pub(super) fn of(text: String) -> Self {
        let mut kinds = HashMap::<String, HashMap<String, Vec<Piece>>>::new();
        let is_whole = yaml::smallest_pieces(&text).into_iter().all(|piece| {
            let mut seen = HashSet::new();
            let note = |it: Document<'_, '_>| {
                seen.insert((it.kind.into(), it.node.text_at(&["metadata", "name"]).into()));
            };
            let is_read = yaml::documents_of(&piece, &text, note).is_ok();
            seen.into_iter()
                .for_each(|(kind, name)| kinds.entry(kind).or_default().entry(name).or_default().push(piece));
            is_read
        });
        Self { text: text.into(), pieces: is_whole.then_some(kinds) }
    }

    /// Visits at least the objects of this kind that are most like `name`. Those have the longest name that is a part of
    /// `name`, because a build may add a prefix or a suffix. If there is none, it visits all objects.
    pub fn visit_likely(&self, kind: &str, name: &str, mut visit: impl FnMut(Document<'_, '_>)) {
        let names = self.pieces.as_ref().map(|kinds| kinds.get(kind));
        let likely = names.flatten().and_then(|names| {
            let parts = || names.iter().filter(|(own, _)| name.contains(*own));
            let longest = || parts().max_by_key(|(own, _)| (own.len(), *own)).map(|(_, pieces)| pieces);
            names.get(name).or_else(longest)
        });
        // What parsed before an error is enough to point at.
        match (names, likely) {
            (Some(None), _) => {}
            (_, Some(pieces)) => {
                pieces.iter().for_each(|piece| drop(yaml::documents_of(piece, &self.text, &mut visit)))
            }
            (_, None) => drop(yaml::documents(&self.text, visit)),
        }
    }
}
