//! The storage error in a crashed container's log. Of the log, only one of our own phrases and one path are kept.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Clone, Debug, PartialEq)]
pub struct AppError {
    pub failure: Failure,
    /// From [`WORDS`], never from the log.
    pub words: &'static str,
    /// A path on one of the container's volumes. `None` if the line has no absolute path at all.
    pub path: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    NotEmpty,
    Full,
    ReadOnly,
    Denied,
    /// The app must own the folder. fsGroup does not change the owner.
    NotOwner,
    /// The app refuses files that its group may use. fsGroup gives the group that access.
    TooOpen,
    Broken,
}

pub const LOST_AND_FOUND: &str = "lost+found";

/// The C library's errors, their names as runtimes print them, and those of common databases. In any letter case.
const WORDS: &[(&str, Failure)] = &[
    (LOST_AND_FOUND, Failure::NotEmpty),
    ("exists but is not empty", Failure::NotEmpty),
    ("data directory has files in it", Failure::NotEmpty),
    ("No space left on device", Failure::Full),
    ("Disk quota exceeded", Failure::Full),
    ("database or disk is full", Failure::Full),
    ("ENOSPC", Failure::Full),
    ("Read-only file system", Failure::ReadOnly),
    ("EROFS", Failure::ReadOnly),
    ("has wrong ownership", Failure::NotOwner),
    ("has invalid permissions", Failure::TooOpen),
    ("must be accessible by owner only", Failure::TooOpen),
    ("Operation not permitted", Failure::NotOwner),
    ("Permission denied", Failure::Denied),
    ("EACCES:", Failure::Denied),
    (": eacces", Failure::Denied),
    ("UnauthorizedAccessException", Failure::Denied),
    ("AccessDeniedException", Failure::Denied),
    ("is not writable", Failure::Denied),
    ("Input/output error", Failure::Broken),
    ("Stale file handle", Failure::Broken),
    ("Stale NFS file handle", Failure::Broken),
    ("Transport endpoint is not connected", Failure::Broken),
    ("Structure needs cleaning", Failure::Broken),
    ("Host is down", Failure::Broken),
];
/// A line with one of these words did not stop the app, or is about inotify watches, which also give ENOSPC.
const HARMLESS: [&str; 4] = ["warn", "ignoring", "inotify", "watcher"];
/// A script that fails in one of these tools ends at once. If more lines follow, the script continued.
const TOOLS: [&str; 4] = ["chown: ", "chmod: ", "chgrp: ", "find: "];
/// Without a path, only these words show that the error is about a file, and not a port, a table or a login.
const ABOUT_FILES: [&str; 4] = ["file", "director", "mkdir", "open "];
const ALSO_OF_SOCKETS: [&str; 2] = ["Transport endpoint is not connected", "Host is down"];
const MAX_PATH_BYTES: usize = 200;

/// An absolute path. It does not match the path in a URL, or the end of a relative path.
static PATH: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"(?:^|[\s'"`(\[=‘“])(/[\w.+-][\w.+/-]*)"#).ok());

impl AppError {
    /// The last storage error in the log. PostgreSQL names `lost+found` in a separate line, after the line with the
    /// path.
    pub fn find(log: &str, is_on_volume: impl Fn(&str) -> bool) -> Option<Self> {
        let lines = log.lines().rev().filter(|line| !line.trim().is_empty()).enumerate();
        let was_fatal = |(after, line): &(usize, &str)| *after < 3 || !TOOLS.iter().any(|tool| line.starts_with(tool));
        let mut errors = lines.filter(was_fatal).filter_map(|(_, line)| Self::in_line(line, &is_on_volume));
        let last = errors.next()?;
        let path =
            last.path.or_else(|| errors.filter(|other| other.failure == last.failure).find_map(|other| other.path));
        // MySQL and other apps mention that folder and keep running.
        (path.is_some() || last.words != LOST_AND_FOUND).then_some(Self { path, ..last })
    }

    fn in_line(line: &str, is_on_volume: impl Fn(&str) -> bool) -> Option<Self> {
        let lower = line.to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|words| lower.contains(&words.to_ascii_lowercase()));
        let (words, failure) = WORDS.iter().copied().find(|(words, _)| has(&[words])).filter(|_| !has(&HARMLESS))?;
        let paths = PATH.iter().flat_map(|path| path.captures_iter(line)).filter_map(|found| found.get(1));
        let paths: Vec<_> = paths.map(|path| path.as_str().trim_end_matches(['.', '/'])).collect();
        let path = paths.iter().find(|path| path.len() <= MAX_PATH_BYTES && is_on_volume(path));
        let needs_no_path = match failure {
            Failure::Denied => has(&ABOUT_FILES),
            Failure::NotOwner => has(&["chown", "chmod"]),
            _ => !ALSO_OF_SOCKETS.contains(&words),
        };
        (path.is_some() || (paths.is_empty() && needs_no_path)).then(|| Self {
            failure,
            words: words.trim_matches([':', ' ']),
            path: path.map(|path| (*path).to_owned()),
        })
    }
}
