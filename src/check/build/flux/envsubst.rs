//! Flux's `${VARIABLE}` substitution.

use glob::Pattern;

use crate::check::build::kustomize::exclusions::PATH_RULES;

const MAX_NESTING: usize = 20;
/// Trimming tries the pattern at every length.
const MAX_TRIMMED_BYTES: usize = 1024;
/// Kubernetes accepts no larger object.
const MAX_GROWTH: usize = 4 << 20;

pub enum Lookup<'v> {
    Value(&'v str),
    /// The variable has a value, but the value is not in the repository.
    Secret,
    Undefined,
}

#[derive(Debug, PartialEq)]
pub struct Substituted {
    /// A variable without a known value stays in it, as `${NAME}`.
    pub text: String,
    /// The variables that have neither a value nor a default.
    pub undefined: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Error<'t> {
    /// The text that Flux cannot read, starting at its `${`.
    Unreadable(&'t str),
    TooLarge,
}

pub fn substitute<'t, 'v>(text: &'t str, lookup: &dyn Fn(&str) -> Lookup<'v>) -> Result<Substituted, Error<'t>> {
    let mut parser = Parser { rest: text, lookup, undefined: Vec::new() };
    let mut out = String::with_capacity(text.len());
    while let Some((before, after)) = parser.rest.split_once('$') {
        out.push_str(before);
        let at = parser.rest.get(before.len()..).unwrap_or_default();
        parser.rest = after;
        if parser.eat("{") {
            out.push_str(&parser.variable(0).ok_or(Error::Unreadable(at))?);
            if out.len() > text.len() + MAX_GROWTH {
                return Err(Error::TooLarge);
            }
        } else {
            parser.eat("$");
            out.push('$');
        }
    }
    Ok(Substituted { text: out + parser.rest, undefined: parser.undefined })
}

struct Parser<'t, 'l, 'v> {
    rest: &'t str,
    lookup: &'l dyn Fn(&str) -> Lookup<'v>,
    undefined: Vec<String>,
}

impl Parser<'_, '_, '_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// From after `${` to after `}`.
    fn variable(&mut self, depth: usize) -> Option<String> {
        const OPERATORS: [&str; 18] =
            [":=", ":-", ":?", ":+", "=", ",,", ",", "^^", "^", "//", "/#", "/%", "/", "##", "#", "%%", "%", ":"];
        let is_length = self.eat("#");
        let end =
            self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').filter(|end| *end > 0 && depth < MAX_NESTING)?;
        let name;
        (name, self.rest) = self.rest.split_at_checked(end)?;
        let operator = OPERATORS.into_iter().find(|operator| !is_length && self.eat(operator)).unwrap_or_default();
        let separator = operator.chars().next().filter(|first| *first == '/' || operator == ":");
        let first = if operator.is_empty() { String::new() } else { self.argument(separator, depth)? };
        let second = match separator.filter(|separator| self.eat(separator.encode_utf8(&mut [0; 4]))) {
            Some(_) => Some(self.argument(None, depth)?),
            None => None,
        };
        self.eat("}").then_some(())?;
        // Unlike a shell, Flux requires the second slash of a replacement.
        (separator != Some('/') || second.is_some()).then_some(())?;
        let has_default = OPERATORS[..5].contains(&operator);
        Some(match (self.lookup)(name) {
            Lookup::Value("") | Lookup::Undefined if has_default => first,
            Lookup::Value(value) if is_length => value.len().to_string(),
            Lookup::Value(value) if has_default || value.contains("${") => value.to_owned(),
            Lookup::Value(value) => apply(operator, value, &first, second.as_deref()),
            lookup => {
                self.undefined.extend(matches!(lookup, Lookup::Undefined).then(|| name.to_owned()));
                format!("${{{name}}}")
            }
        })
    }

    fn argument(&mut self, separator: Option<char>, depth: usize) -> Option<String> {
        let mut argument = String::new();
        loop {
            if self.eat("${") {
                argument.push_str(&self.variable(depth + 1).filter(|_| argument.len() < MAX_GROWTH)?);
            } else if self.eat("\\/") {
                argument.push('/');
            } else {
                let mut chars = self.rest.chars();
                match chars.next()? {
                    next if next == '}' || Some(next) == separator => return Some(argument),
                    next => argument.push(next),
                }
                self.rest = chars.as_str();
            }
        }
    }
}

fn apply(operator: &str, value: &str, first: &str, second: Option<&str>) -> String {
    let (initial, tail) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let replacement = second.unwrap_or_default();
    let changed = match operator {
        ",," => Some(value.to_lowercase()),
        "^^" => Some(value.to_uppercase()),
        "," => Some(initial.to_lowercase() + tail),
        "^" => Some(initial.to_uppercase() + tail),
        "/" => Some(value.replacen(first, replacement, 1)),
        "//" => (value.len().saturating_mul(replacement.len()) < MAX_GROWTH).then(|| value.replace(first, replacement)),
        "/#" => second.and(value.strip_prefix(first)).map(|rest| format!("{replacement}{rest}")),
        "/%" => second.and(value.strip_suffix(first)).map(|rest| format!("{rest}{replacement}")),
        ":" => slice(value, first, second).map(String::from),
        "#" | "##" | "%" | "%%" => trim(value, operator, first).map(String::from),
        _ => None,
    };
    changed.unwrap_or_else(|| value.to_owned())
}

fn slice<'v>(value: &'v str, start: &str, length: Option<&str>) -> Option<&'v str> {
    let start: isize = start.parse().ok()?;
    let start =
        if start < 0 { value.len().saturating_add_signed(start) } else { start.unsigned_abs().min(value.len()) };
    let length = length.map_or(Some(value.len()), |length| length.parse().ok())?;
    value.get(start..start.saturating_add(length).min(value.len()))
}

fn trim<'v>(value: &'v str, operator: &str, pattern: &str) -> Option<&'v str> {
    let is_tame = value.len() <= MAX_TRIMMED_BYTES && pattern.matches('*').count() <= 2;
    let pattern = Pattern::new(pattern).ok().filter(|_| is_tame)?;
    let splits = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let cuts = splits.map(|(start, end)| if operator.starts_with('#') { (start, end) } else { (end, start) });
    let left = cuts.filter(|(cut, _)| !cut.is_empty() && pattern.matches_with(cut, PATH_RULES)).map(|(_, left)| left);
    if operator.len() == 2 { left.min_by_key(|left| left.len()) } else { left.max_by_key(|left| left.len()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(text: &str) -> Result<Substituted, Error<'_>> {
        substitute(text, &|name| match name {
            "A" => Lookup::Value("a.b.c"),
            "S" => Lookup::Secret,
            _ => Lookup::Undefined,
        })
    }

    #[test]
    fn operators_work_as_in_a_shell() {
        let text = "${A#*.} ${A##*.} ${A%.*} ${A%%.*} ${A//./\\/} ${A/#a/x} ${A^} ${#A} ${A:2} ${X:=${A:0:1}-y} $$ $A";
        assert_eq!(run(text).unwrap().text, "b.c c a.b a a/b/c x.b.c A.b.c 5 b.c a-y $ $A");
    }

    #[test]
    fn what_is_not_known_stays_a_placeholder() {
        let expected = Substituted { text: "${S} ${X}".into(), undefined: vec!["X".into()] };
        assert_eq!(run("${S:=x} ${X^^}"), Ok(expected));
    }

    #[test]
    fn a_drivers_token_is_no_variable() {
        assert_eq!(run("name: ${pvc.name}"), Err(Error::Unreadable("${pvc.name}")));
        assert_eq!(run("${A"), Err(Error::Unreadable("${A")));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn an_error_points_at_a_variable(text in "(\\$\\{A|[${}:=/#%^,\\\\*é1-]){0,20}") {
            assert!(run(&text).err().is_none_or(|error| matches!(error, Error::Unreadable(rest) if rest.starts_with("${"))));
        }
    }
}
