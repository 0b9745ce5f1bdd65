//! The forms that the API server requires of names, keys and paths.

use crate::model::{is_dns_label, is_dns_subdomain};

pub struct Syntax {
    pub accepts: fn(&str) -> bool,
    /// It follows "is not".
    pub what: &'static str,
    pub fix: &'static str,
}

const LABEL_FIX: &str =
    "Use up to 63 letters, digits, dashes, underscores and dots, and start and end with a letter or digit.";

pub const NAME: Syntax = Syntax {
    accepts: is_dns_subdomain,
    what: "a valid name",
    fix: "Use lower-case letters, digits, dashes and dots, and start and end with a letter or digit.",
};

pub const NAMESPACE: Syntax =
    Syntax { accepts: is_dns_label, what: "a valid namespace", fix: "Use lower-case letters, digits and dashes." };

pub const LABEL_KEY: Syntax = Syntax { accepts: is_qualified_name, what: "a valid label key", fix: LABEL_FIX };

pub const LABEL_VALUE: Syntax =
    Syntax { accepts: |value| value.is_empty() || is_label_word(value), what: "a valid label value", fix: LABEL_FIX };

pub const ANNOTATION_KEY: Syntax =
    Syntax { accepts: |key| is_qualified_name(&key.to_lowercase()), what: "a valid annotation key", fix: LABEL_FIX };

pub const FINALIZER: Syntax = Syntax {
    accepts: |name| {
        ["kubernetes", "orphan", "foregroundDeletion"].contains(&name)
            || (name.contains('/') && is_qualified_name(name))
    },
    what: "a valid finalizer",
    fix: "Give it a domain, such as example.com/keep.",
};

pub const PROVISIONER: Syntax = Syntax {
    accepts: |name| is_qualified_name(&name.to_lowercase()),
    what: "a valid provisioner name",
    fix: "Use the driver's own name, such as ebs.csi.aws.com or rancher.io/local-path.",
};

pub const DRIVER: Syntax = Syntax {
    accepts: |name| name.len() <= 63 && is_dns_subdomain(&name.to_lowercase()),
    what: "a valid name for a CSI driver",
    fix: "Use the driver's own name, such as ebs.csi.aws.com.",
};

/// As Flux's CRDs take it.
pub const DURATION: Syntax = Syntax {
    accepts: is_duration,
    what: "a duration",
    fix: "Write one such as 10m or 1h30m. The units are ms, s, m and h.",
};

pub const ABSOLUTE_PATH: Syntax =
    Syntax { accepts: |path| path.starts_with('/'), what: "absolute", fix: "Begin it with a slash." };

pub const DIRECT_PATH: Syntax =
    Syntax { accepts: |path| !steps_back(path), what: "a direct path", fix: "Write the path without \"..\"." };

pub const FILE_IN_VOLUME: Syntax = Syntax {
    accepts: |path| !path.starts_with('/') && !path.starts_with("..") && !steps_back(path),
    what: "a path within the volume",
    fix: "Write it with no leading slash and no \"..\". The mount's mountPath comes before it.",
};

pub fn steps_back(path: &str) -> bool {
    path.split('/').any(|step| step == "..")
}

fn is_duration(text: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    text.starts_with(|c: char| c.is_ascii_digit())
        && !text.ends_with(is_numeric)
        && text.split(is_numeric).all(|unit| ["", "ms", "s", "m", "h"].contains(&unit))
}

fn is_label_word(word: &str) -> bool {
    let edge = |c: char| c.is_ascii_alphanumeric();
    word.len() <= 63
        && word.starts_with(edge)
        && word.ends_with(edge)
        && word.chars().all(|c| edge(c) || "-_.".contains(c))
}

fn is_qualified_name(name: &str) -> bool {
    name.split_once('/').map_or(is_label_word(name), |(prefix, word)| is_dns_subdomain(prefix) && is_label_word(word))
}
