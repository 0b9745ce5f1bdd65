//! Why a PersistentVolumeClaim does not bind.

use super::class_faults::make_root;
use super::prelude::*;
use super::released;
use crate::doctor::diagnosis::advice::{claim_fixes, class_fixes};
use crate::doctor::facts::ClaimError;
use crate::model::{Class, Origin};
use crate::rules::binding::matching_volume;
use crate::rules::stuck::{claim_lost, claim_pending, provisioning_failed, stranded_claim};
use crate::rules::{ResolvedClaim, Target};
use crate::view::Known;

const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
const PROVISIONER: &str = "volume.kubernetes.io/storage-provisioner";

/// Examines the PVCs whose data has this origin. `sources` has the stuck objects that they may be copies of, and the
/// faulty classes.
pub fn examine(analysis: &Analysis<'_>, origin: Option<Origin>, sources: &[&StageResult]) -> StageResult {
    let (claims, mut out) = (analysis.cx.cluster.all(Kind::PersistentVolumeClaim), Builder::new(analysis, sources));
    let of_origin = claims.objects().iter().filter(|object| object.as_a().and_then(Claim::origin) == origin);
    for unbound in of_origin.filter_map(|object| Unbound::new(object, analysis)) {
        unbound.examine(&mut out);
        // The finding on its class says the same.
        out.explain(&unbound.id, |finding| finding.effect == Effect::NoProvisioner);
        if out.is_stuck(&unbound.id) {
            out.block_dependents(&unbound.id);
        }
    }
    out.result
}

/// How many PVCs in scope are Pending and have no known fault.
pub fn count_waiting(analysis: &Analysis<'_>, stuck: &StageResult) -> usize {
    let claims = analysis.cx.cluster.all(Kind::PersistentVolumeClaim);
    let unbound = claims.objects().iter().filter_map(|object| Unbound::new(object, analysis));
    let known = unbound.filter(|it| it.class != Known::Unknown || it.claim.class_name().is_none());
    known.filter(|it| analysis.facts.is_in_scope(&it.id.namespace) && !stuck.graph.has(&it.id)).count()
}

/// Whether the PVC has no fault and waits for its first pod, and no stored workload is about to start that pod.
pub fn lacks_pod(id: &ObjectRef, out: &Builder<'_>) -> bool {
    let analysis = out.analysis;
    let is_idle = |user: &Workload| user.kind == Kind::CronJob || user.replicas == Some(0);
    analysis.object(id).is_some_and(|object| Unbound::new(&object, analysis).is_some_and(|claim| claim.awaits_pod()))
        && !out.is_stuck(id)
        && analysis.owners.users(id).filter_map(Object::as_a).all(is_idle)
}

struct Unbound<'a> {
    analysis: &'a Analysis<'a>,
    id: ObjectRef,
    object: &'a Object,
    claim: &'a Claim,
    class: Known<Arc<Class>>,
    /// Its last warning Event.
    error: Option<&'a ClaimError>,
}

impl<'a> Unbound<'a> {
    fn new(object: &'a Object, analysis: &'a Analysis<'a>) -> Option<Self> {
        let claim =
            object.as_a::<Claim>().filter(|claim| !claim.is_bound() && claim.metadata.deletion_timestamp.is_none())?;
        let class = ResolvedClaim::of_claim(claim, analysis.cx).class;
        // The Event about a missing class stays after the class is created.
        let is_stale = |error: &ClaimError| {
            matches!(class, Known::Present(_)) && error.text.contains("storageclass.storage.k8s.io \"")
        };
        let error = analysis.facts.events.last_error(&claim.metadata).filter(|error| !is_stale(error));
        Some(Self { analysis, id: object.reference(), object, claim, class, error })
    }

    fn class(&self) -> Option<&Class> {
        if let Known::Present(class) = &self.class { Some(class) } else { None }
    }

    fn examine(&self, out: &mut Builder<'_>) {
        let (id, claim, analysis) = (&self.id, self.claim, self.analysis);
        let is_cause = |finding: &Finding| finding.effect == Effect::ClaimPending;
        if claim.status.phase == "Lost" {
            out.explain(id, is_cause);
            return self.report(self.lost(), out);
        }
        // A user who ignores the rule has chosen to let the PVC wait.
        let is_ignored = |finding: &Finding| {
            !finding.is_reported() && matches!(finding.effect, Effect::ClaimPending | Effect::NoProvisioner)
        };
        if self.error.is_none() && analysis.findings.on(id).any(is_ignored) {
            return;
        }
        if claim.class_name().is_none() && !claim.picks_volume() && self.examine_classless(out) {
            return;
        }
        let awaits_pod = self.awaits_pod();
        let is_used = analysis.owners.users(id).next().is_some()
            || claim.metadata.controller().is_some_and(|owner| owner.kind == Kind::Pod.name());
        if (awaits_pod && !is_used) || self.blame_class(out) || self.blame_volume(out) {
            return;
        }
        let source = claim.copied_object().filter(|source| out.is_stuck(source));
        if let Some(source) = &source {
            // A source that is not ready is not the fault of this PVC.
            out.explain(id, |finding| finding.severity == Severity::Warn && finding.related.contains(source));
        }
        let problem = match out.take_cause(id, is_cause) {
            Some(problem) => problem,
            None if let Some(source) = source => {
                let how = if source.kind == id.kind { "a clone of that PVC" } else { "restored from that snapshot" };
                return out.add_wait(id, &source, format!("Pending, as it is {how}"));
            }
            None if self.error.is_none() && (awaits_pod || analysis.engine.age(&claim.metadata) < GRACE_SECONDS) => {
                return;
            }
            None => self.unexplained(),
        };
        self.report(problem, out);
    }

    fn report(&self, problem: Problem, out: &mut Builder<'_>) {
        let evidence = self.quoted_error(&problem.message).map(|error| format!("Its last error is {error}"));
        out.report(problem.with_evidence(evidence));
    }

    fn quoted_error(&self, message: &str) -> Option<String> {
        Some(self.analysis.quote_beside(message, &self.error?.text, [self.id.clone()]))
    }

    /// Makes the PVC wait for an object whose problem has this message.
    fn wait_for(&self, other: &ObjectRef, message: &str, out: &mut Builder<'_>) {
        let state = self.quoted_error(message).map_or("Pending".into(), |error| format!("Pending, with {error}"));
        out.add_wait(&self.id, other, state);
    }

    /// Returns whether a Released PV is the cause.
    fn blame_volume(&self, out: &mut Builder<'_>) -> bool {
        let lacks_volume = |finding: &Finding| finding.rule.has(Trait::LacksVolume);
        let is_unserved = self.analysis.findings.reported_on(&self.id).any(lacks_volume);
        let Some(problem) = is_unserved.then(|| released::problem(&self.id, self.claim, self.analysis)).flatten()
        else {
            return false;
        };
        out.explain(&self.id, lacks_volume);
        self.wait_for(&problem.subject, &problem.message, out);
        out.add_root(problem);
        true
    }

    fn awaits_pod(&self) -> bool {
        let claim = self.claim;
        let binds_late = match &self.class {
            Known::Present(class) => {
                class.binding_mode() == "WaitForFirstConsumer" && claim.spec.volume_name.is_empty()
            }
            Known::Absent => false,
            // Kubernetes names the provisioner on a PVC once it no longer waits for a pod.
            Known::Unknown => claim.class_name().is_some() && claim.metadata.annotation(PROVISIONER).is_none(),
        };
        binds_late && claim.metadata.annotation(SELECTED_NODE).is_none() && self.error.is_none()
    }

    /// Returns whether the PVC is stuck because it names no class.
    fn examine_classless(&self, out: &mut Builder<'_>) -> bool {
        let (id, analysis) = (&self.id, self.analysis);
        let is_final = !analysis.facts.version.assigns_default_later();
        let recreate = is_final.then(|| claim_fixes::recreate(self.object, analysis)).flatten();
        let anew = "create the PVC again. It has never had a PV, so it has no data:";
        if let Some(finding) = out.take(id, |finding| finding.rule.has(Trait::EndsWithDefault)) {
            if let Some(class) = analysis.findings.intended_default.clone() {
                make_root(&class, |it| it.fix.edits_make_default(), out);
                out.result.graph.add_wait(id, &class, "Pending, as it names no class", Vec::from_iter(recreate));
                return true;
            }
            let mut problem = advice::root_cause(id, finding, analysis);
            if let Some(recreate) = recreate.filter(|_| finding.fix.target == Target::Cluster) {
                let fix = class_fixes::lasting(&finding.fix, ".", analysis);
                problem = problem.fix(format!("{} Then {anew}", fix.summary), fix.commands).then([recreate]);
            }
            out.add_root(problem);
            return true;
        }
        if !is_final || matching_volume(self.claim, "", analysis.cx).present().is_some() {
            return false;
        }
        // The rules assumed that the PVC has the default class, but it never gets that class.
        out.explain(id, |finding| finding.effect == Effect::ClaimPending);
        let message = "The PVC was created while there was no default StorageClass. Before Kubernetes 1.26 it never \
            gets a class, so it stays Pending forever.";
        let advice = match analysis.cx.class_for_classless(&id.namespace) {
            Known::Present(class) => format!("To give it the default class, {}, {anew}", text::quoted(&class)),
            _ => format!("Once there is a default class, {anew}"),
        };
        let problem = analysis.error(&stranded_claim::RULE, id, message).at(path!["spec", "storageClassName"]);
        self.report(problem.fix(advice, recreate), out);
        true
    }

    /// Returns whether a fault of the class is the cause.
    fn blame_class(&self, out: &mut Builder<'_>) -> bool {
        let provisions = |class: &&Class| {
            !self.claim.picks_volume()
                && matching_volume(self.claim, class.name(), self.analysis.cx).present().is_none()
        };
        let Some(class) = self.class().filter(provisions).map(|class| ObjectRef::class(class.name())) else {
            return false;
        };
        if self.provisioner_has_answered() {
            out.explain(&class, |finding| finding.effect == Effect::NoProvisioner);
        }
        let faults = || self.analysis.findings.on(&class).filter(|finding| finding.is_reported());
        let confirmed = faults().find(|fault| self.error_confirms(fault));
        let Some(fault) = confirmed.or_else(|| faults().find(|fault| self.must_follow_from(fault))) else {
            return false;
        };
        make_root(&class, |finding| finding == fault, out);
        self.wait_for(&class, &fault.message, out);
        true
    }

    fn provisioner_has_answered(&self) -> bool {
        self.error.is_some_and(|error| error.is_from_provisioner)
    }

    /// Whether no PVC can be provisioned with this fault in its class.
    fn must_follow_from(&self, fault: &Finding) -> bool {
        match fault.effect {
            Effect::ClaimPending => fault.rule_severity == Severity::Deny,
            Effect::NoProvisioner => !self.provisioner_has_answered(),
            _ => false,
        }
    }

    /// Whether the error has the rule's words, or names the parameter that the finding is about.
    fn error_confirms(&self, fault: &Finding) -> bool {
        let Some(error) = self.error.map(|error| &error.text) else { return false };
        let has_words = |mark: &Trait| matches!(mark, Trait::ConfirmedBy(words) if error.contains(words));
        let names_key = match fault.path.0.as_slice() {
            [_, Step::Key(key)] if fault.path.starts_with("parameters") && fault.fix.target == Target::Object => {
                // Some drivers lower the case of keys.
                let lower = key.to_lowercase();
                error.split([' ', '"', '\'', '\\', ':', ',', '=']).any(|word| word == key || word == lower)
            }
            _ => false,
        };
        names_key || (fault.effect == Effect::ClaimPending && fault.rule.traits.iter().any(has_words))
    }

    fn unexplained(&self) -> Problem {
        let (rule, what) = match self.error {
            Some(_) => (&provisioning_failed::RULE, "failed"),
            None => (&claim_pending::RULE, "has not answered"),
        };
        let populator = self.claim.source().filter(|(_, source)| source.origin() == Origin::Populator);
        let running = "Make sure that the provisioner is running. To see its progress:";
        let (cause, advice) = match (populator, self.class()) {
            (Some((_, source)), _) if self.error.is_none() => (
                format!("it waits for a volume populator for the kind {}", text::quoted(&source.kind)),
                "Check the spelling of that kind and its group, and that its populator is running. For details:",
            ),
            _ if !self.claim.spec.volume_name.is_empty() => (
                format!("it has not been bound to its PV {}", text::quoted(&self.claim.spec.volume_name)),
                "Compare the PVC with the PV. For details:",
            ),
            (_, Some(class)) => {
                let provisioner = text::quoted(self.analysis.cx.resolve(class).provisioner());
                (format!("the provisioner {provisioner} of its class {} {what}", text::quoted(class.name())), running)
            }
            _ if self.claim.class_name().is_none() => (
                "it names no StorageClass, and has not been given a default class".into(),
                "Ask an administrator to make a class the default. For details:",
            ),
            _ => (format!("the controller or provisioner that should give it a PV {what}"), running),
        };
        let retried = "Fix the cause in the error. Provisioning is retried automatically. To see whether the error has \
            changed:";
        self.analysis
            .error(rule, &self.id, format!("The PVC is Pending: {cause}."))
            .fix(self.error.map_or(advice, |_| retried), [Command::on("describe", &self.id)])
    }

    fn lost(&self) -> Problem {
        let volume = text::quoted(&self.claim.spec.volume_name);
        let message = format!("The PVC is Lost: its PV {volume} was deleted, or is bound to another PVC.");
        let advice = "Keep the PVC, and restore a PersistentVolume of that name for the same disk. For details:";
        let problem = self.analysis.error(&claim_lost::RULE, &self.id, message).at(path!["spec", "volumeName"]);
        problem.fix(advice, [Command::on("describe", &self.id)])
    }
}
