//! The invariants of every answer. tests/decisions/outages.rs tests them by injecting faults.
//!
//! 1. We write a class or answer 403 only after live reads of everything that the answer depends on. The reads must
//!    begin after the request arrived. The same applies when we find no class to inject into a new release.
//! 2. If we would deny a PVC without a class, we admit it only after a live read finds a PV for it, or a PVC of the
//!    same name.
//! 3. Without these reads we answer 429, unless the caller may react to a failure by deleting objects.
//! 4. Once reads have failed for 15 s, we admit the request unchanged.
//! 5. If we admit a request without a read that it needed, or after its budget ran out, the answer says so.
//! 6. In the mode `warn`, we admit the request in place of every 403 and 429 above, and mark the answer.

use std::cell::Cell;

use futures::future::join_all;

use super::confinement::Confined;
use super::knowledge::{Knowledge, Need, Read, Reading, Sources};
use super::response::MAX_SHOWN;
use super::{Decision, Outcome, Request, Skipped, Webhook, mutate, trial, uninstall, validate};
use crate::model::{Kind, Severity};
use crate::rules::Budget;
use crate::view::{Lookup, Query};

/// Ten retries take longer than the 15 s after which failing reads count as an outage.
const RETRY_SECONDS: u32 = 2;
/// A release with hundreds of missing dependencies must not become hundreds of requests.
const MAX_READS: usize = 24;
/// The budget of a review, over all its rounds. An ordinary workload among 5,000 Nodes takes under a fifth of it.
const MAX_STEPS: usize = 2_000_000;

enum Step {
    Answer(Decision),
    Read { reads: Vec<Read>, may_queue: bool },
}

/// Alternates between [`decide`] and the reads that it asks for. Each read runs only once, so the loop ends.
pub async fn resolve(request: &Request<'_>, sources: &impl Sources) -> Decision {
    let (mut readings, mut permit, mut steps) = (Vec::new(), None, MAX_STEPS);
    loop {
        let round = || {
            let cache = |query: &Query<'_>| sources.cached(query);
            let knowledge = Knowledge::new(&cache, &readings, Budget::of(Cell::from_mut(&mut steps)));
            match decide(request, &knowledge) {
                Step::Answer(decision) => Step::Answer(trial::soften(decision, request, &knowledge)),
                read => read,
            }
        };
        let (reads, may_queue) = match sources.compute(round).await {
            Step::Answer(decision) => return decision,
            Step::Read { reads, may_queue } => (reads, may_queue),
        };
        if readings.is_empty() {
            permit = sources.permit(may_queue).await;
        }
        let is_permitted = permit.is_some();
        let read = |read: Read| async move {
            let reading = match is_permitted {
                true => sources.read(&read).await.map_or(Reading::Failed, Reading::Done),
                false => Reading::Shed,
            };
            let is_outage = !matches!(reading, Reading::Done(_)) && sources.is_outage(read.kind());
            (read, if is_outage { Reading::Outage } else { reading })
        };
        readings.extend(Box::pin(join_all(reads.into_iter().map(read))).await);
    }
}

fn decide(request: &Request<'_>, knowledge: &Knowledge<'_>) -> Step {
    // `/mutate` explains a refused change to any PV.
    let is_routine = request.webhook == Webhook::Validate && request.change.is_routine_for_volume();
    if request.change.new.meta().deletion_timestamp.is_some() || is_routine {
        return Step::Answer(Decision::default());
    }
    let mut draft = draft(request, knowledge);
    let is_hold = matches!(draft.outcome, Outcome::Hold(_));
    let grounds = grounds(&draft, is_hold);
    let mut questions = knowledge.take_questions();
    // Helm creates a PV just before its PVC, so a watch that lags would give a needless warning.
    let warned_of = draft.with_severity(Severity::Warn).flat_map(|finding| &finding.basis);
    let volumes = warned_of.filter(|query| query.kind == Kind::PersistentVolume).filter_map(Read::first_page);
    questions.extend(volumes.map(|read| (read, Need::Optional)));

    let room = MAX_READS.saturating_sub(knowledge.read_count());
    let is_open = |read: &&Read| knowledge.reading(read).is_none();
    let mut reads = Vec::new();
    for read in grounds.iter().filter(is_open).chain(questions.iter().map(|(read, _)| read).filter(is_open).take(room))
    {
        reads.extend((!reads.contains(read)).then(|| read.clone()));
    }
    if !reads.is_empty() {
        // Held PVCs must not pile up inside the API server. Their callers retry anyway, so they do not queue.
        return Step::Read { reads, may_queue: !is_hold };
    }

    let is_missing = |read: &&Read| !matches!(knowledge.reading(read), Some(Reading::Done(_)));
    let unconfirmed: Vec<_> = grounds.iter().filter(is_missing).collect();
    if unconfirmed.is_empty() {
        // `/validate` follows, so it alone says what could not be checked.
        if request.webhook == Webhook::Validate && !draft.refuses() {
            let needed = questions.iter().filter(|(_, need)| *need == Need::ForRule).map(|(read, _)| read);
            draft.unread = kinds(needed.filter(is_missing));
            let overwork = knowledge.budget.is_spent().then_some(Skipped::TooMuchWork);
            draft.skipped = overwork.or(knowledge.too_large.get().map(Skipped::TooLarge));
        }
        return Step::Answer(draft);
    }

    let readings = unconfirmed.iter().filter_map(|read| knowledge.reading(read));
    draft.unread = kinds(unconfirmed.iter().copied());
    if readings.clone().any(|reading| matches!(reading, Reading::Outage))
        || uninstall::may_follow_failure(request, &Lookup::new(knowledge))
    {
        draft.findings.retain(|finding| finding.severity == Severity::Warn);
        draft.outcome = Outcome::Admit;
    } else if !(is_hold && readings.clone().all(|reading| matches!(reading, Reading::Shed))) {
        draft.outcome = Outcome::Retry(RETRY_SECONDS);
    }
    Step::Answer(draft)
}

/// If the budget runs out, the rules that need no budget run again alone. So running out never lifts a denial.
fn draft(request: &Request<'_>, knowledge: &Knowledge<'_>) -> Decision {
    let attempt = || {
        let (confined, unconfined) = (Confined::new(knowledge, &request.change.new), Lookup::traced(knowledge));
        let mut engine = request.engine(&confined);
        engine.cx.budget = knowledge.budget;
        match request.webhook {
            Webhook::Mutate => mutate::draft(request, &engine, &unconfined),
            Webhook::Validate => validate::draft(request, &engine, &unconfined),
        }
    };
    let (was_spent, first) = (knowledge.budget.is_spent(), attempt());
    if was_spent == knowledge.budget.is_spent() { first } else { attempt() }
}

/// The reads that the draft must have. A hold is not final, so it need not list a large cluster's PVs each time.
fn grounds(draft: &Decision, is_hold: bool) -> Vec<Read> {
    let of_denials = draft.with_severity(Severity::Deny).take(MAX_SHOWN).flat_map(|finding| &finding.basis);
    draft.basis.iter().chain(of_denials).filter_map(if is_hold { Read::first_page } else { Read::whole }).collect()
}

fn kinds<'a>(reads: impl Iterator<Item = &'a Read>) -> Vec<Kind> {
    let mut kinds: Vec<_> = reads.map(Read::kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}
