//! What is left of a PVC's data once the PVC is deleted.

use crate::rules::prelude::*;
use crate::rules::shared::expansion::class_of;

#[derive(Clone, Debug, PartialEq)]
pub enum Protection {
    /// The reclaim policy is `Delete`.
    Nothing,
    /// The reclaim policy is not known.
    Unknown,
    /// A new PVC of this name is filled from this object, so it gets only the data in this object.
    RestoreSource(String),
    /// storage-gate keeps the PV for this many seconds.
    KeepDeleted(i64),
    Retain,
    StaticVolume,
}

impl Protection {
    /// `kept_for` returns how long storage-gate would keep a PV.
    pub fn of(claim: &Claim, cx: &Context<'_>, kept_for: impl Fn(&Volume) -> Option<i64>) -> Self {
        let volume = match claim.spec.volume_name.as_str() {
            "" if claim.spec.selector.is_some() => Known::Unknown,
            "" => reserved_volume(claim, cx).present().map_or(Known::Absent, Known::Present),
            name => cx.cluster.volume(name).present().map_or(Known::Unknown, Known::Present),
        };
        let of_volume = match (volume, class_of(claim, cx)) {
            (Known::Present(volume), _) => match kept_for(&volume) {
                Some(seconds) => Self::KeepDeleted(seconds),
                None if !volume.is_retained() => Self::Nothing,
                None if volume.is_hand_written() => Self::StaticVolume,
                None => Self::Retain,
            },
            (Known::Absent, Known::Present(class)) if class.reclaim_policy() == "Retain" => Self::Retain,
            (Known::Absent, Known::Present(class)) if class.reclaim_policy() == "Delete" => Self::Nothing,
            _ => Self::Unknown,
        };
        match (of_volume, claim.source()) {
            (Self::Nothing | Self::Unknown, Some((_, source))) => {
                Self::RestoreSource(text::object(&text::printable(&source.kind), "", &source.name))
            }
            (of_volume, _) => of_volume,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Unknown => "unknown",
            Self::RestoreSource(_) => "restore source",
            Self::KeepDeleted(_) => "keepDeleted",
            Self::Retain => "Retain",
            Self::StaticVolume => "static volume",
        }
    }

    /// A sentence.
    pub fn describe(&self) -> String {
        let restore = program::command("restore");
        match self {
            Self::Nothing => "The data is lost, as the reclaim policy is Delete.".into(),
            Self::Unknown => "The reclaim policy is unknown. If it is Delete, the data is lost.".into(),
            Self::RestoreSource(source) => {
                format!("The PVC is filled from the {source}, so what was written since that copy may be lost.")
            }
            Self::KeepDeleted(seconds) => {
                format!("keepDeleted keeps the PV for {}. `{restore}` gets it back until then.", text::period(*seconds))
            }
            Self::Retain => format!("The PV stays, as the reclaim policy is Retain. `{restore}` gets it back."),
            Self::StaticVolume => {
                format!("The data stays on its static PV, which binds to no new PVC until `{restore}` reserves it.")
            }
        }
    }
}
