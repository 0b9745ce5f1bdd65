//! The mode `warn`, also called a trial. We decide a request as in the mode `enforce`, with the same reads and the same
//! treatment of its caller, and change only the answer. So a trial reports exactly what enforcing would do.

use super::{Decision, Outcome, Request, TrialVerdict};
use crate::model::Severity;
use crate::view::View;

/// Admits a request that would be denied or held, if the object's mode is `warn`.
pub(super) fn soften(mut decision: Decision, request: &Request<'_>, view: &dyn View) -> Decision {
    if !decision.refuses() || !request.engine(view).is_on_trial(request.change.new.meta()) {
        return decision;
    }
    // A hold does not need the reads that were skipped.
    if matches!(decision.outcome, Outcome::Hold(_)) {
        decision.unread.clear();
    }
    let is_final = decision.outcome == Outcome::Deny;
    // A 429 for a class that could not be confirmed has no denial to report.
    let has_denial = decision.with_severity(Severity::Deny).next().is_some();
    decision.would = has_denial.then_some(if is_final { TrialVerdict::Deny } else { TrialVerdict::Hold });
    decision.outcome = decision.withheld.take().filter(|_| is_final).map_or(Outcome::Admit, Outcome::Patch);
    decision
}
