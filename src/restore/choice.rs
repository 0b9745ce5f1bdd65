//! Which PVs a request means. Where that is in doubt, the user has to name the PV.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, bail};

use super::survey::{Found, State, Survey};
use crate::model::{Kind, ObjectRef, text};
use crate::rules::Command;

pub struct Request {
    /// A PVC or a PV. Without one, all that the namespace can get back.
    pub subject: Option<ObjectRef>,
    /// `None`: the named PV's own, or else all.
    pub namespace: Option<String>,
    pub to: Option<String>,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Reserve,
    Create,
    Keep,
    Discard,
}

#[derive(Default)]
pub struct Choice<'a> {
    pub volumes: Vec<&'a Found<'a>>,
    /// Why others were not chosen.
    pub left_out: Vec<String>,
}

impl Request {
    pub fn subject_of(&self, kind: Kind) -> Option<&ObjectRef> {
        self.subject.as_ref().filter(|id| id.kind == kind)
    }

    /// The same request for one PV.
    fn naming(&self, found: &Found<'_>) -> Command {
        let flag = match self.mode {
            Mode::Reserve => None,
            Mode::Create => Some("--create"),
            Mode::Keep => Some("--keep"),
            Mode::Discard => Some("--discard"),
        };
        Command::ours("restore", &found.id(), self.to.iter().flat_map(|name| ["--to", name]).chain(flag))
    }
}

pub fn choose<'a>(request: &Request, survey: &'a Survey<'a>) -> anyhow::Result<Choice<'a>> {
    let mut by_claim = BTreeMap::<_, Vec<_>>::new();
    survey.volumes.iter().for_each(|found| by_claim.entry(found.claim_name()).or_default().push(found));
    let volumes = match &request.subject {
        None => return all(request, by_claim, survey),
        Some(id) if id.kind == Kind::PersistentVolume => {
            let found = survey.volumes.first().with_context(|| format!("there is no {id}. {}", see_inventory("")))?;
            vec![check(found, request)?]
        }
        Some(id) => {
            // An earlier run with the same --to has changed the name in claimRef.
            let is_reserved = |own: &&Vec<&Found<'_>>| own.iter().any(|found| found.state == State::Reserved);
            let renamed = || by_claim.get(request.to.as_deref()?).filter(is_reserved);
            let Some(own) = by_claim.get(&*id.name).or_else(renamed) else {
                let hint = text::did_you_mean(text::near_miss(&id.name, by_claim.keys().copied()));
                bail!("no PV is left from the {id}.{hint} {}", see_inventory(&id.namespace));
            };
            of_claim(own, request, survey)?
        }
    };
    Ok(Choice { volumes, left_out: Vec::new() })
}

fn see_inventory(namespace: &str) -> String {
    format!("To list the unused disks: {}", Command::our("volumes").with(["--unused"]).in_namespace(namespace))
}

fn all<'a>(
    request: &Request,
    by_claim: BTreeMap<&str, Vec<&'a Found<'a>>>,
    survey: &Survey<'_>,
) -> anyhow::Result<Choice<'a>> {
    let mut choice = Choice::default();
    for own in by_claim.into_values() {
        let is_on_offer = |found: &&Found<'_>| match (request.mode, found.state) {
            (_, State::Deleted | State::Free) => false,
            (Mode::Keep, _) => found.mark.is_some(),
            (Mode::Discard, state) => found.mark.is_some() && matches!(state, State::Released | State::Leaving),
            // A hand-written PV is often reserved from the start.
            (_, State::Reserved) => found.mark.is_some() || !found.volume.is_hand_written(),
            (_, State::Released) => !is_left_over(found, &own),
            (_, State::Leaving) => found.volume.is_retained(),
            (_, State::Bound) => false,
        };
        let own: Vec<_> = own.iter().copied().filter(is_on_offer).collect();
        let chosen: Vec<_> = match request.mode {
            _ if own.is_empty() => continue,
            Mode::Keep | Mode::Discard => own.iter().map(|found| check(found, request).map(|it| vec![it])).collect(),
            Mode::Reserve | Mode::Create => vec![of_claim(&own, request, survey)],
        };
        for volumes in chosen {
            match volumes {
                Ok(volumes) => choice.volumes.extend(volumes),
                Err(reason) => choice.left_out.push(format!("Skipped: {reason}")),
            }
        }
    }
    if choice.volumes.is_empty() && !choice.left_out.is_empty() {
        bail!("every PV was skipped.\n{}", choice.left_out.join("\n"));
    }
    Ok(choice)
}

/// Among the PVs that have the name of one PVC, of which there is at least one.
fn of_claim<'a>(own: &[&'a Found<'a>], request: &Request, survey: &Survey<'_>) -> anyhow::Result<Vec<&'a Found<'a>>> {
    let among = |wanted: &dyn Fn(&Found<'_>) -> bool| own.iter().copied().filter(|it| wanted(it)).collect::<Vec<_>>();
    let (reserved, released) = (among(&|it| it.state == State::Reserved), among(&|it| it.state == State::Released));
    let leaving = among(&|it| it.state == State::Leaving && it.volume.is_retained());
    let candidates = match request.mode {
        Mode::Keep => {
            let kept = among(&|it| it.mark.is_some() || it.state == State::Released);
            let kept = if kept.is_empty() { own.to_vec() } else { kept };
            return kept.into_iter().map(|found| check(found, request)).collect();
        }
        Mode::Discard => released,
        // An earlier run has made the choice.
        _ if !reserved.is_empty() => reserved,
        _ => [among(&|it| it.state == State::Released && !is_left_over(it, own)), leaving].concat(),
    };
    let first = candidates.first().copied().or(own.iter().copied().min_by_key(|it| it.state != State::Bound));
    let found = first.context("there is no PV")?;
    if candidates.len() > 1 {
        let line = |found: &&Found<'_>| {
            let created = found.volume.metadata.creation_timestamp.as_deref().unwrap_or_default();
            format!(
                "\n  {}    # {}, created {}",
                request.naming(found),
                found.volume.capacity(),
                text::printable(created)
            )
        };
        let mut oldest_first = candidates.clone();
        oldest_first.sort_by_key(|found| found.volume.metadata.created());
        let lines: String = oldest_first.iter().map(line).collect();
        bail!("the {} has had {} PVs. Name the one that you mean:{lines}", claim_of(found), candidates.len());
    }
    if found.state == State::Released && request.mode != Mode::Discard && survey.is_namespace_recreated(found) {
        bail!(
            "the {} was in an earlier namespace of the same name. If its data belongs in the current namespace, name \
            the PV: {}",
            claim_of(found),
            request.naming(found)
        );
    }
    Ok(vec![check(found, request)?])
}

/// Whether a restore left this PV over: the PVC that it belonged to is bound to an older PV again.
fn is_left_over(found: &Found<'_>, of_same_name: &[&Found<'_>]) -> bool {
    let mut bound = of_same_name.iter().filter(|other| other.state == State::Bound).map(|other| other.volume);
    // A provisioner names a PV after the UID of the PVC that it is made for.
    bound.any(|it| {
        !it.metadata.name.ends_with(it.claim_uid()) && it.metadata.created() <= found.volume.metadata.created()
    })
}

/// Whether the request can be carried out on this PV.
fn check<'a>(found: &'a Found<'a>, request: &Request) -> anyhow::Result<&'a Found<'a>> {
    let (id, claim, is_named) = (found.id(), claim_of(found), request.subject_of(Kind::PersistentVolume).is_some());
    let is_target = request.to.as_deref() == Some(found.claim_name())
        && request.namespace.as_ref().is_none_or(|own| found.claim.as_ref().is_some_and(|to| to.namespace == *own));
    let reason = match (found.state, request.mode) {
        (State::Deleted, _) => anyhow!("the {id} is being deleted"),
        (State::Free, _) => anyhow!("the {id} belongs to no PVC, and any PVC that fits can take it"),
        (_, Mode::Keep) if found.volume.is_retained() => return Ok(found),
        // The last of the steps that we print may find its work done.
        (State::Bound, Mode::Reserve | Mode::Create) if is_target && is_named => return Ok(found),
        (State::Bound, _) => anyhow!("the {claim} is in use: it has not been deleted, and is bound to the {id}"),
        (State::Leaving, _) => {
            let rescue = match found.volume.is_retained() {
                true => String::new(),
                false => format!(" First save its data: {}", Command::retain(&id.name)),
            };
            anyhow!(
                "the {claim} is being deleted, but stays while it is in use. Stop the pods that use it, and run this \
                again when the deletion has finished.{rescue}"
            )
        }
        (_, Mode::Discard) if found.mark.is_none() && found.volume.is_retained() => anyhow!(
            "someone chose Retain for the {id}, and storage-gate deletes only the PVs that it keeps itself. To delete \
            this PV and its data, set its persistentVolumeReclaimPolicy to Delete"
        ),
        (State::Reserved, Mode::Discard) if !is_named => {
            anyhow!("the {id} is being restored. To delete its data anyway: {}", request.naming(found))
        }
        (State::Released | State::Reserved, _) => return Ok(found),
    };
    Err(reason)
}

fn claim_of(found: &Found<'_>) -> String {
    found.claim.as_ref().map(ObjectRef::to_string).unwrap_or_default()
}
