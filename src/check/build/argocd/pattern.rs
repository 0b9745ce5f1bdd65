//! The patterns with which Argo CD picks files and folders.

use regex_lite::Regex;

pub struct Pattern(Option<Regex>);

impl Pattern {
    /// For `include`, `exclude` and a generator's `files`, in which `*` matches a slash too.
    pub fn greedy(pattern: &str) -> Self {
        Self::of(&pattern.replace("**", "*"), ".*")
    }

    /// For a generator's `directories` and for `valueFiles`.
    pub fn by_name(pattern: &str) -> Self {
        Self::of(pattern, "[^/]*")
    }

    fn of(pattern: &str, star: &str) -> Self {
        let (mut regex, mut depth, mut is_in_class) = (String::new(), 0, false);
        for c in pattern.replace("**/", "\0").chars() {
            match c {
                ']' | '[' => {
                    is_in_class = c == '[';
                    regex.push(c);
                }
                '!' if regex.ends_with('[') => regex.push('^'),
                _ if is_in_class => regex.push(c),
                '\0' => regex += "(?:.*/)?",
                '*' => regex += star,
                '?' => regex.push('.'),
                '{' | '}' => {
                    depth += if c == '{' { 1 } else { -1 };
                    regex += if c == '{' { "(?:" } else { ")" };
                }
                ',' if depth > 0 => regex.push('|'),
                _ => regex += &regex_lite::escape(c.encode_utf8(&mut [0; 4])),
            }
        }
        Self(Regex::new(&format!("^{regex}$")).ok())
    }

    /// A pattern that is not valid matches nothing.
    pub fn matches(&self, path: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_greedy_star_crosses_folders() {
        assert!(Pattern::greedy("{*.yml,app-?.[jy]aml}").matches("a/b.yml"));
        assert!(Pattern::greedy("{*.yml,app-?.[jy]aml}").matches("app-1.yaml"));
        assert!(!Pattern::by_name("apps/*").matches("apps/a/b"));
        assert!(Pattern::by_name("apps/**/values.yaml").matches("apps/values.yaml"));
        assert!(!Pattern::by_name("apps/(").matches("apps/a"));
    }
}
