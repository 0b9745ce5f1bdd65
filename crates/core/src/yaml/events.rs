//! The YAML parser's events. Parsing is about half of `check`'s work, so a large text that is read whole gets a thread for it.

use std::collections::HashSet;
use std::sync::mpsc;
use std::thread::Scope;

use serde_saphyr::granit_parser::{self, ParseResult, Parser};

/// Below this, starting a thread costs more than it saves.
const LARGE_TEXT: usize = 256 << 10;
const BATCH: usize = 1024;
const BATCHES_AHEAD: usize = 4;

pub type ParserEvents<'a> = Box<dyn Iterator<Item = ParseResult<'a>> + 'a>;

/// Go reads `*name: value` as an alias and a colon, where YAML 1.2 takes the colon for a part of the name. So the parser
/// is given a space before each such colon. These are the offsets of the spaces in what it reads.
pub struct AddedSpaces(Vec<usize>);

impl AddedSpaces {
    pub fn of(text: &str) -> Self {
        let name_at =
            |at: usize| text[at + 1..].split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next();
        let keys = text.match_indices('*').filter_map(|(at, _)| {
            let name = name_at(at).filter(|name| !name.is_empty())?;
            let colon = at + 1 + name.len();
            let is_key = text[colon..].strip_prefix(':')?.chars().next().is_none_or(char::is_whitespace)
                && text[..at].trim_end_matches([' ', '-']).ends_with(['\n', '{', ',']);
            is_key.then_some((name, colon))
        });
        let mut anchors = None::<HashSet<_>>;
        let all_anchors = || text.match_indices('&').filter_map(|(at, _)| name_at(at)).collect();
        let keys = keys.filter(|(name, _)| anchors.get_or_insert_with(all_anchors).contains(name));
        Self(keys.enumerate().map(|(before, (_, colon))| colon + before).collect())
    }

    /// From an offset in what the parser reads to that in the text.
    pub fn undo(&self, offset: usize) -> usize {
        offset - self.0.partition_point(|space| *space < offset)
    }

    fn add_to(&self, text: &str) -> String {
        let colons = self.0.iter().map(|space| self.undo(*space));
        let (starts, ends) = ([0].into_iter().chain(colons.clone()), colons.chain([text.len()]));
        starts.zip(ends).map(|(start, end)| &text[start..end]).collect::<Vec<_>>().join(" ")
    }
}

/// Ends after the first error. Dropping it stops the thread.
pub fn of<'scope, 'a: 'scope>(
    text: &'a str,
    spaces: &AddedSpaces,
    max_depth: usize,
    scope: &'scope Scope<'scope, '_>,
) -> ParserEvents<'a> {
    if text.len() < LARGE_TEXT && spaces.0.is_empty() {
        return Box::new(parse(text, max_depth));
    }
    let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
    let spaced = (!spaces.0.is_empty()).then(|| spaces.add_to(text));
    scope.spawn(move || match spaced {
        Some(spaced) => {
            send(parse(&spaced, max_depth).map(|it| it.map(|(event, span)| (event.into_owned(), span))), &sender)
        }
        None => send(parse(text, max_depth), &sender),
    });
    Box::new(batches.into_iter().flatten())
}

fn send<'a>(mut events: impl Iterator<Item = ParseResult<'a>>, sender: &mpsc::SyncSender<Vec<ParseResult<'a>>>) {
    loop {
        let mut batch = Vec::with_capacity(BATCH);
        batch.extend(events.by_ref().take(BATCH));
        if batch.is_empty() || sender.send(batch).is_err() {
            return;
        }
    }
}

fn parse(text: &str, max_depth: usize) -> impl Iterator<Item = ParseResult<'_>> {
    let options = granit_parser::options! {
        emit_comments: false,
        block_scalar_eof_without_line_feed: true,
        flow_nesting_limit: max_depth + 2,
    };
    let (mut parser, mut failed) = (Parser::new_from_str_with_options(text, options), false);
    std::iter::from_fn(move || if failed { None } else { parser.next_event().inspect(|event| failed = event.is_err()) })
}
