//! A diagnosis, for people and for programs.

mod json;
mod text;

use std::collections::HashSet;

pub use json::write_json;
pub use text::write_text;

use super::problem::Problem;

/// The commands for the causes, then those for what they blocked, each once.
fn commands_in_order<'a>(problems: &[&'a Problem]) -> Vec<&'a str> {
    // A command that several problems share mends their common cause, so all first steps come first.
    let steps = problems.iter().map(|problem| problem.commands.len()).max().unwrap_or_default();
    let own = (0..steps).flat_map(|step| problems.iter().filter_map(move |problem| problem.commands.get(step)));
    let mut seen = HashSet::new();
    let all = own.chain(problems.iter().flat_map(|problem| problem.follow_ups()));
    all.map(String::as_str).filter(|command| seen.insert(*command)).collect()
}
