//! The paths that a container's command is sure to write to. We read a shell script only up to its first branch.

use crate::model::Container;

const SHELLS: [&str; 4] = ["sh", "bash", "ash", "dash"];
/// What follows one of these may not run.
const BRANCHES: [&str; 10] = ["if", "for", "while", "until", "case", "function", "exit", "exec", "trap", "mount"];
const TESTS: [&str; 4] = ["[", "[[", "test", "grep"];
const MAX_STATEMENTS: usize = 200;
const MAX_WRITES: usize = 20;

#[derive(Debug, PartialEq)]
pub struct Write {
    /// Our own name for the command, such as `chmod`. The script's text is never shown.
    pub program: &'static str,
    pub path: String,
    pub is_recursive: bool,
    /// Whether the rest of the script depends on it.
    pub is_fatal: bool,
    /// Whether the script goes on to run the file.
    pub is_run_later: bool,
}

pub fn writes(container: &Container) -> Vec<Write> {
    let words = Vec::from_iter(container.words().map(String::from));
    let Some((program, rest)) = words.split_first().filter(|_| !container.command.is_empty()) else {
        return Vec::new();
    };
    if !SHELLS.contains(&file_name(program)) {
        return of_command(&words, true);
    }
    let options = || rest.iter().take_while(|word| word.starts_with('-'));
    match rest.get(options().count()) {
        Some(script) if has_option(options(), 'c') => of_script(script, has_option(options(), 'e')),
        _ => Vec::new(),
    }
}

fn of_script(script: &str, mut exits_on_error: bool) -> Vec<Write> {
    let script = script.replace("\\\n", " ");
    let lines = script.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let mut statements = lines.flat_map(|line| line.split(';')).filter(|it| !it.trim().is_empty()).peekable();
    let mut writes = Vec::<Write>::new();
    for _ in 0..MAX_STATEMENTS {
        let Some(statement) = statements.next().filter(|it| !it.contains("<<") && !it.contains(['(', '`'])) else {
            break;
        };
        let Some(chain) = statement.split("&&").map(shlex::split).collect::<Option<Vec<_>>>() else { break };
        let is_last = statements.peek().is_none();
        let has_pipe = statement.contains('|');
        for (position, words) in chain.iter().enumerate() {
            let Some((program, rest)) = words.split_first() else { continue };
            let started = if program == "exec" { rest.first() } else { Some(program) };
            writes.iter_mut().for_each(|write| write.is_run_later |= Some(&write.path) == started);
            if BRANCHES.contains(&program.as_str()) || words.iter().any(|word| word == "{") {
                return writes;
            }
            if TESTS.contains(&program.as_str()) || has_pipe {
                break;
            }
            if program == "set" {
                let is_turned_off = rest.iter().any(|word| word.starts_with('+'));
                exits_on_error = !is_turned_off && (exits_on_error || has_option(rest.iter(), 'e'));
            }
            writes.extend(of_command(words, exits_on_error || is_last || position + 1 < chain.len()));
            writes.truncate(MAX_WRITES);
        }
    }
    writes
}

fn of_command(words: &[String], is_fatal: bool) -> Vec<Write> {
    let (own, redirection) = words.split_at(words.iter().position(|word| word.contains('>')).unwrap_or(words.len()));
    let Some((program, arguments)) = own.split_first() else { return Vec::new() };
    let operands = Vec::from_iter(arguments.iter().filter(|word| !word.starts_with('-')));
    let last = operands.get(operands.len().saturating_sub(1)..).unwrap_or_default();
    let has = |option| has_option(arguments.iter(), option);
    let (program, targets) = match (file_name(program), redirection) {
        (_, [sign, target, ..]) if matches!(sign.as_str(), ">" | ">>") => ("a redirection", vec![target]),
        ("chmod", _) => ("chmod", operands),
        ("chown", _) => ("chown", operands),
        ("chgrp", _) => ("chgrp", operands),
        ("touch", _) if !has('r') => ("touch", operands),
        ("sed", _) if has('i') => ("sed -i", last.into()),
        ("cp", _) if !has('t') && !has('n') => ("cp", last.into()),
        ("mv", _) if !has('t') && !has('n') => ("mv", last.into()),
        _ => return Vec::new(),
    };
    let is_recursive = program.starts_with("ch") && has('R');
    let paths = targets.into_iter().filter(|path| path.starts_with('/') && !path.contains('$') && !path.contains(".."));
    let write = |path: &String| Write { program, path: path.clone(), is_recursive, is_fatal, is_run_later: false };
    paths.take(MAX_WRITES).map(write).collect()
}

fn has_option<'w>(mut words: impl Iterator<Item = &'w String>, letter: char) -> bool {
    words
        .any(|word| word.strip_prefix('-').is_some_and(|letters| !letters.starts_with('-') && letters.contains(letter)))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_write_at_the_end_of_a_very_long_chain_is_found() {
        assert_eq!(of_script(&format!("{}touch /a", "&&".repeat(1 << 18)), false).len(), 1);
    }
}
