//! Follows a page from top to bottom in an empty folder, and compares what it sees with what the page shows.

use std::collections::VecDeque;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::{env, fs};

use super::page::{self, Example, Step};
use rig::{Cluster, Helm, Output, Run, Scratch, binary, repository, tools};

pub struct Reader {
    pub page: String,
    /// The commands run in its folder `work`.
    pub home: Scratch,
    programs: Vec<PathBuf>,
    kubeconfig: String,
    steps: VecDeque<Step>,
    mismatches: Vec<String>,
}

impl Reader {
    /// Every block of the page must be a file or commands, unless its language is in `ignored`.
    pub fn of(path: &str, ignored: &[&str]) -> Self {
        let (page, home) = (fs::read_to_string(repository(path)).unwrap(), Scratch::default());
        fs::create_dir(home.path("work")).unwrap();
        home.write(".gitconfig", "[user]\nname = test\nemail = test@example.com\n[protocol]\nallow = never\n");
        Self {
            steps: page::steps(&page, ignored).into(),
            programs: vec![binary().into(), tools::helm(Helm::V4), tools::kubectl()],
            kubeconfig: home.write("kubeconfig", ""),
            mismatches: Vec::new(),
            page,
            home,
        }
    }

    pub fn of_task(name: &str) -> Self {
        Self::of(&format!("docs/tasks/{name}.md"), &[])
    }

    pub fn on(self, cluster: &Cluster) -> Self {
        Self { kubeconfig: cluster.kubeconfig().into(), ..self }
    }

    pub fn with_program(mut self, program: PathBuf) -> Self {
        self.programs.push(program);
        self
    }

    /// Links a file or a folder of this repository into the working folder, under its own name.
    pub fn with_link(self, path: &str) -> Self {
        symlink(repository(path), self.home.path(&format!("work/{}", path.rsplit('/').next().unwrap()))).unwrap();
        self
    }

    pub fn write(&self, path: &str, text: &str) {
        self.home.write(&format!("work/{path}"), text);
    }

    pub fn shell(&self, line: &str) -> Output {
        let folders = self.programs.iter().map(|program| program.parent().unwrap().to_owned());
        let path = env::join_paths(folders.chain(env::split_paths(tools::path()))).unwrap();
        let mut shell = self.home.command("sh");
        shell.env("PATH", path).env("KUBECONFIG", &self.kubeconfig).env("REGISTRY", "registry.example");
        shell.args(["-c", &format!("exec 2>&1\n{line}")]).current_dir(self.home.path("work")).run()
    }

    /// Skips the next command, which must start with `start`.
    #[track_caller]
    pub fn leave_out(&mut self, start: &str) {
        let next = self.next_command().map(|example| example.command).unwrap_or_default();
        assert!(next.starts_with(start), "the next command is `{next}`, not `{start}`");
    }

    /// Runs the commands up to and including the next command that starts with `start`.
    #[track_caller]
    pub fn run_through(&mut self, start: &str) {
        while let Some(example) = self.next_command() {
            self.run(&example);
            if example.command.starts_with(start) {
                return;
            }
        }
        panic!("the page has no further command that starts with `{start}`");
    }

    /// Runs the remaining commands, and then fails if any output was not as shown.
    #[track_caller]
    pub fn finish(&mut self) {
        while let Some(example) = self.next_command() {
            self.run(&example);
        }
        assert!(self.mismatches.is_empty(), "the real output is above:\n{}", self.mismatches.join("\n"));
    }

    /// Writes the files that come before the command.
    fn next_command(&mut self) -> Option<Example> {
        loop {
            match self.steps.pop_front()? {
                Step::File { path, text } => self.write(&path, &text),
                Step::Command(example) => return Some(example),
            }
        }
    }

    /// A wrong exit status ends the test at once, because the next steps depend on this command.
    #[track_caller]
    fn run(&mut self, example: &Example) {
        let (command, real) = (&example.command, self.shell(&example.command));
        println!("$ {command}\n{}", real.stdout);
        assert_eq!(real.code, Some(example.status), "the exit status of `{command}`");
        let missing = example.missing_line(&real.stdout);
        self.mismatches.extend(missing.map(|line| format!("`{command}` did not print: {line}")));
    }
}
