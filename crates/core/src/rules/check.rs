//! Running rules over an object.

use super::chart_objects::{self, NamedClass};
use super::placement::Pods;
use super::shared::cautions;
use super::{Context, Finding, Findings, ResolvedClaim, Rule, Stage, Trait, Update};
use crate::catalogue::{PredictedObject, ResolvedClass, UserValues};
use crate::model::{
    Body, Claim, ClaimTemplate, Custom, Dependent, Install, Kind, Object, ObjectRef, Release, Severity, Volume,
    VolumeSnapshot, Workload,
};
use crate::path;
use crate::view::{Filter, Known, Query};

/// A rule's logic for one sort of object.
pub enum Check {
    Class(fn(&ResolvedClass<'_>, &Context<'_>, &mut Findings<'_>)),
    /// Runs on PVCs that are not bound yet, and on claim templates.
    Claim(fn(&ResolvedClaim<'_>, &Context<'_>, &mut Findings<'_>)),
    /// Runs on every PVC, and not on templates.
    AnyClaim(fn(&ResolvedClaim<'_>, &Context<'_>, &mut Findings<'_>)),
    /// Runs on hand-written PVs.
    Volume(fn(&Volume, &Context<'_>, &mut Findings<'_>)),
    /// Runs on snapshots that are not ready yet.
    Snapshot(fn(&VolumeSnapshot, &Context<'_>, &mut Findings<'_>)),
    Workload(fn(&Workload, &Context<'_>, &mut Findings<'_>)),
    /// Runs on a workload that has pods with storage.
    Pods(fn(&Pods<'_>, &Context<'_>, &mut Findings<'_>)),
    Release(fn(&Release, &Context<'_>, &mut Findings<'_>)),
    /// Runs on every Helm release, whoever installs it.
    Install(fn(&Install<'_>, &Context<'_>, &mut Findings<'_>)),
    /// Runs on a class that a chart creates from its values, in addition to the checks for any class.
    ChartClass(fn(&PredictedObject, &Context<'_>, &mut Findings<'_>)),
    /// Runs on a class that an operator's resource names.
    NamedClass(fn(&NamedClass, &Context<'_>, &mut Findings<'_>)),
    /// Runs on a PVC that an operator's resource names.
    NamedClaim(fn(&ObjectRef, &Context<'_>, &mut Findings<'_>)),
    /// Runs on HelmReleases and Kustomizations.
    Dependent(fn(&Dependent<'_>, &Context<'_>, &mut Findings<'_>)),
    AnyObject(fn(&Object, &Context<'_>, &mut Findings<'_>)),
    /// Runs when an object replaces a stored object.
    Update(fn(&Update<'_>, &Context<'_>, &mut Findings<'_>)),
    /// Runs only at these stages. Other checks run at every stage.
    OnlyAt(&'static [Stage], &'static Check),
}

impl Check {
    fn at(&self, cx: &Context<'_>) -> Option<&Self> {
        if let Self::OnlyAt(stages, check) = self { cx.is_at(stages).then_some(check) } else { Some(self) }
    }
}

/// A closure that picks the checks of one variant.
macro_rules! fits {
    ($variant:ident) => {
        |check: &Check| if let Check::$variant(check) = check { Some(*check) } else { None }
    };
}

/// The rules that check one sort of object.
pub struct Family {
    pub title: &'static str,
    pub(super) entries: &'static [(&'static Rule, &'static [Check])],
}

impl Family {
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> + Clone + use<> {
        self.entries.iter().map(|(rule, _)| *rule)
    }
}

/// The rules to run.
pub(super) struct Selection<'a> {
    pub families: &'a [&'a Family],
    pub wanted: &'a dyn Fn(&Rule) -> bool,
}

pub(super) fn evaluate(rules: &Selection<'_>, object: &Object, cx: &Context<'_>) -> Vec<Finding> {
    if object.meta().deletion_timestamp.is_some() {
        return Vec::new();
    }
    let mut findings = of_body(rules, object, cx);
    let denies = |finding: &Finding| finding.severity == Severity::Deny;
    if findings.iter().any(denies) && cx.catalogue.has_optional_migration(cx.version) {
        // Either the in-tree plugin or the CSI driver may serve the class, so we deny only what both reject.
        let flipped = of_body(rules, object, &cx.with_migration_flipped());
        for finding in findings.iter_mut().filter(|finding| denies(finding)) {
            if !flipped.iter().any(|other| denies(other) && other.path == finding.path) {
                (finding.severity, finding.fix.is_safe) = (Severity::Warn, false);
                finding.message.push_str(" That depends on the cluster's feature gate for CSI migration.");
            }
        }
    }
    findings.splice(
        ..0,
        Dependent::of(object).iter().flat_map(|dependent| run(rules, dependent, cx, &[], fits!(Dependent))),
    );
    findings.extend(run(rules, object, cx, &[], fits!(AnyObject)));
    findings
}

pub(super) fn evaluate_update(rules: &Selection<'_>, update: &Update<'_>, cx: &Context<'_>) -> Vec<Finding> {
    if update.new.meta().deletion_timestamp.is_some() {
        return Vec::new();
    }
    run(rules, update, cx, &[], fits!(Update))
}

fn of_body(rules: &Selection<'_>, object: &Object, cx: &Context<'_>) -> Vec<Finding> {
    match &object.body {
        Body::Class(class) => {
            let resolved = cx.resolve(class);
            run(rules, &resolved, cx, &[], fits!(Class))
        }
        Body::Claim(claim) => {
            let (resolved, basis) = cx.cluster.trace(|| ResolvedClaim::of_claim(claim, cx));
            run(rules, &resolved, cx, &basis, |check| match check {
                Check::Claim(check) if !claim.is_bound() => Some(*check),
                Check::AnyClaim(check) => Some(*check),
                _ => None,
            })
        }
        Body::Volume(volume) if volume.is_hand_written() => {
            let mut findings = run(rules, &**volume, cx, &[], fits!(Volume));
            cautions::if_volume_exists(&mut findings, cx);
            findings
        }
        Body::VolumeSnapshot(snapshot) if !snapshot.status.ready_to_use => {
            run(rules, &**snapshot, cx, &[], fits!(Snapshot))
        }
        Body::Workload(workload) => {
            let mut findings: Vec<_> =
                workload.templates.iter().flat_map(|template| of_template(rules, template, cx)).collect();
            findings.extend(run(rules, &**workload, cx, &[], fits!(Workload)));
            let asks_for_pods = |(rule, checks): &(&Rule, &[Check])| {
                checks.iter().any(|check| matches!(check, Check::Pods(_))) && (rules.wanted)(rule)
            };
            if rules.families.iter().flat_map(|family| family.entries).any(asks_for_pods)
                && let (Some(pods), basis) = cx.cluster.trace(|| Pods::of(workload, cx))
            {
                findings.extend(run(rules, &pods, cx, &basis, fits!(Pods)));
            }
            findings
        }
        Body::Release(release) => {
            let install = &Install::of_release(release);
            let mut findings = run(rules, &(), cx, &[], |check| {
                let (own, of_install) = (fits!(Release)(check), fits!(Install)(check));
                (own.is_some() || of_install.is_some()).then_some(
                    move |(): &(), cx: &Context<'_>, out: &mut Findings<'_>| {
                        own.inspect(|check| check(release, cx, out));
                        of_install.inspect(|check| check(install, cx, out));
                    },
                )
            });
            findings.extend(of_chart_classes(rules, install, cx));
            findings
        }
        Body::Custom(resource) => of_resource(rules, resource, cx),
        _ => Vec::new(),
    }
}

pub(super) fn of_install(rules: &Selection<'_>, install: &Install<'_>, cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = run(rules, install, cx, &[], fits!(Install));
    findings.extend(of_chart_classes(rules, install, cx));
    findings
}

/// Checks the classes that the chart would create. In a cluster, the stored classes are checked instead.
fn of_chart_classes(rules: &Selection<'_>, install: &Install<'_>, cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if cx.is_applied() {
        return findings;
    }
    chart_objects::each_class(install, cx, &mut |class| {
        let is_whole = class.is_exact && !install.is_remote;
        let wanted = |rule: &Rule| (rules.wanted)(rule) && (is_whole || rule.has(Trait::AppliesToFragment));
        let mut own = of_body(&Selection { wanted: &wanted, ..*rules }, &class.object, &cx.in_values());
        let mut refused = run(rules, &class, cx, &[], fits!(ChartClass));
        // Quotes would not help a value that has another fault.
        refused
            .retain(|refusal| own.iter().all(|other| other.path != refusal.path || other.severity < refusal.severity));
        own.extend(refused);
        // The webhook denies the class itself, when Helm creates it.
        let most = Severity::deny_if(cx.is_as_written());
        let restated =
            own.into_iter().filter_map(|finding| chart_objects::onto_values(finding, &class, &install.values.merged));
        findings.extend(restated.map(|finding| Finding { severity: finding.severity.min(most), ..finding }));
    });
    findings
}

/// Only warnings, as the operator may fill in or change what it is given.
fn of_resource(rules: &Selection<'_>, resource: &Custom, cx: &Context<'_>) -> Vec<Finding> {
    let known = cx.catalogue.charts.resource(&resource.group, &resource.kind).filter(|_| !resource.tree.is_null());
    let Some(known) = known else {
        let is_static =
            |class: &str| !cx.cluster.filtered(Kind::PersistentVolume, Filter::OfClass, "", class).objects().is_empty();
        let named = resource.named_classes.iter().filter(|(_, class)| !is_static(class));
        let named = named.map(|(path, class)| NamedClass { class: ObjectRef::class(class), path: path.clone() });
        return named.flat_map(|named| run(rules, &named, cx, &[], fits!(NamedClass))).collect();
    };
    let (written, mut findings) = (UserValues::resource(resource), Vec::new());
    for asked in known.asks.iter().flat_map(|template| template.fill(&written)) {
        for finding in of_asked(rules, &asked, cx) {
            // The operator has defaults for what is left out, except for the class.
            let is_class = finding.path == path!["spec", "storageClassName"];
            let path = asked.origin(&finding.path).filter(|path| is_class || path.find_in(&resource.tree).is_some());
            findings
                .extend(path.map(|path| chart_objects::moved(Finding { severity: Severity::Warn, ..finding }, path)));
        }
    }
    findings
}

fn of_asked(rules: &Selection<'_>, asked: &PredictedObject, cx: &Context<'_>) -> Vec<Finding> {
    if asked.object.kind == Kind::PersistentVolumeClaim && !asked.object.meta().name.is_empty() {
        return run(rules, &asked.object.reference(), cx, &[], fits!(NamedClaim));
    }
    let Some(claim) = asked.object.as_a::<Claim>() else {
        let named = NamedClass { class: asked.object.reference(), path: path!["metadata", "name"] };
        return run(rules, &named, cx, &[], fits!(NamedClass));
    };
    // The PVC's name is not known, so any PV of its class may be reserved for it.
    let volumes = cx.cluster.filtered(Kind::PersistentVolume, Filter::OfClass, "", claim.class_name().unwrap_or(""));
    if (!asked.is_exact && claim.class_name().is_none()) || !volumes.objects().is_empty() {
        return Vec::new();
    }
    let resolved = ResolvedClaim::of_template(claim, cx);
    run(rules, &resolved, cx, &[], fits!(Claim))
}

fn of_template(rules: &Selection<'_>, template: &ClaimTemplate, cx: &Context<'_>) -> Vec<Finding> {
    let (resolved, basis) = cx.cluster.trace(|| ResolvedClaim::of_template(&template.claim, cx));
    let mut findings = run(rules, &resolved, cx, &basis, fits!(Claim));
    let (is_unused, basis) = cx.cluster.trace(|| findings.is_empty() || adopts_existing_claim(template, cx));
    if is_unused {
        return Vec::new();
    }
    for finding in &mut findings {
        finding.path = template.path.join(std::mem::take(&mut finding.path));
        finding.fix.edits = finding.fix.edits.drain(..).map(|edit| edit.within(&template.path)).collect();
        // A pod template can be edited, and each pod's PVC is checked again when it is created.
        finding.severity = finding.severity.min(Severity::deny_if(!template.ephemeral));
        finding.basis.extend_from_slice(&basis);
    }
    findings
}

/// If a PVC of the right name already exists, the StatefulSet uses it and creates nothing from the template.
pub(super) fn adopts_existing_claim(template: &ClaimTemplate, cx: &Context<'_>) -> bool {
    let meta = &template.claim.metadata;
    !template.ephemeral && matches!(cx.cluster.claim(&meta.namespace, &meta.name), Known::Present(_))
}

/// Runs on `subject` each check that `fits` it.
fn run<T, F: Fn(&T, &Context<'_>, &mut Findings<'_>)>(
    rules: &Selection<'_>,
    subject: &T,
    cx: &Context<'_>,
    shared_basis: &[Query<'static>],
    fits: impl Fn(&Check) -> Option<F>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for family in rules.families {
        for (rule, checks) in family.entries {
            for check in checks.iter().filter_map(|check| fits(check.at(cx)?)).filter(|_| (rules.wanted)(rule)) {
                let before = findings.len();
                let ((), basis) = cx.cluster.trace(|| check(subject, cx, &mut Findings::new(rule, &mut findings)));
                findings.iter_mut().skip(before).for_each(|finding| finding.basis = [shared_basis, &basis].concat());
            }
        }
    }
    findings
}
