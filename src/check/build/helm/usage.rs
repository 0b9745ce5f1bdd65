//! Which values a template reads, and how. It follows `with` and variables. Where a map is passed to a
//! function or another template, anything in that map may be read.

use std::collections::{HashMap, HashSet};

use super::lexer::{self, Token};

/// A variable with more possible meanings than this is no longer followed.
const MAX_MEANINGS: usize = 16;
const MAX_KEYS: usize = 50;
const LOGIC: [&str; 5] = ["if", "else", "and", "or", "not"];
const COMPARISONS: [&str; 13] =
    ["hasKey", "eq", "ne", "lt", "le", "gt", "ge", "empty", "len", "int", "toString", "default", "|"];
const TYPE_TESTS: [&str; 5] = ["kindIs", "kindOf", "typeIs", "typeOf", "typeIsLike"];
const DUMPS: [&str; 7] = ["toYaml", "toJson", "toPrettyJson", "toRawJson", "toToml", "mustToJson", "toYamlPretty"];

type KeyPath<'t> = Vec<&'t str>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Use {
    /// It is a condition, so any text but the empty one counts as true.
    pub tested: bool,
    /// Anything inside it may be read.
    pub whole: bool,
    /// It is written out or looped over, whatever is in it.
    pub dumped: bool,
    /// The template may cope with several types.
    pub any_type: bool,
}

#[derive(Default)]
pub struct Usage<'t> {
    pub reads: Vec<(KeyPath<'t>, Use)>,
    /// Fields and strings that name something we could not trace to `.Values`.
    pub untraced: HashSet<&'t str>,
    /// The untraced names that are used as a whole.
    pub untraced_whole: HashSet<&'t str>,
}

#[derive(Default)]
struct Bindings<'t> {
    /// What `.` may stand for in each open block.
    dots: Vec<Vec<KeyPath<'t>>>,
    variables: HashMap<&'t str, Vec<KeyPath<'t>>>,
}

impl<'t> Bindings<'t> {
    fn resolve(&self, chain: &[&'t str]) -> Vec<KeyPath<'t>> {
        let mut meanings = match chain.iter().position(|field| *field == "Values") {
            Some(at) if at >= 2 && chain[at - 2] == "Subcharts" => {
                vec![[&chain[at - 1..at], &chain[at + 1..]].concat()]
            }
            Some(at) => vec![chain[at + 1..].to_vec()],
            None => {
                let Some((head, fields)) = chain.split_first() else { return Vec::new() };
                let bases = if head.is_empty() { self.dots.last() } else { self.variables.get(head) };
                bases.into_iter().flatten().map(|base| [base, fields].concat()).collect()
            }
        };
        for keys in &mut meanings {
            keys.retain(|key| *key != "AsMap");
            keys.truncate(MAX_KEYS);
        }
        meanings
    }

    /// Whether the variable can still be followed.
    fn bind(&mut self, variable: &'t str, meanings: &[KeyPath<'t>]) -> bool {
        let known = self.variables.entry(variable).or_default();
        let new: Vec<_> = meanings.iter().filter(|meaning| !known.contains(meaning)).cloned().collect();
        let fits = known.len() + new.len() <= MAX_MEANINGS;
        known.extend(new.into_iter().filter(|_| fits));
        fits
    }
}

impl<'t> Usage<'t> {
    pub fn of(template: &'t str) -> Self {
        let (mut usage, mut bindings) = (Self::default(), Bindings::default());
        for tokens in lexer::actions(template) {
            let mut tokens = tokens.as_slice();
            if let [Token::Word("else"), rest @ ..] = tokens {
                bindings.dots.pop();
                tokens = if rest.is_empty() { &[Token::Word("if")] } else { rest };
            }
            match tokens {
                [Token::Word("end"), ..] => drop(bindings.dots.pop()),
                [Token::Word(keyword @ ("if" | "with" | "range" | "define" | "block")), pipeline @ ..] => {
                    let result = usage.pipeline(keyword, pipeline, &mut bindings);
                    let dot = match *keyword {
                        "if" => bindings.dots.last().cloned().unwrap_or_default(),
                        "with" => result,
                        _ => Vec::new(),
                    };
                    bindings.dots.push(dot);
                }
                pipeline => drop(usage.pipeline("", pipeline, &mut bindings)),
            }
        }
        usage
    }

    /// Records what the pipeline reads, and returns what it stands for if it is a single chain.
    fn pipeline(&mut self, keyword: &str, tokens: &[Token<'t>], bindings: &mut Bindings<'t>) -> Vec<KeyPath<'t>> {
        let (variable, tokens) = match tokens {
            [Token::Chain(variable), Token::Word("="), rest @ ..] => (variable.first().copied(), rest),
            _ => (None, tokens),
        };
        let only_names = keyword == "with" || (variable.is_some() && keyword != "range");
        if let ([Token::Chain(chain)], true) = (tokens, only_names) {
            let meanings = bindings.resolve(chain);
            if !meanings.is_empty() && variable.is_none_or(|variable| bindings.bind(variable, &meanings)) {
                self.reads.extend(meanings.iter().map(|keys| (keys.clone(), Use::default())));
                return meanings;
            }
        }

        let words = || tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(*word) } else { None });
        let calls = |functions: &[&str]| words().any(|word| functions.contains(&word));
        let is_harmless = |word: &str| {
            [&LOGIC[..], &COMPARISONS, &TYPE_TESTS, &["true", "false", "nil"]].iter().any(|set| set.contains(&word))
                || word.parse::<f64>().is_ok()
        };
        let only_decides = keyword == "if"
            && variable.is_none()
            && words().all(is_harmless)
            && !tokens.iter().any(|token| matches!(token, Token::Fields(_)));
        let used = Use {
            tested: only_decides && words().all(|word| LOGIC.contains(&word)),
            whole: !only_decides,
            dumped: keyword == "range" || (calls(&DUMPS) && !calls(&["sha256sum", "sha1sum", "adler32sum"])),
            any_type: calls(&TYPE_TESTS) || calls(&["include", "template", "tpl", "toString"]),
        };
        let looks_up = calls(&["dig", "index", "get", "pluck", "pick"]);
        for token in tokens {
            match token {
                Token::Chain(chain) => match bindings.resolve(chain) {
                    meanings if meanings.is_empty() => self.note_untraced(&chain[1..], used.whole),
                    meanings => self.reads.extend(meanings.into_iter().map(|keys| (keys, used))),
                },
                Token::Fields(fields) => self.note_untraced(fields, true),
                Token::Text(text) if !text.contains(' ') => {
                    self.note_untraced(&text.split('.').collect::<Vec<_>>(), looks_up);
                }
                _ => {}
            }
        }
        Vec::new()
    }

    fn note_untraced(&mut self, fields: &[&'t str], whole: bool) {
        self.untraced.extend(fields);
        self.untraced_whole.extend(fields.last().filter(|_| whole));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each path that is read, with a `*` if it is taken whole.
    fn reads(template: &str) -> Vec<String> {
        let reads = Usage::of(template).reads.into_iter();
        reads.map(|(keys, used)| keys.join(".") + if used.whole { "*" } else { "" }).collect()
    }

    #[test]
    fn follows_with_and_variables() {
        assert_eq!(reads("{{ with .Values.a }}{{ .b }}{{ else }}{{ .c }}{{ end }}{{ .d }}"), ["a", "a.b*"]);
        assert_eq!(reads("{{- $a := $.Values.a -}}{{ if $a.on }}{{ toYaml $a.b }}{{ end }}"), ["a", "a.on", "a.b*"]);
        assert_eq!(reads("{{ with .Values.a }}{{ if .b }}{{ end }}{{ toYaml . }}{{ end }}"), ["a", "a.b", "a*"]);
    }

    #[test]
    fn folds_lookups_by_literal_key() {
        assert_eq!(reads(r#"{{ if (index .Values "a-b" "c").d }}{{ end }}"#), ["a-b.c.d"]);
        assert_eq!(reads(r#"{{ if hasKey .Values.a "b" }}{{ ((.Values.c).d).e }}{{ end }}"#), ["a.b", "c.d.e*"]);
        assert_eq!(reads("{{ if index .Values.a $key }}{{ end }}"), ["a*"]);
        assert_eq!(reads("{{ if (.Values.a | default dict).b }}{{ end }}"), ["a*"]);
    }

    #[test]
    fn skips_comments_and_strings() {
        assert_eq!(reads(r#"{{/* .Values.a }} */}}{{ print "}} \" .Values.b" .Values.c }}{{ "é"#), ["c*"]);
    }

    #[test]
    fn a_very_long_action_is_read_to_its_end() {
        assert_eq!(reads(&format!("{{{{ {} .Values.c }}}}", r#"a "b" "#.repeat(50_000))), ["c*"]);
        let lookups = format!("{}.a{}", "(index ".repeat(50_000), r#" "b")"#.repeat(50_000));
        assert_eq!(reads(&format!("{{{{ print {lookups} .Values.c }}}}")), ["c*"]);
    }
}
