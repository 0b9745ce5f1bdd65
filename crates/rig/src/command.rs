//! Runs a program to its end and asserts on what it printed.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

#[derive(Debug)]
pub struct Output {
    /// The program and its arguments.
    pub command: String,
    /// `None` when a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn success(&self) -> bool {
        self.code == Some(0)
    }

    /// Standard error, then standard output.
    pub fn text(&self) -> String {
        format!("{}{}", self.stderr, self.stdout)
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert!(self.success(), "`{}` failed:\n{}", self.command, self.text());
        self
    }

    #[track_caller]
    pub fn succeeds_with(self, parts: &[&str]) -> Self {
        let output = self.succeeds();
        assert_contains(&output.text(), parts);
        output
    }

    #[track_caller]
    pub fn fails_with(self, parts: &[&str]) -> Self {
        assert!(!self.success(), "`{}` should have failed:\n{}", self.command, self.text());
        assert_contains(&self.text(), parts);
        self
    }
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}

pub trait Run {
    fn run_with_input(&mut self, input: &str) -> Output;

    fn run(&mut self) -> Output {
        self.run_with_input("")
    }
}

impl Run for Command {
    fn run_with_input(&mut self, input: &str) -> Output {
        let words = std::iter::once(self.get_program()).chain(self.get_args());
        let command = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let mut child = self
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot run `{command}`: {error}"));
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            // A program may stop before it has read everything; its output then says why.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        Output {
            command,
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}
