//! An action as data. Its steps are a stored format: see `saved.rs`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::objects::{FIELD_MANAGER, Live, Target};
use super::volumes::Guard;
use crate::model::{Kind, ObjectRef, Size};

pub struct Action {
    pub subject: ObjectRef,
    pub(super) steps: Vec<Step>,
    /// What the user should know before they agree.
    pub notes: Vec<String>,
    /// What is left for the user to do.
    pub afterwards: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    /// An instruction on one line, with no full stop.
    pub text: String,
    #[serde(flatten)]
    pub work: Work,
}

/// Each step does nothing if it has already been done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Work {
    /// A merge patch, made only while the object has the values in `from`.
    Patch {
        target: Target,
        from: Value,
        to: Value,
    },
    Delete {
        target: Target,
        resource_version: String,
        orphan: bool,
    },
    AwaitDeletion {
        target: Target,
    },
    /// Left out if `needs` has objects and all of them are gone.
    Create {
        id: ObjectRef,
        object: Value,
        needs: Vec<Target>,
    },
    RestoreManagers {
        id: ObjectRef,
        managed_fields: Vec<Value>,
    },
    RestorePolicy(Guard),
    /// A PVC that names its PV. Whoever else creates it first gets that PV too, as it is reserved.
    CreateClaim {
        id: ObjectRef,
        object: Value,
    },
    AwaitBinding {
        id: ObjectRef,
        volume: String,
    },
    AwaitGrowth {
        claims: Vec<Target>,
        size: String,
    },
}

impl Action {
    pub fn new(subject: ObjectRef) -> Self {
        Self { subject, steps: Vec::new(), notes: Vec::new(), afterwards: Vec::new() }
    }

    pub(super) fn push(&mut self, text: String, work: Work) {
        self.steps.push(Step { text, work });
    }

    /// Adds nothing if the object has these values already.
    pub fn patch(&mut self, text: String, live: &Live, to: Value) {
        self.patch_if(text, live, values_at(&live.json, &to), to);
    }

    /// Like `patch`, but only if the object still has the values in `from`.
    pub fn patch_if(&mut self, text: String, live: &Live, from: Value, to: Value) {
        if !has(&live.json, &to) {
            self.push(text, Work::Patch { target: live.target(), from, to });
        }
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn create_claim(&mut self, id: ObjectRef, object: Value) {
        self.push(format!("Create the {id}"), Work::CreateClaim { id, object });
    }

    pub fn await_binding(&mut self, id: &ObjectRef, volume: ObjectRef) {
        self.push(format!("Wait until the {id} is bound"), Work::AwaitBinding { id: id.clone(), volume: volume.name });
    }

    pub fn await_deletion(&mut self, live: &Live) {
        let target = live.target();
        self.push(format!("Wait until the deletion of the {} has finished", target.id), Work::AwaitDeletion { target });
    }

    pub fn create(&mut self, text: String, id: ObjectRef, object: Value) {
        self.push(text, Work::Create { id, object, needs: Vec::new() });
    }

    /// For an object that no PV depends on.
    pub fn delete(&mut self, live: &Live) {
        let (target, resource_version) = (live.target(), live.resource_version().to_owned());
        let orphan = target.id.kind == Kind::StatefulSet;
        let text = format!("Delete the {}{}", target.id, if orphan { ", and keep its pods and PVCs" } else { "" });
        self.push(text, Work::Delete { target, resource_version, orphan });
    }

    /// Deletes the object and creates `object` in its place, while the guarded PVs are retained.
    pub fn replace(&mut self, live: &Live, object: Value, with: &str, claims: Vec<Target>, guards: &[(Guard, Live)]) {
        let (target, id) = (live.target(), live.object.reference());
        for (guard, volume) in guards {
            self.patch(format!("Set the {} to Retain", guard.volume.id), volume, guard.retaining());
        }
        self.delete(live);
        self.push("Wait until the deletion has finished".into(), Work::AwaitDeletion { target });
        self.push(format!("Create it again{with}"), Work::Create { id, object, needs: claims });
        self.restore_managers(live);
        guards.iter().for_each(|(guard, _)| self.release(guard));
    }

    /// After a patch of ours, in this run or an earlier one, to an object that someone applies on the server.
    pub fn give_fields_back(&mut self, live: &Live) {
        let managers = || live.items("/metadata/managedFields").iter();
        let is_ours = !self.steps.is_empty() || managers().any(|entry| entry["manager"] == FIELD_MANAGER);
        if is_ours && managers().any(|entry| entry["operation"] == "Apply") {
            self.restore_managers(live);
        }
    }

    /// Otherwise we would own what we wrote, and a later server-side apply would conflict with us.
    fn restore_managers(&mut self, live: &Live) {
        let mut managed_fields = live.items("/metadata/managedFields").to_vec();
        managed_fields.retain(|entry| entry["subresource"] != "status" && entry["manager"] != FIELD_MANAGER);
        if !managed_fields.is_empty() {
            let text = "Give its fields back to their previous field managers".into();
            self.push(text, Work::RestoreManagers { id: live.object.reference(), managed_fields });
        }
    }

    pub fn release(&mut self, guard: &Guard) {
        self.push(format!("Set the {} back to {}", guard.volume.id, guard.policy), Work::RestorePolicy(guard.clone()));
    }

    pub fn await_growth(&mut self, claims: Vec<Target>, size: &Size) {
        if !claims.is_empty() {
            let which = if claims.len() == 1 { "disk has" } else { "disks have" };
            self.push(format!("Wait until the {which} grown"), Work::AwaitGrowth { claims, size: size.text().into() });
        }
    }
}

impl Step {
    pub(super) fn changes_something(&self) -> bool {
        !matches!(self.work, Work::AwaitDeletion { .. } | Work::AwaitGrowth { .. } | Work::AwaitBinding { .. })
    }

    /// An object's status may change between two plans that mean the same.
    pub(super) fn means_the_same(&self, other: &Self) -> bool {
        match (&self.work, &other.work) {
            (Work::Delete { target, .. }, Work::Delete { target: other, .. }) => target == other,
            (own, other) => own == other,
        }
    }
}

/// Whether the merge patch would change nothing.
pub(super) fn has(object: &Value, patch: &Value) -> bool {
    match patch {
        Value::Object(fields) => fields.iter().all(|(key, value)| has(&object[key], value)),
        value => object == value,
    }
}

/// The object's values of the fields that the merge patch names.
fn values_at(object: &Value, patch: &Value) -> Value {
    match patch {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key, values_at(&object[key], value))).collect(),
        _ => object.clone(),
    }
}
