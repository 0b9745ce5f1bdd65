//! What is known about a rule apart from its logic. Front ends use this, and keep no lists of ids.

use std::fmt;

use super::Example;

pub struct Rule {
    pub id: &'static str,
    /// One line for listings.
    pub summary: &'static str,
    pub severities: Severities,
    /// The effect of its findings, unless a finding sets another.
    pub effect: Effect,
    pub traits: &'static [Trait],
    pub explanation: &'static str,
    pub example: Example,
}

/// The severities that a rule's findings can have. Its explanation says when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severities {
    Deny,
    Warn,
    DenyOrWarn,
}

/// What goes wrong. `doctor` names a finding as a cause only where this fits the symptom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// The PVC stays Pending. On a class or a HelmRelease: its PVCs do.
    ClaimPending,
    /// Claims stay Pending with no error, because no provisioner has that name.
    NoProvisioner,
    /// The API server rejects a PVC, so the pod that needs it is never created or never scheduled.
    ClaimNotCreated,
    /// The scheduler finds no node for a pod.
    PodUnschedulable,
    /// A pod has a node, and its volume does not attach or mount there.
    PodCannotStart,
    /// The pod starts, and its app cannot use the volume.
    AppFails,
    /// The PVC does not reach the size that it requests.
    ResizeStalls,
    /// The snapshot never becomes ready.
    SnapshotNotReady,
    /// Flux waits for a dependency.
    DependencyNotReady,
    /// Flux cannot get the chart or the files.
    SourceNotReady,
    /// Flux cannot put the values together.
    ValuesError,
    /// The apply, install or upgrade fails.
    ApplyFails,
    /// Nothing is stuck, but the result is not what was meant.
    Unnoticed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    /// No other part of the object could fix the mistake, so it applies to a patch or an incomplete object too.
    AppliesToFragment,
    /// It reads only text fields, so it applies where another field has a placeholder or the wrong type.
    ReadsOnlyText,
    /// It is about a key, so it applies even if the value has a placeholder.
    AboutKey,
    /// The API server drops the field before validation, so `/mutate` runs the rule and `/validate` does not.
    SeenOnlyInMutate,
    /// Its pods may all be running, by luck or until the next update.
    Latent,
    /// It depends on several fields of the pod, so it does not apply to a base in which a patch changes any of those.
    ReadsWholePod,
    /// It reads only the workload, so the webhook can run it on every update at no cost.
    NeedsNoLookup,
    /// The API server answers the update with a 422, and `force` then deletes the object and creates it again.
    RefusedAsInvalid,
    /// The API server refuses the object as it is written, so no cluster has it in this form.
    RefusedAsWritten,
    /// The finding's field is required, and left out.
    LacksRequired,
    /// Only the text shows it, and not the decoded object.
    SeenOnlyInText,
    /// Flux adopts what the chart of a HelmRelease renders, so it does not apply there.
    NotUnderFlux,
    /// `plan` says the same in the row of the PVC.
    PlannedAsRow,
    /// The finding goes away once there is a default class.
    EndsWithDefault,
    /// Its first related object is missing. That is one mistake, however many objects name it.
    NamesMissingObject,
    /// The PVC has no PV to bind to, so a Released PV may be the cause.
    LacksVolume,
    /// The finding goes away once the class that the PVC names exists.
    EndsWithClass,
    /// It stops a pod only on some nodes, so it is the cause only of an error that blames the node.
    OnlyOnSomeNodes,
    /// A PVC's mode and its use contradict each other. No node and no later object could fix that.
    ModeConflict,
    /// Several objects get the finding, and fixing one of them changes the others. Only one finding may be shown.
    FixChangesOthers,
    /// Its related objects wait for each other.
    Cycle,
    /// Words in the provisioner's error that confirm the finding as the cause.
    ConfirmedBy(&'static str),
    /// Which of its findings `check --fix` fixes. Without this it fixes none.
    Fixable(&'static str),
}

impl Rule {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// Which of the rule's findings `check --fix` fixes.
    pub fn fixable(&self) -> Option<&'static str> {
        self.traits.iter().find_map(|own| if let Trait::Fixable(what) = own { Some(*what) } else { None })
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}

impl fmt::Display for Severities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Deny => "deny",
            Self::Warn => "warn",
            Self::DenyOrWarn => "deny or warn",
        })
    }
}
