//! Quoting Kubernetes, Helm, Flux and provisioners, whose errors repeat specs, parameters and values.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::text::printable;

pub const CUT: &str = "<not shown>";
const MAX_CHARS: usize = 1500;
/// The search for each include may read the whole message, so we cut it after this many.
const MAX_INCLUDES: usize = 50;

/// The API server follows each of these with the field's value, which can be a whole pod template.
const FIELD_ERRORS: [&str; 4] = ["Invalid value: ", "Unsupported value: ", "Duplicate value: ", "Not found: "];

/// After these comes a diff, or free text that a chart or a parser has made from values or files.
static FREE_TEXT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let template = r"error calling \w+:|execution error at \([^)]*\):|can't iterate over";
    let kustomize = r"with config:|loading KV pairs:|JSON patch from|cannot unmarshal !!\w+|unknown anchor|YAMLToJSON:";
    let sops = r"decryption failed for '[^']*':|error decrypting sources:|data from [\w ]+ Secret '[^']*':";
    Regex::new(&format!("{template}|{kustomize}|{sops}|UnmarshalJSON:|invalid map key:|duplicate entries for key|@@"))
        .ok()
});
static URL_CREDENTIALS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(://)[^/\s]+(@)").ok());
static MOUNT_ARGUMENTS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?s)(Mounting arguments: ).*?(\sOutput:|$)").ok());
static MOUNT_OPTIONS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)(\s-o |(?:password|secret|token|key)=)\S+()").ok());
static OWN_FOLDERS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"[\w/.-]*/(kubelet/(pods|plugins)|run/containerd)/[^\s:",]+"#).ok());
/// Some drivers put braces around an error of the API server's.
static WRAPPED_ERROR: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let object = r#"[\w.]+ "[\w.-]+" (is invalid:|is forbidden:|not found|already exists)"#;
    Regex::new(&format!(r"^\{{({object}|Operation cannot be fulfilled on )")).ok()
});
/// A field's path and what the API server says is wrong with it.
static FIELD_FAULT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let fault = "(Required|Invalid|Unsupported|Duplicate) value|Forbidden|Not found|Too long|Too many";
    Regex::new(&format!(r"\b(spec|metadata|status)(\.[\w.\[\]/-]+)?: ({fault})")).ok()
});
static FOUND_NUMBER: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\b(got |number )-?\d\S*()").ok());

/// In a Helm error, quoted text is a name if it follows one of these words or precedes one of `AFTER_NAME`.
const BEFORE_NAME: [&str; 19] = [
    " kind ",
    " version ",
    " name: ",
    " namespace: ",
    " namespace ",
    " webhook ",
    " executing ",
    "<include ",
    " at ",
    " status: ",
    " reference ",
    " with key ",
    " property ",
    " properties ",
    " other than ",
    " field ",
    " resource ",
    " group ",
    " supported values: ",
];
const AFTER_NAME: [&str; 6] =
    [" not found", " is invalid", " is forbidden", " already exists", " with kind", " in namespace"];

/// The start of a message, on one line and safe for a terminal.
pub fn on_one_line(message: &str) -> String {
    with_its_lines(&single_spaced(message))
}

/// The start of a message, safe for a terminal.
pub fn with_its_lines(message: &str) -> String {
    let mut start = message.trim().to_owned();
    if let Some((end, _)) = start.char_indices().nth(MAX_CHARS) {
        start.replace_range(end.., "...");
    }
    start.lines().map(printable).collect::<Vec<_>>().join("\n")
}

fn single_spaced(message: &str) -> String {
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Cuts refused values, dumps of objects, diffs, and the messages of a chart's template.
pub fn without_values(message: &str) -> String {
    let message = FIELD_ERRORS.iter().fold(message.to_owned(), |message, lead| without_field_values(&message, lead));
    let mut message = without_match(&URL_CREDENTIALS, &without_dumps(&message));
    let mut leads = FREE_TEXT.iter().flat_map(|regex| regex.find_iter(&message)).enumerate();
    // The error of an included template is another template error.
    let last = leads.find(|(before, lead)| *before == MAX_INCLUDES || lead.as_str() != "error calling include:");
    if let Some(end) = last.map(|(_, lead)| lead.end()) {
        message.replace_range(end.., &format!(" {CUT}"));
    }
    message
}

/// For drivers and the kubelet, which may repeat a mount's options and the credentials among them.
pub fn without_mount_options(message: &str) -> String {
    without_match(&MOUNT_OPTIONS, &without_match(&MOUNT_ARGUMENTS, message))
}

/// Only what `mount` printed, if the error has that, and without the kubelet's own folders.
pub fn gist_of_mount_error(error: &str) -> String {
    let output = error.split_once("Output:").map(|(_, output)| output).filter(|output| !output.trim().is_empty());
    let gist = output.map_or(error, |output| output.split("dmesg(1)").next().unwrap_or(output));
    OWN_FOLDERS.as_ref().map_or_else(|| gist.into(), |folders| folders.replace_all(gist, "...").into())
}

/// For Helm, which may quote any value: also cuts all quoted text that is not a name.
pub fn without_helm_values(message: &str) -> String {
    let message = without_match(&FOUND_NUMBER, &without_values(&single_spaced(message)));
    let (mut shown, mut rest, mut after_name) = (String::new(), message.as_str(), false);
    while let Some(start) = opening_quote(rest) {
        let (before, quoted) = rest.split_at(start);
        let (quoted, after) = quoted.split_at(quoted_length(quoted));
        shown.push_str(before);
        after_name = quoted.len() <= 2
            || (after_name && [", ", " and "].contains(&before))
            || BEFORE_NAME.iter().any(|words| shown.ends_with(words))
            || AFTER_NAME.iter().any(|words| after.starts_with(words));
        shown.push_str(if after_name { quoted } else { CUT });
        rest = after;
    }
    shown + rest
}

/// For an error that may repeat a Secret's value: also cuts the message of a webhook or policy.
pub fn without_secrets(message: &str) -> String {
    let ends = ["denied the request:", "denied request:"]
        .into_iter()
        .filter_map(|lead| Some(message.find(lead)? + lead.len()));
    ends.min()
        .map_or_else(|| without_helm_values(message), |end| format!("{} {CUT}", without_helm_values(&message[..end])))
}

/// Replaces the value wherever it is not part of a longer word.
pub fn masked(message: &str, value: &str, mask: &str) -> String {
    let (mut shown, mut done) = (String::new(), 0);
    for (start, _) in message.match_indices(value) {
        let end = start + value.len();
        if !message[..start].ends_with(char::is_alphanumeric) && !message[end..].starts_with(char::is_alphanumeric) {
            shown.extend([&message[done..start], mask]);
            done = end;
        }
    }
    shown + &message[done..]
}

/// Keeps only the two groups of each match.
fn without_match(regex: &Option<Regex>, message: &str) -> String {
    regex.as_ref().map_or_else(|| CUT.into(), |regex| regex.replace_all(message, format!("${{1}}{CUT}${{2}}")).into())
}

fn without_field_values(message: &str, lead: &str) -> String {
    let (mut shown, mut rest) = (String::new(), message);
    while let Some((before, value)) = rest.split_once(lead) {
        shown.extend([before, lead, CUT]);
        rest = &value[value_length(value)..];
    }
    shown + rest
}

/// The length of the JSON or Go value at the start of the text. If the value does not end, it is the whole text.
fn value_length(text: &str) -> usize {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(next) = text[at..].chars().next() {
        match next {
            '"' => at += quoted_length(&text[at..]) - 1,
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' if depth > 0 => depth -= 1,
            ':' | ',' | ']' | '\n' if depth == 0 => break,
            _ => {}
        }
        at += next.len_utf8();
    }
    at
}

/// Go prints maps and structs without escaping, so only the last bracket is sure to end one.
fn without_dumps(message: &str) -> String {
    let is_dump = |text: &str| !text.starts_with("{}") && !WRAPPED_ERROR.iter().any(|regex| regex.is_match(text));
    let braces = message.match_indices('{').map(|(at, _)| at).find(|at| is_dump(&message[*at..]));
    let Some(start) = braces.into_iter().chain(message.find("map[")).min() else { return message.into() };
    let (before, dump) = message.split_at(start);
    let is_whole = dump.matches(['{', '[']).count() == dump.matches(['}', ']']).count();
    let after = dump.rsplit(['}', ']']).next().filter(|_| is_whole).unwrap_or_default();
    let faults = FIELD_FAULT.iter().flat_map(|regex| regex.find_iter(&dump[..dump.len() - after.len()]));
    let faults: String = faults.map(|fault| format!(" ({})", fault.as_str())).collect();
    format!("{before}{CUT}{faults}{after}")
}

/// An apostrophe inside a word opens nothing.
fn opening_quote(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices(['"', '\'', '`']);
    quotes.find(|(at, quote)| *quote != "'" || !text[..*at].ends_with(char::is_alphanumeric)).map(|(at, _)| at)
}

/// The length of the quoted text at the start, including the quotes.
fn quoted_length(text: &str) -> usize {
    let mut chars = text.char_indices();
    let quote = chars.next().map(|(_, quote)| quote);
    while let Some((at, next)) = chars.next() {
        if next == '\\' {
            chars.next();
        } else if Some(next) == quote {
            return at + 1;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::proptest;

    use super::*;

    proptest! {
        #[test]
        fn any_message_can_be_quoted(message in r#"(Invalid value: |map\[|got 1|[\]\[{}"'`\\é: a\n@]){0,20}"#) {
            assert!(!on_one_line(&masked(&without_helm_values(&message), "é", CUT)).contains('\n'));
        }
    }

    #[test]
    fn a_fields_path_and_fault_stay_wherever_a_driver_puts_them() {
        let wrapped =
            r#"failed for pvc-1, {LVMVolume.local.openebs.io "pvc-1" is invalid: spec.vgPattern: Required value}"#;
        for (error, shown) in [
            (wrapped, wrapped),
            (r#"{lvmvolumes.local.openebs.io "a" not found}"#, r#"{lvmvolumes.local.openebs.io "a" not found}"#),
            (
                r#"{Volume "a" is invalid: spec.key: Invalid value: "CANARY": too short}"#,
                r#"{Volume "a" is invalid: spec.key: Invalid value: <not shown>: too short}"#,
            ),
            (
                r#"got {"token":"CANARY","message":"spec.disks[0].pool: Required value"}, giving up"#,
                "got <not shown> (spec.disks[0].pool: Required value), giving up",
            ),
            (r#"{Volume "a" is forbidden: map[key:CANARY]}"#, r#"{Volume "a" is forbidden: <not shown>"#),
            ("bad options {CANARY not found}", "bad options <not shown>"),
        ] {
            assert_eq!(without_values(error), shown);
        }
    }

    #[test]
    fn a_refused_value_is_cut_whole_even_if_the_message_was_truncated() {
        let refused = r#"spec.template: Invalid value: {"Env":[{"Value":"a\"}]}: b"}]}: field is immutable"#;
        assert_eq!(without_values(refused), "spec.template: Invalid value: <not shown>: field is immutable");
        assert_eq!(without_values(&refused[..48]), "spec.template: Invalid value: <not shown>");
    }

    #[test]
    fn a_long_chain_of_includes_is_cut() {
        let shown = without_values(&"error calling include: ".repeat(1000));
        assert_eq!(shown, "error calling include: ".repeat(MAX_INCLUDES + 1) + CUT);
    }
}
