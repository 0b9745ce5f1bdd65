//! Volumes that are full or nearly full, and how to grow them.

use super::prelude::*;
use crate::cluster::usage::Filesystem;
use crate::model::Size;
use crate::rules::shared::expansion::{allow_expansion, class_of, lacks_resizer};
use crate::rules::stuck::{volume_full, volume_nearly_full};

const NEARLY_FULL_PERCENT: u64 = 90;
/// A filesystem refuses writes while it still shows a little free space.
const NO_ROOM_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Roomy,
    NearlyFull,
    Full,
}

/// Full PVCs become roots, so that the pods that crash on them can wait for them. Nearly full PVCs are returned
/// separately.
pub fn examine(analysis: &Analysis<'_>) -> (StageResult, Vec<Problem>) {
    let (mut out, mut warnings) = (Builder::new(analysis, &[]), Vec::new());
    for (id, _) in analysis.facts.usage.iter() {
        let is_written = |claim: &Arc<Claim>| claim.spec.access_modes.iter().any(|mode| mode != "ReadOnlyMany");
        let Some(claim) = analysis.claim(id).filter(is_written) else { continue };
        match measure(&claim, analysis) {
            Some((Level::Full, _)) => drop(out.report(full(&claim, analysis))),
            Some((Level::NearlyFull, figures)) => {
                let problem = Problem::new(&volume_nearly_full::RULE, Severity::Warn, id, "The volume is nearly full.");
                let problem = problem.with_evidence([figures]).with_fix(more_room(&claim, analysis));
                warnings.push(analysis.apply_policy(problem, &[]));
            }
            _ => {}
        }
    }
    (out.result, warnings)
}

pub fn full(claim: &Claim, analysis: &Analysis<'_>) -> Problem {
    let id = ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata);
    let figures = measure(claim, analysis).map(|(_, figures)| figures);
    let problem = analysis.error(&volume_full::RULE, &id, "The volume is full.");
    problem.with_evidence(figures).with_fix(more_room(claim, analysis))
}

/// For a PVC that was full, if the kubelet gives no figures for it.
pub fn unmeasured(claim: &Claim, evidence: String, analysis: &Analysis<'_>) -> Problem {
    let id = ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata);
    let message = "The volume was full, and may still be. It could not be measured, so run df in the pod first.";
    let problem = Problem::new(&volume_nearly_full::RULE, Severity::Warn, &id, message).with_evidence([evidence]);
    analysis.apply_policy(problem.with_fix(more_room(claim, analysis)), &[])
}

/// How full the volume is, as a level and as a sentence. `None` if the kubelet has no figures.
pub fn measure(claim: &Claim, analysis: &Analysis<'_>) -> Option<(Level, String)> {
    let filesystem = filesystem(claim, analysis)?;
    let level = |is_full: bool, percent: u64| match percent {
        ..NEARLY_FULL_PERCENT => Level::Roomy,
        _ if is_full => Level::Full,
        _ => Level::NearlyFull,
    };
    let (percent, free) = (filesystem.percent_used(), filesystem.available_bytes);
    let of_bytes = level(free < NO_ROOM_BYTES, percent);
    let of_inodes = level(filesystem.inodes_free == 0, filesystem.percent_of_inodes_used());
    let whose = if is_shared(claim, analysis) { "The filesystem that it shares with others" } else { "It" };
    Some(if of_inodes > of_bytes && counts_inodes(claim, analysis) {
        let percent = filesystem.percent_of_inodes_used();
        (of_inodes, format!("{whose} uses {percent}% of its {} inodes, one for each file.", filesystem.inodes))
    } else {
        (of_bytes, format!("{whose} is {percent}% full, with {} free.", text::bytes(free.into())))
    })
}

fn filesystem<'a>(claim: &Claim, analysis: &Analysis<'a>) -> Option<&'a Filesystem> {
    analysis.facts.usage.of(&ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata))
}

fn is_shared(claim: &Claim, analysis: &Analysis<'_>) -> bool {
    filesystem(claim, analysis).is_some_and(|it| it.is_shared(claim.status.capacity().bytes().unwrap_or_default()))
}

/// Network filesystems such as CephFS have no limit on inodes, and report none as free.
fn counts_inodes(claim: &Claim, analysis: &Analysis<'_>) -> bool {
    let volume = analysis.cx.cluster.volume(&claim.spec.volume_name).present();
    let is_disk = |name: &str| name.starts_with("ext") || name == "xfs";
    volume.is_some_and(|volume| volume.fs_type().map_or(volume.uses_plugin("local"), |(_, name)| is_disk(name)))
}

/// 50% larger, rounded up to whole units.
fn larger(size: &Size) -> Size {
    let bytes = u128::try_from(size.bytes().unwrap_or_default()).unwrap_or_default();
    let unit = if bytes < 1 << 30 { 1 << 20 } else { 1 << 30 };
    Size::of_bytes(i128::try_from((bytes + bytes / 2).next_multiple_of(unit)).unwrap_or_default())
}

fn more_room(claim: &Claim, analysis: &Analysis<'_>) -> Fix {
    let (cx, id) = (analysis.cx, ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata));
    let (has, size) = (claim.status.capacity(), larger(claim.status.capacity()));
    if is_shared(claim, analysis) {
        return Fix::in_cluster(
            "Free space on the node or the server that stores the volume, or grow that disk. A larger PVC gives no \
             more room.",
        );
    }
    if has.is_below(claim.size()) {
        return Fix::run(
            "The PVC is already being resized. If the resize does not finish, its Events say why:",
            [Command::on("describe", &id)],
        );
    }
    let fixed = |why: &str| {
        Fix::in_cluster(format!(
            "Delete files that the app does not need, or copy the data to a larger PVC of another name and point the \
             workload at it. Kubernetes cannot grow this PVC: {why}."
        ))
    };
    let Some(class) = class_of(claim, cx).present() else { return fixed("it has no StorageClass") };
    if let Some(why) = lacks_resizer(claim, &size, &class, cx) {
        return fixed(&why);
    }
    let set = analysis.owners.stateful_set(&id).and_then(Object::as_a::<Workload>);
    let grow = match set.zip(claim.stem_and_ordinal()) {
        Some((set, (stem, _))) => {
            let own = set.claim_templates().find(|template| template.stem() == Some(stem));
            let choice = own.filter(|_| set.claim_templates().count() > 1).and_then(|own| own.name_in(set));
            let choice = choice.into_iter().flat_map(|name| ["--template", name]);
            Command::ours("grow", &set.reference(), [size.text()].into_iter().chain(choice))
        }
        None => Command::ours("grow", &id, [size.text()]),
    };
    let lead = "Delete files that the app does not need, or grow the volume. It cannot be made smaller again";
    match class.allow_volume_expansion {
        true => Fix::run(format!("{lead}:"), [grow]),
        false => {
            Fix::run(format!("{lead}. If the driver can expand volumes:"), [allow_expansion(&class).as_example(), grow])
        }
    }
}
