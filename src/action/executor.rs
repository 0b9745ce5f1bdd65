//! Shows an action, asks, runs it, and leaves things safe when a step fails.

use std::cell::{Cell, RefCell};
use std::fs;

use super::console::{self, Consent, say, say_error};
use super::growth;
use super::objects::{Failure, Objects, Target};
use super::plan::{Action, Step, Work};
use super::saved::{self, Saved};
use super::signals::Signals;
use super::steps::{self, with_retries};
use crate::cluster::Reader;
use crate::model::Size;
use crate::prelude::*;

const AGAIN: &str = "Run the same command again to finish.";

/// In order of precedence, where there are several actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Done,
    /// A dry run that found nothing wrong.
    Checked,
    /// It was refused, declined or stopped.
    NotDone,
    /// The objects could not be read, or there was nobody to ask.
    NotTried,
}

impl Outcome {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Done | Self::Checked => 0,
            Self::NotDone => 1,
            Self::NotTried => 2,
        }
    }
}

pub struct Executor {
    pub objects: Objects,
    /// For disks to grow.
    pub timeout: Duration,
    consent: Consent,
    signals: Arc<Signals>,
}

/// How far a run has come with its deletion.
#[derive(Default)]
struct Deletion {
    saved: RefCell<Option<PathBuf>>,
    /// Once this is set, the action cannot be abandoned and has to be finished.
    may_have_happened: Cell<bool>,
}

impl Executor {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

    pub fn new(reader: Reader, consent: Consent) -> anyhow::Result<Self> {
        Ok(Self { objects: Objects { reader }, timeout: Self::DEFAULT_TIMEOUT, consent, signals: Signals::listen()? })
    }

    /// Finishes the actions on these objects that were stopped after their deletion.
    pub async fn resume(&self, wanted: impl Fn(&ObjectRef) -> bool) -> anyhow::Result<Outcome> {
        // Without a folder nothing can have been saved.
        let Ok(folder) = saved::folder() else { return Ok(Outcome::Done) };
        let mut outcome = Outcome::Done;
        for Saved { path, subject, mut steps } in saved::load(&folder, &self.objects.reader.server, wanted)? {
            let Some(Work::Delete { target, .. }) = steps.first().map(|step| step.work.clone()) else { continue };
            if !with_retries(async || Ok(self.is_deleted(&target).await?)).await? {
                // Nothing was deleted, so a new plan replaces the saved one. It finds the PVs by their marks.
                if !self.consent.dry_run {
                    fs::remove_file(&path)?;
                }
                continue;
            }
            steps.remove(0);
            say(format!(
                "An earlier run deleted the {subject} and did not finish. It saved the remaining steps in {}.",
                path.display()
            ));
            let action = Action { steps, ..Action::new(subject) };
            let deletion = Deletion { saved: Some(path).into(), may_have_happened: true.into() };
            let resumed = match self.propose(&action, &deletion).await {
                Some(stopped) => stopped,
                // If someone else has created the object, a new plan starts from theirs.
                None => self
                    .carry_out(&action, &deletion, async || bail!("the remaining steps include no deletion"))
                    .await
                    .map_or(Outcome::NotDone, |_| Outcome::Done),
            };
            outcome = outcome.max(resumed);
        }
        Ok(outcome)
    }

    /// `plan` works the action out from the live objects. It is called again before a deletion.
    pub async fn run(&self, plan: impl AsyncFn() -> anyhow::Result<Action>) -> Outcome {
        let action = match with_retries(&plan).await {
            Ok(action) => action,
            Err(error) => {
                say_error(format!("{error:#}"));
                return if error.is::<Failure>() { Outcome::NotTried } else { Outcome::NotDone };
            }
        };
        let deletion = Deletion::default();
        let outcome = match self.propose(&action, &deletion).await {
            Some(stopped) => stopped,
            None => match self.carry_out(&action, &deletion, plan).await {
                Some(true) => self.await_disks(&action).await,
                Some(false) => {
                    say_error(format!("the {} did not get the change. Run the same command again.", action.subject));
                    return Outcome::NotDone;
                }
                None => return Outcome::NotDone,
            },
        };
        if outcome <= Outcome::Checked || deletion.may_have_happened.get() {
            action.afterwards.iter().for_each(say);
        }
        outcome
    }

    /// Prints the steps, has the server check them, and asks. Returns the outcome if it ends there.
    async fn propose(&self, action: &Action, deletion: &Deletion) -> Option<Outcome> {
        match action.steps.is_empty() {
            true => say(format!("The {} needs no change.", action.subject)),
            false => say(format!("Steps for the {}:", action.subject)),
        }
        (1..).zip(&action.steps).for_each(|(number, step)| say(format!("  {number}. {}.", step.text)));
        action.notes.iter().for_each(say);
        for (number, step) in (1..).zip(&action.steps) {
            if let Err(error) = with_retries(async || steps::dry_run(&step.work, &self.objects).await).await {
                say_error(format!("step {number} failed in a dry run, so nothing was changed: {error:#}"));
                self.explain_gap(action, deletion);
                return Some(Outcome::NotDone);
            }
        }
        if self.consent.dry_run {
            say("This was a dry run. The API server would accept the steps, and nothing was changed.");
            return Some(Outcome::Checked);
        }
        if self.consent.yes || !action.steps.iter().any(Step::changes_something) {
            return None;
        }
        match console::ask().await {
            Some(true) => None,
            Some(false) => {
                say("Nothing was changed.");
                Some(Outcome::NotDone)
            }
            None => {
                say_error("there is no terminal to ask on, so nothing was changed. Add --yes to go ahead.");
                Some(Outcome::NotTried)
            }
        }
    }

    /// Makes the changes. Tells whether they are all in place, or gives `None` once it has reported a failure.
    async fn carry_out(
        &self,
        action: &Action,
        deletion: &Deletion,
        plan: impl AsyncFn() -> anyhow::Result<Action>,
    ) -> Option<bool> {
        let (_hold, mut is_as_meant) = (self.signals.hold(), true);
        let changes = without_last_wait(&action.steps);
        for (index, step) in changes.iter().enumerate() {
            say(format!("[{}/{}] {}", index + 1, action.steps.len(), step.text));
            let attempt = async || {
                ensure!(deletion.may_have_happened.get() || !self.signals.is_pending(), "it was interrupted");
                match &step.work {
                    Work::Patch { target, from, to } => steps::patch(target, from, to, false, &self.objects).await?,
                    Work::Delete { target, .. } => self.delete(target, &changes[index..], deletion, &plan).await?,
                    Work::AwaitDeletion { target } => steps::await_deletion(target, &self.objects).await?,
                    Work::Create { id, object, needs } => return steps::create(id, object, needs, &self.objects).await,
                    Work::RestoreManagers { id, managed_fields } => {
                        steps::restore_managers(id, managed_fields, &self.objects).await?
                    }
                    Work::RestorePolicy(guard) => guard.restore(&self.objects).await?,
                    Work::CreateClaim { id, object } => steps::create_claim(id, object, &self.objects).await?,
                    Work::AwaitBinding { id, volume } => steps::await_binding(id, volume, &self.objects).await?,
                    Work::AwaitGrowth { .. } => {}
                }
                Ok(true)
            };
            match with_retries(attempt).await {
                Ok(is_done) => is_as_meant &= is_done,
                Err(error) => {
                    say_error(format!("step {} failed: {error:#}", index + 1));
                    self.after_failure(action, index, deletion).await;
                    return None;
                }
            }
        }
        deletion.forget();
        Some(is_as_meant)
    }

    async fn await_disks(&self, action: &Action) -> Outcome {
        if let Some(Step { text, work: Work::AwaitGrowth { claims, size } }) = action.steps.last() {
            say(format!("[{0}/{0}] {text}", action.steps.len()));
            if let Err(error) =
                growth::wait(claims, &Size::new(size), self.timeout, crate::clock::now(), &self.objects).await
            {
                say_error(format!("{error:#}"));
                return Outcome::NotDone;
            }
        }
        if !action.steps.is_empty() {
            say("Done.");
        }
        Outcome::Done
    }

    /// Deletes only if a new plan has the same steps left, so every check of the first plan is a precondition.
    async fn delete(
        &self,
        target: &Target,
        rest: &[Step],
        deletion: &Deletion,
        plan: &impl AsyncFn() -> anyhow::Result<Action>,
    ) -> anyhow::Result<()> {
        if deletion.may_have_happened.get() && self.is_deleted(target).await? {
            return Ok(());
        }
        let fresh = plan().await?;
        let steps = without_last_wait(&fresh.steps);
        let is_same = steps.len() == rest.len() && steps.iter().zip(rest).all(|(new, old)| new.means_the_same(old));
        let first = steps.first().filter(|_| is_same).map(|step| &step.work);
        let Some(Work::Delete { resource_version, orphan, .. }) = first else {
            bail!("the {} or its storage has changed since the steps were worked out", target.id);
        };
        if rest.len() > 1 && deletion.saved.borrow().is_none() {
            let path = saved::save(&saved::folder()?, &self.objects.reader.server, &fresh.subject, rest)?;
            deletion.saved.replace(Some(path));
        }
        let outcome = self.objects.delete(target, resource_version, *orphan, false).await;
        // The client repeats some requests by itself, so even a refusal can follow a deletion of ours.
        let is_refused = matches!(outcome, Err(Failure::Conflict | Failure::Forbidden(_) | Failure::Refused(_)));
        deletion.may_have_happened.set(true);
        match is_refused && !self.is_deleted(target).await.context("cannot tell whether it was deleted")? {
            true => deletion.may_have_happened.set(false),
            false if is_refused => return Ok(()),
            false => {}
        }
        Ok(outcome?)
    }

    async fn is_deleted(&self, target: &Target) -> Result<bool, Failure> {
        Ok(self.objects.find(target).await?.is_none_or(|live| live.is_being_deleted()))
    }

    async fn after_failure(&self, action: &Action, failed: usize, deletion: &Deletion) {
        let rest = &action.steps[failed..];
        let is_absent = rest.iter().any(|step| matches!(step.work, Work::Create { .. }));
        if deletion.may_have_happened.get() && is_absent {
            return self.explain_gap(action, deletion);
        }
        if !deletion.may_have_happened.get() {
            deletion.forget();
        }
        for step in rest {
            if let Work::RestorePolicy(guard) = &step.work
                && with_retries(async || Ok(guard.restore(&self.objects).await?)).await.is_err()
            {
                say(format!("The {} may stay at Retain until the command finishes.", guard.volume.id));
            }
        }
        say(AGAIN);
    }

    /// For an object that is deleted and not yet created again.
    fn explain_gap(&self, action: &Action, deletion: &Deletion) {
        let Some(path) = &*deletion.saved.borrow() else { return };
        say(format!("The {} may be deleted, and has not been created again. {AGAIN}", action.subject));
        say(format!("The remaining steps are saved in {}. To give up, delete that file.", path.display()));
        for step in &action.steps {
            if let Work::RestorePolicy(guard) = &step.work {
                say(format!("The {} stays at Retain until the command finishes.", guard.volume.id));
            }
        }
    }
}

impl Deletion {
    fn forget(&self) {
        // A file that stays has only steps that are done.
        let _ = self.saved.take().map(fs::remove_file);
    }
}

/// The wait for disks changes nothing and can be long, so it is neither saved nor shielded from Ctrl-C.
fn without_last_wait(steps: &[Step]) -> &[Step] {
    match steps.split_last() {
        Some((Step { work: Work::AwaitGrowth { .. }, .. }, changes)) => changes,
        _ => steps,
    }
}
