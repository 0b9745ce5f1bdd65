//! Splits a Go template into actions, and those into tokens.

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'t> {
    /// `.a.b` is `["", "a", "b"]` and `$x.a` is `["$x", "a"]`.
    Chain(Vec<&'t str>),
    /// A keyword, function, number or operator.
    Word(&'t str),
    Text(&'t str),
    Open,
    Close,
    /// `.a.b` applied to the result of a call.
    Fields(Vec<&'t str>),
}

pub fn actions(template: &str) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut rest = template;
    std::iter::from_fn(move || {
        rest = rest.split_once("{{")?.1;
        Some(action(&mut rest))
    })
}

fn action<'t>(rest: &mut &'t str) -> Vec<Token<'t>> {
    let mut tokens = Vec::new();
    let mut follows_call = false;
    while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("}}")) {
        let length = match first {
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            '"' | '`' | '\'' => {
                let inside = quoted_length(&rest[1..], first);
                tokens.push(Token::Text(&rest[1..=inside]));
                (inside + 2).min(rest.len())
            }
            '(' => {
                tokens.push(Token::Open);
                1
            }
            ')' => {
                close(&mut tokens);
                1
            }
            '|' | '=' | ',' => {
                tokens.push(Token::Word(&rest[..1]));
                1
            }
            _ if is_word(first) => {
                let word = rest.split(|c| !is_word(c)).next().unwrap_or_default();
                push_word(word, follows_call, &mut tokens);
                word.len()
            }
            _ => first.len_utf8(),
        };
        follows_call = first == ')';
        *rest = &rest[length..];
    }
    let start = tokens.iter().rposition(|token| matches!(token, Token::Word("=" | "if" | "with" | "range")));
    fold_lookup(&mut tokens, start.map_or(0, |start| start + 1));
    tokens
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || "_.$".contains(c)
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    let end = text.find(|c| {
        let ends = c == quote && !escaped;
        escaped = c == '\\' && quote != '`' && !escaped;
        ends
    });
    end.unwrap_or(text.len())
}

fn push_word<'t>(word: &'t str, follows_call: bool, tokens: &mut Vec<Token<'t>>) {
    let fields = word.split('.').skip(1).filter(|field| !field.is_empty());
    match tokens.last_mut() {
        Some(Token::Chain(chain)) if follows_call && word.starts_with('.') => chain.extend(fields),
        _ if follows_call && word.starts_with('.') => tokens.push(Token::Fields(fields.collect())),
        _ if word.starts_with(['.', '$']) => tokens.push(Token::Chain(word.split('.').take(1).chain(fields).collect())),
        _ => tokens.push(Token::Word(word)),
    }
}

/// Parentheses around one chain mean nothing.
fn close(tokens: &mut Vec<Token<'_>>) {
    const LONGEST_LOOKUP: usize = 16;
    if let Some(inside) = tokens.iter().rev().take(LONGEST_LOOKUP).position(|token| *token == Token::Open) {
        fold_lookup(tokens, tokens.len() - inside);
    }
    match tokens.as_slice() {
        [.., Token::Open, Token::Chain(_)] => drop(tokens.remove(tokens.len() - 2)),
        _ => tokens.push(Token::Close),
    }
}

/// `index .a "b" "c"` at the end of the tokens is the chain `.a.b.c`. `hasKey` keeps its word, as it does not test the
/// value.
fn fold_lookup(tokens: &mut Vec<Token<'_>>, start: usize) {
    let [Token::Word(function @ ("index" | "get" | "hasKey")), Token::Chain(chain), keys @ ..] = &mut tokens[start..]
    else {
        return;
    };
    let keys = keys.iter().map(|key| if let Token::Text(key) = key { Some(*key) } else { None });
    if let Some(keys) = keys.collect::<Option<Vec<_>>>().filter(|keys| !keys.is_empty()) {
        chain.extend(keys);
        let (folded, kept) = (Token::Chain(std::mem::take(chain)), usize::from(*function == "hasKey"));
        tokens.truncate(start + kept);
        tokens.push(folded);
    }
}
