//! Wording helpers. Text from users passes through one of these before it goes into a message, so that it cannot act as
//! a control sequence or a command.

use std::borrow::Cow;

use k8s_openapi::jiff::Timestamp;

/// We search at most this many names for a near miss, so that the cost grows no faster than the input.
const MAX_CANDIDATES: usize = 500;
const MAX_QUOTED_CHARS: usize = 260;
const MAX_LISTED: usize = 8;

/// In double quotes, with control characters escaped and a long tail cut.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// `"namespace/name"`, or `"name"` where there is no namespace.
pub fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { quoted(name) } else { quoted(&format!("{namespace}/{name}")) }
}

/// `StorageClass "gp2"`, `PersistentVolumeClaim "shop/data"`.
pub fn object(kind: &str, namespace: &str, name: &str) -> String {
    format!("{kind} {}", qualified(namespace, name))
}

/// One word of a shell command.
pub fn shell(word: &str) -> String {
    let word = printable(word);
    // shlex would quote these too, though a shell reads them as they are anywhere but in a command's first word.
    if word.starts_with(|c: char| c != '=') && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=".contains(c)) {
        return word.into_owned();
    }
    shlex::try_quote(&word).map_or_else(|_| quoted(&word), Cow::into_owned)
}

/// A YAML scalar that reads back as this string.
pub fn yaml(text: &str) -> String {
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=".contains(c))
        && intent(text).is_none()
        && !text.eq_ignore_ascii_case("null");
    if plain { text.to_owned() } else { printable(&serde_json::Value::from(text).to_string()).into_owned() }
}

/// On one line, with control characters spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    text.chars().map(|c| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

/// The first few names, quoted and sorted.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.into_iter().take(MAX_CANDIDATES).collect();
    names.sort_unstable();
    names.dedup();
    let shown: Vec<_> = names.iter().take(MAX_LISTED).map(|name| quoted(name)).collect();
    shown.join(", ") + if names.len() > MAX_LISTED { " and more" } else { "" }
}

/// Whether a person who wrote this meant on or off.
pub fn intent(word: &str) -> Option<bool> {
    let word = word.trim_matches(|c: char| c.is_whitespace() || "\"'".contains(c));
    let among = |words: [&str; 8]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    if among(["true", "t", "yes", "y", "on", "1", "enabled", "ture"]) {
        Some(true)
    } else {
        among(["false", "f", "no", "n", "off", "0", "disabled", "flase"]).then_some(false)
    }
}

/// The candidate that `word` most likely misspells. Letter case and separators are ignored. Apart from those, a word of
/// four letters may have one typo, and a word of eight letters may have two.
pub fn near_miss<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = folded(word);
    let letters = |word: &str| word.bytes().fold(0_u32, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 32));
    let typed_letters = letters(&typed);
    let close = |candidate: &'a str| {
        // One typo removes at most one letter. This rules out most candidates without allocating.
        if word.is_ascii() && (typed_letters & !letters(candidate)).count_ones() > 2 {
            return None;
        }
        let known = folded(candidate);
        let allowed = (typed.len().max(known.len()) / 4).min(2);
        let typos = (typed.len().abs_diff(known.len()) <= allowed).then(|| strsim::osa_distance(&typed, &known))?;
        (typos <= allowed).then_some((typos, candidate))
    };
    let candidates = candidates.into_iter().take(MAX_CANDIDATES).filter(|candidate| *candidate != word);
    candidates.filter_map(close).min().map(|(_, candidate)| candidate)
}

/// The candidate that `word` certainly misspells. It is the only nearest candidate, has the same digits, and is at most
/// one typo away.
pub fn sure_miss<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let digits = |word: &str| word.replace(|c: char| !c.is_ascii_digit(), "");
    let near = candidates.into_iter().filter(|known| near_miss(word, [*known]).is_some());
    let mut near: Vec<_> = near.map(|known| (strsim::osa_distance(&folded(word), &folded(known)), known)).collect();
    near.sort_unstable();
    near.dedup();
    let (&(typos, known), others) = near.split_first()?;
    (typos <= 1 && others.iter().all(|other| other.0 > typos) && digits(known) == digits(word)).then_some(known)
}

/// Whether `long` is `short` with more words before or after it.
pub fn extends(long: &str, short: &str) -> bool {
    long.strip_suffix(short).is_some_and(|rest| rest.ends_with('-'))
        || long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'))
}

/// Lower case, without separators.
pub fn folded(word: &str) -> String {
    word.chars().filter(|c| !"-_./ ".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}

/// ` Did you mean "x"?`, or nothing.
pub fn did_you_mean(candidate: Option<&str>) -> String {
    candidate.map(|candidate| format!(" Did you mean {}?", quoted(candidate))).unwrap_or_default()
}

/// Whether another tool will still replace some of this text, so that nothing can be said about it: Flux's and
/// envsubst's `${NAME}` and `$NAME`, Kustomize's `$(NAME)`, a template's `{{ }}`, or a SOPS cipher.
/// Drivers' own tokens, such as `${pvc.name}` and `{{ .PVC.Name }}`, are not placeholders.
pub fn is_placeholder(text: &str) -> bool {
    let is_variable = |rest: &str| match rest.strip_prefix('{') {
        Some(name) => {
            let after = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            after.len() < name.len() && after.starts_with(['}', ':', '=', '-', '/', '#', '%', '^', ','])
        }
        None => rest.starts_with(|c: char| c.is_ascii_uppercase() || c == '('),
    };
    let is_action = |rest: &str| !rest.split("}}").next().is_some_and(|action| action.contains(".PV"));
    text.starts_with("ENC[")
        || (text.contains('$') && (text.contains("$${") || text.split('$').skip(1).any(is_variable)))
        || (text.contains('{') && text.split("{{").skip(1).any(is_action))
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rounded for a reader: `576Gi`, `1.5Ti`.
pub fn bytes(count: i128) -> String {
    let units = [(50, "Pi"), (40, "Ti"), (30, "Gi"), (20, "Mi"), (10, "Ki")];
    let (shift, unit) = units.into_iter().find(|(shift, _)| count >> shift > 0).unwrap_or_default();
    format!("{}{unit}", (count as f64 / (1_u64 << shift) as f64 * 10.0).round() / 10.0)
}

/// `7 days`, `36 hours`, `90 seconds`. It rounds down, so that it promises no more than is true.
pub fn period(seconds: i64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let fits = |(length, _): &(i64, &str)| seconds == *length || seconds >= 2 * length;
    let (length, unit) = units.into_iter().find(fits).unwrap_or((1, "second"));
    counted(usize::try_from(seconds / length).unwrap_or_default(), unit)
}

/// Seconds since 1970, as Kubernetes writes a time.
pub fn time(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_scale_with_length() {
        let keys = ["type", "iops", "iopsPerGB", "encrypted", "az"];
        assert_eq!(near_miss("tpye", keys), Some("type"));
        assert_eq!(near_miss("iops_per_gb", keys), Some("iopsPerGB"));
        assert_eq!(near_miss("encrpyt", keys), None);
        assert_eq!(near_miss("ab", keys), None);
        assert_eq!(near_miss("type", keys), None);
    }

    #[test]
    fn placeholders_are_told_from_driver_tokens() {
        for text in ["${CLASS}", "a-${size:=1Gi}", "$${pvc.name}", "$(BIG)", "$CLASS", "{{ .Values.a }}", "ENC[AES256]"]
        {
            assert!(is_placeholder(text), "{text}");
        }
        for text in ["${pvc.name}", "${.PV.name}", "${pvc.annotations['a']}", "{{ .PVC.Name }}", "5$", "${}"] {
            assert!(!is_placeholder(text), "{text}");
        }
    }

    #[test]
    fn users_text_stays_text() {
        assert_eq!(shell("a; rm -rf $HOME"), "'a; rm -rf $HOME'");
        assert_eq!(yaml("true"), "\"true\"");
        assert_eq!(yaml("a: b\n#"), "\"a: b\\n#\"");
        assert_eq!(printable("\u{1b}[2J"), "\\u001b[2J");
    }
}
