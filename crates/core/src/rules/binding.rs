//! Kubernetes' matching of PVCs to static PVs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Context, Edit, Fix, ResolvedClaim};
use crate::model::{Claim, Kind, Model, Object, ObjectRef, Volume, text};
use crate::view::{Answer, Filter, Known, Query};

/// How many PVs are searched for one that nearly fits.
const MAX_CANDIDATES: usize = 100;
/// A selector's list of values is looked up one by one up to this length.
const MAX_VALUES: usize = 8;

/// An unbound PV that the PVC would bind to if the PVC had this class (`""` for none).
pub fn matching_volume(claim: &Claim, class: &str, cx: &Context<'_>) -> Known<Arc<Volume>> {
    reserved_volume(claim, cx).or_else(|| {
        let free = candidates(claim, class, cx);
        let is_many = claim.spec.selector.is_none() && free.objects().len() > MAX_CANDIDATES;
        let free = if is_many { Answer::new(free.summary(largest_of_each_sort).to_vec(), free.complete) } else { free };
        free.find(|volume: &Volume| would_take(volume, claim, class))
    })
}

/// Reduces the PVs of one class to the largest of each sort. If a PVC without a selector fits any of the given PVs, it
/// fits one of the returned PVs.
fn largest_of_each_sort(volumes: &[Object]) -> Vec<Object> {
    let mut largest = BTreeMap::new();
    for (object, volume) in volumes.iter().filter_map(|object| Some((object, object.as_a::<Volume>()?))) {
        let sort = (&volume.spec.access_modes, volume.volume_mode(), &volume.spec.volume_attributes_class_name);
        // A size that is not known is not too small.
        let size = volume.capacity().bytes().unwrap_or(i128::MAX);
        let best = largest.entry(sort).or_insert((size, object));
        if size > best.0 {
            *best = (size, object);
        }
    }
    largest.into_values().map(|(_, object)| object.clone()).collect()
}

/// Up to `most` free PVs that the PVC could bind to, and whether the list is complete.
pub fn fitting_volumes(claim: &Claim, class: &str, most: usize, cx: &Context<'_>) -> (Vec<Arc<Volume>>, bool) {
    let free = candidates(claim, class, cx);
    let fitting = free.objects().iter().filter_map(Volume::of).filter(|volume| would_take(volume, claim, class));
    let fitting: Vec<_> = fitting.take(most).cloned().collect();
    let is_complete = free.complete && fitting.len() < most;
    (fitting, is_complete)
}

fn candidates(claim: &Claim, class: &str, cx: &Context<'_>) -> Answer {
    let free = selected_volumes(claim, cx).unwrap_or_else(|| cx.cluster.free_volumes(class));
    let steps = claim.spec.selector.as_ref().map_or(0, |selector| selector.steps() * free.objects().len());
    if steps == 0 || cx.budget.spend(steps) { free } else { Answer::unknown() }
}

fn would_take(volume: &Volume, claim: &Claim, class: &str) -> bool {
    volume.class_name() == class && fits(volume, claim) && is_selected(volume, claim)
}

/// A PV whose `claimRef` names the PVC binds regardless of its class and labels, but only if it fits.
pub fn reserved_volume(claim: &Claim, cx: &Context<'_>) -> Known<Arc<Volume>> {
    reservations(claim, cx).find(|volume: &Volume| volume.names(claim) && fits(volume, claim))
}

/// A PV whose `claimRef` names the PVC, and that Kubernetes skips because it does not fit.
pub fn unfit_reservation(claim: &Claim, cx: &Context<'_>) -> Option<Arc<Volume>> {
    let unfit = reservations(claim, cx).find(|volume: &Volume| volume.names(claim)).present()?;
    reserved_volume(claim, cx).is_absent().then_some(unfit)
}

/// For a PVC that matches no PV, the PV that was most likely meant for it.
pub fn nearest_volume(claim: &Claim, class: &str, cx: &Context<'_>) -> Option<Arc<Volume>> {
    let cx = cx.for_advice();
    unfit_reservation(claim, &cx).or_else(|| {
        let of_class = cx.cluster.free_volumes(class);
        // A selector says which PV is meant, even if its class differs.
        let of_other_class = claim
            .spec
            .selector
            .as_ref()
            .map(|_| selected_volumes(claim, &cx).unwrap_or_else(|| cx.cluster.free_volumes("")));
        let candidates = [&of_class].into_iter().chain(&of_other_class);
        let candidates =
            candidates.flat_map(|answer| answer.objects().iter().take(MAX_CANDIDATES)).filter_map(Volume::of);
        let distance = |volume: &Volume| shortfalls(volume, claim).len() + usize::from(volume.class_name() != class);
        let candidates = candidates.filter(|volume| is_selected(volume, claim));
        candidates.min_by_key(|volume| (distance(volume), &volume.metadata.name)).cloned()
    })
}

/// A sentence to append to a message if other PVCs have taken all static PVs of the class. Otherwise empty. It names no
/// PV or PVC, because those PVCs may be in other namespaces.
pub fn taken_volumes(claim: &Claim, class: &str, cx: &Context<'_>) -> &'static str {
    let cluster = cx.cluster.for_advice();
    let volumes = cluster.filtered(Kind::PersistentVolume, Filter::OfClass, "", class);
    let is_taken =
        |volume: &Volume| volume.is_hand_written() && volume.spec.claim_ref.is_some() && !volume.names(claim);
    match class {
        _ if !volumes.iter().take(MAX_CANDIDATES).any(is_taken) || !cluster.free_volumes(class).is_absent() => "",
        "" => " The static PVs without a class are all taken by other PVCs.",
        _ => " The static PVs of that class are all taken by other PVCs.",
    }
}

/// Each way in which the PV's size and modes fall short of the PVC.
pub fn shortfalls(volume: &Volume, claim: &Claim) -> Vec<String> {
    let (has, wants) = (volume.capacity(), claim.size());
    let size = has.is_below(wants).then(|| format!("it has {has}, less than the {wants} requested"));
    let (has, wants) = (volume.volume_mode(), claim.volume_mode());
    let mode = (has != wants).then(|| format!("its volumeMode is {}, not {}", text::quoted(has), text::quoted(wants)));
    let access =
        lacking_mode(volume, claim).map(|mode| format!("its accessModes do not include {}", text::quoted(mode)));
    let (has, wants) = attributes_classes(volume, claim);
    let attributes = (has != wants)
        .then(|| format!("its volumeAttributesClassName is {}, not {}", text::quoted(has), text::quoted(wants)));
    [size, mode, access, attributes].into_iter().flatten().collect()
}

/// The fix for a PVC that differs from its PV in class.
pub fn take_class_of(volume: &Volume, resolved: &ResolvedClaim<'_>) -> Fix {
    let class = volume.class_name();
    Fix::new(format!("Set storageClassName: {} on the PVC.", text::yaml(class)))
        .suggesting([Edit::set(resolved.class_field(), class)])
}

pub fn volume_ref(volume: &Volume) -> ObjectRef {
    ObjectRef::of(Kind::PersistentVolume, &volume.metadata)
}

fn reservations(claim: &Claim, cx: &Context<'_>) -> Answer {
    cx.cluster.filtered(Kind::PersistentVolume, Filter::ReservedFor, "", &claim.metadata.name)
}

/// The free PVs that match one label condition of the selector. It uses the condition with the fewest matches.
fn selected_volumes(claim: &Claim, cx: &Context<'_>) -> Option<Answer> {
    let with_any = |(key, values): (&str, &[String])| {
        let answers = values.iter().map(|value| cx.cluster.ask(&Query::free_with_label(key, value)));
        answers.reduce(|a, b| Answer::new([a.objects(), b.objects()].concat(), a.complete && b.complete))
    };
    let demands = claim.spec.selector.iter().flat_map(|selector| selector.listed_values());
    let is_modest =
        |values: &[String]| values.len() <= MAX_VALUES && values.iter().collect::<BTreeSet<_>>().len() == values.len();
    demands.filter(|(_, values)| is_modest(values)).filter_map(with_any).min_by_key(|answer| answer.objects().len())
}

fn is_selected(volume: &Volume, claim: &Claim) -> bool {
    claim.spec.selector.as_ref().is_none_or(|selector| selector.matches(&volume.metadata.labels))
}

fn fits(volume: &Volume, claim: &Claim) -> bool {
    let (has, wants) = attributes_classes(volume, claim);
    !volume.capacity().is_below(claim.size())
        && volume.volume_mode() == claim.volume_mode()
        && lacking_mode(volume, claim).is_none()
        && has == wants
}

fn attributes_classes<'a>(volume: &'a Volume, claim: &'a Claim) -> (&'a str, &'a str) {
    (
        volume.spec.volume_attributes_class_name.as_deref().unwrap_or_default(),
        claim.attributes_class().unwrap_or_default(),
    )
}

fn lacking_mode<'a>(volume: &Volume, claim: &'a Claim) -> Option<&'a String> {
    claim.spec.access_modes.iter().find(|mode| !volume.spec.access_modes.contains(mode))
}
