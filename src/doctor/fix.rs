//! `doctor --fix`: runs the repairs of a diagnosis one after another, and lists what is left to the user.

use anyhow::Context;

use super::facts::Facts;
use super::problem::{Diagnosis, Problem, commands_in_order};
use super::{editor, repair};
use crate::action::{Executor, Outcome, say};
use crate::model::{ObjectRef, Severity};
use crate::rules::{Change, Command, Repair};

fn repairs(command: &Command, subject: &ObjectRef) -> bool {
    command.repair.as_ref().is_some_and(|repair| repair.subject == *subject)
}

impl Diagnosis {
    /// Keeps the problems of this object, and the problems that a change to this object repairs.
    pub fn narrow_to(&mut self, subject: &ObjectRef) {
        let is_about = |problem: &Problem| {
            problem.subject == *subject || commands_in_order(&[problem]).iter().any(|command| repairs(command, subject))
        };
        self.problems.retain(is_about);
        self.exempted.retain(is_about);
    }
}

/// With `named`, changes only that object. The outcome is `Done` if every error got a repair.
pub async fn fix(diagnosis: &Diagnosis, facts: &Facts, named: Option<&ObjectRef>, executor: &Executor) -> Outcome {
    let is_chosen = |command: &Command| match named {
        Some(subject) => repairs(command, subject),
        None => command.repair.as_ref().is_some_and(|repair| !repair.is_on_request),
    };
    let problems: Vec<_> = diagnosis.problems.iter().collect();
    let (chosen, left): (Vec<_>, Vec<_>) =
        commands_in_order(&problems).into_iter().partition(|command| is_chosen(command));
    let mut outcome = Outcome::Done;
    for repair in chosen.iter().filter_map(|command| command.repair.as_deref()) {
        say("");
        outcome = outcome.max(run(repair, facts, executor).await);
    }
    let is_unrepaired = |problem: &&&Problem| {
        problem.severity == Severity::Deny && !commands_in_order(&[problem]).into_iter().any(is_chosen)
    };
    if chosen.is_empty() {
        say("\nThere is nothing that --fix can repair by itself.");
    } else if !left.is_empty() {
        say("\nThese commands were not run. Run them yourself, as the advice above says:");
        left.iter().for_each(|command| say(format!("  {command}")));
    }
    outcome.max(if problems.iter().any(|problem| is_unrepaired(&problem)) { Outcome::NotDone } else { Outcome::Done })
}

async fn run(repair: &Repair, facts: &Facts, executor: &Executor) -> Outcome {
    let (objects, diagnosed) = (&executor.objects, facts.cluster.store.get(&repair.subject));
    let uid = diagnosed.as_ref().map(|object| object.meta().uid.as_str());
    // The editor opens once, although the steps are worked out again before the deletion.
    let edited = tokio::sync::OnceCell::new();
    let plan = async || {
        let Change::Replace { edits, opens_editor: true } = &repair.change else {
            return repair::plan(repair, uid, None, objects).await;
        };
        let edit = async || {
            // Plan first, so that the user does not edit an object that we then cannot replace.
            repair::plan(repair, uid, None, objects).await?;
            let live = objects.get(&repair.subject).await?.context("it has been deleted meanwhile")?;
            editor::edit(&repair::replacement(&live, edits))
        };
        repair::plan(repair, uid, Some(edited.get_or_try_init(edit).await?), objects).await
    };
    executor.run(plan).await
}
