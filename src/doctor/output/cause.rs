//! One cause: what it is, the objects that have it, what it blocks, and the commands.

use std::io::{self, Write};

use super::style::*;
use crate::doctor::problem::{Blocked, Problem, commands_in_order};
use crate::model::text::{counted, printable};
use crate::output::WOULD_DENY;
use crate::prelude::*;

const MAX_SUBJECTS: usize = 20;
/// More blocked objects than this are listed by kind, without their states.
const MAX_IN_TREE: usize = 12;
const MAX_OF_KIND: usize = 20;

/// Objects with exactly the same fault are shown as one problem.
pub struct Cause<'a> {
    pub first: &'a Problem,
    pub problems: Vec<&'a Problem>,
}

pub fn group(problems: &[Problem]) -> Vec<Cause<'_>> {
    let (mut causes, mut places) = (Vec::<Cause<'_>>::new(), HashMap::new());
    for problem in problems {
        let key = (problem.rule.id, problem.severity, problem.would_deny, &problem.message, &problem.fix.summary);
        let place = *places.entry(key).or_insert(causes.len());
        match causes.get_mut(place) {
            Some(cause) => cause.problems.push(problem),
            None => causes.push(Cause { first: problem, problems: vec![problem] }),
        }
    }
    causes
}

impl<'a> Cause<'a> {
    pub fn is_error(&self) -> bool {
        self.first.severity == Severity::Deny
    }

    pub fn label(&self) -> String {
        let (colour, label) = if self.is_error() { (RED, "error") } else { (YELLOW, "warning") };
        format!("{colour}{label}[{}]{PLAIN}", self.first.rule.id)
    }

    fn blocked(&self) -> impl Iterator<Item = &'a Blocked> {
        self.problems.iter().flat_map(|problem| &problem.blocked)
    }

    pub fn write_line(&self, out: &mut dyn Write) -> io::Result<()> {
        let others = Some(self.problems.len() - 1).filter(|count| *count > 0).map(|count| format!(" and {count} more"));
        let blocked = Some(self.blocked().count()).filter(|count| *count > 0);
        let blocked = blocked.map(|count| format!(", blocking {}", counted(count, "object")));
        let (others, blocked) = (others.unwrap_or_default(), blocked.unwrap_or_default());
        writeln!(out, "{}: {}{others}{blocked}: {}", self.label(), self.first.subject, printable(&self.first.message))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (first, (shown, rest)) = (self.first, self.problems.split_at(self.problems.len().min(MAX_SUBJECTS)));
        writeln!(out, "{}{BOLD}: {}{PLAIN}", self.label(), printable(&first.message))?;
        if self.blocked().count() <= MAX_IN_TREE {
            let mut said = HashSet::new();
            for problem in shown {
                write_subject(problem, |line| said.insert(line), out)?;
                write_tree(&problem.blocked, out)?;
            }
            if !rest.is_empty() {
                writeln!(out, "  ... and {} more; {SEE_JSON}, with their commands", rest.len())?;
            }
        } else {
            write_subject(first, |_| true, out)?;
            for list in by_kind(self.problems.iter().skip(1).map(|problem| &problem.subject)) {
                write_wrapped(&format!("The same for {list}"), "  ", "    ", out)?;
            }
            let lists = by_kind(self.blocked().map(|blocked| &blocked.subject));
            for (index, list) in lists.iter().enumerate() {
                let (branch, margin) =
                    if index + 1 == lists.len() { ("  └─ ", "     ") } else { ("  ├─ ", "  │  ") };
                write_wrapped(list, branch, margin, out)?;
            }
        }
        for (index, line) in first.fix.summary.lines().enumerate() {
            writeln!(out, "  {} {}", if index == 0 { "Fix:" } else { "    " }, printable(line))?;
        }
        for command in commands_in_order(shown) {
            writeln!(out, "    {CYAN}{command}{PLAIN}")?;
        }
        let mut said = HashSet::new();
        for alternative in shown.iter().flat_map(|problem| &problem.fix.alternatives).filter(|line| said.insert(*line))
        {
            writeln!(out, "       {}", printable(alternative))?;
        }
        if first.would_deny {
            writeln!(out, "  {WOULD_DENY}")?;
        }
        writeln!(out)
    }
}

fn write_subject<'a>(
    problem: &'a Problem,
    mut is_news: impl FnMut(&'a str) -> bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let field = if problem.path.0.is_empty() { String::new() } else { format!(", {}", problem.path) };
    writeln!(out, "  {}{field}", problem.subject)?;
    let margin = if problem.blocked.is_empty() { ' ' } else { '│' };
    let mut lines = problem.evidence.iter().flat_map(|evidence| evidence.lines()).filter(|line| is_news(line));
    lines.try_for_each(|line| writeln!(out, "  {margin} {}", printable(line)))
}

fn write_tree(blocked: &[Blocked], out: &mut dyn Write) -> io::Result<()> {
    let mut margins = Vec::new();
    for (index, entry) in blocked.iter().enumerate() {
        let is_last = blocked.iter().skip(index + 1).all(|later| later.by != entry.by);
        margins.truncate(entry.depth);
        let branch = if is_last { "└─" } else { "├─" };
        writeln!(out, "  {}{branch} {}: {}", margins.concat(), entry.subject, printable(&entry.state))?;
        margins.push(if is_last { "   " } else { "│  " });
    }
    Ok(())
}

/// `StatefulSet (2): shop/db, shop/queue`, for each kind.
fn by_kind<'a>(objects: impl Iterator<Item = &'a ObjectRef>) -> Vec<String> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    objects.for_each(|id| kinds.entry(id.kind).or_default().push(id));
    let name = |id: &&ObjectRef| printable([&*id.namespace, &id.name].join("/").trim_start_matches('/')).into_owned();
    let list = |(kind, all): (Kind, Vec<&ObjectRef>)| {
        let names: Vec<_> = all.iter().take(MAX_OF_KIND).map(name).collect();
        let rest = Some(all.len() - names.len())
            .filter(|count| *count > 0)
            .map(|count| format!(" and {count} more; {SEE_JSON}"));
        format!("{kind} ({}): {}{}", all.len(), names.join(", "), rest.unwrap_or_default())
    };
    kinds.into_iter().map(list).collect()
}

fn write_wrapped(text: &str, first: &str, later: &str, out: &mut dyn Write) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(later);
    writeln!(
        out,
        "{}",
        textwrap::fill(text, options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation))
    )
}
