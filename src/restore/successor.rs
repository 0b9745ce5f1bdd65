//! A new PVC has the name that a PV is reserved for. We never stop a workload, so the user has to remove it.

use anyhow::{Context, ensure};
use serde_json::json;

use super::survey::{Found, Survey};
use crate::action::{Action, Live, Objects};
use crate::model::keys::REPLACED_LABEL;
use crate::model::{Claim, KeepMark, Kind, ObjectRef, SavedClaim, Volume, text};
use crate::rules::Command;
use crate::rules::binding::shortfalls;

pub struct Successor<'a> {
    pub live: &'a Live,
    pub claim: &'a Claim,
    /// The old PV.
    pub found: &'a Found<'a>,
    pub survey: &'a Survey<'a>,
}

impl Successor<'_> {
    fn id(&self) -> ObjectRef {
        self.live.object.reference()
    }

    /// Whether Kubernetes binds it to the old PV by itself.
    pub fn takes_volume(&self) -> bool {
        let (old, wanted) = (self.found.volume, &self.claim.spec.volume_name);
        !self.live.is_being_deleted()
            && (*wanted == old.metadata.name || (wanted.is_empty() && shortfalls(old, self.claim).is_empty()))
    }

    /// For a new PVC that is being deleted.
    pub fn await_deletion(&self, action: &mut Action) -> anyhow::Result<()> {
        let names = text::listed(self.survey.pods_holding(&self.id())?.iter().map(|pod| pod.id.name.as_str()));
        ensure!(
            names.is_empty(),
            "the {} is being deleted, but stays while it is in use. Delete its pods, and run this again: {names}",
            self.id()
        );
        action.await_deletion(self.live);
        Ok(())
    }

    pub async fn advise(&self, objects: &Objects, action: &mut Action) -> anyhow::Result<()> {
        let (id, old) = (self.id(), self.found.volume);
        // The name after --to may be a typo.
        ensure!(
            self.found.claim.as_ref() == Some(&id)
                || !self.claim.is_bound()
                || self.claim.metadata.created() >= old.metadata.created(),
            "the {id} is in use, and is older than the {}, so it has data of its own. Choose another name, or delete that PVC first",
            self.found.id()
        );
        let unfit = shortfalls(old, self.claim).join("; ");
        if !unfit.is_empty() {
            action.notes.push(format!(
                "The {id} does not fit its old PV: {unfit}. Change its manifest or values first, or it gets another \
                empty PV. You can grow it afterwards."
            ));
        }
        self.protect_volume(objects, action).await?;
        // A command that deleted the PVC by its name would delete the restored one when it is run twice.
        let uid = &self.claim.metadata.uid;
        let label = json!({"metadata": {"labels": {REPLACED_LABEL: uid}}});
        action.patch(format!("Label the new {id}, so that the command below deletes only this PVC"), self.live, label);

        let selector = format!("{REPLACED_LABEL}={uid}");
        let delete = Command::kubectl(["delete", "pvc", "-l", &selector, "--wait=false"]).in_namespace(&id.namespace);
        let pods = self.survey.pods_holding(&id)?;
        let stop = (!pods.is_empty()).then(|| {
            let command = Command::kubectl(["delete", "pod"]).with(pods.iter().map(|pod| pod.id.name.as_str()));
            command.with(["--ignore-not-found"]).in_namespace(&id.namespace)
        });
        action.afterwards.push(format!(
            "A new {id} already exists, so the old data is not in use yet. These commands delete that PVC, stop the \
            app's pods, and create the PVC again with the old PV. New pods wait for it."
        ));
        let commands = [Some(delete), stop, Some(self.found.create_command(&id))];
        action.afterwards.extend(commands.into_iter().flatten().map(|command| format!("  {command}")));
        let bare = text::listed(pods.iter().filter(|pod| pod.owner == pod.id).map(|pod| pod.id.name.as_str()));
        action
            .afterwards
            .extend((!bare.is_empty()).then(|| format!("You may have to create these pods again: {bare}.")));
        Ok(())
    }

    /// The app may have written to it.
    async fn protect_volume(&self, objects: &Objects, action: &mut Action) -> anyhow::Result<()> {
        if !self.claim.is_bound() {
            return Ok(());
        }
        let id = ObjectRef::new(Kind::PersistentVolume, "", &self.claim.spec.volume_name);
        let live = objects.get(&id).await.with_context(|| format!("cannot read the {id}"))?;
        let volume = live.as_ref().and_then(|live| Some((live, live.object.as_a::<Volume>()?)));
        let Some((live, volume)) = volume.filter(|(_, volume)| !volume.is_retained()) else { return Ok(()) };
        // If the webhook kept the old PV, it also deletes this PV when the period ends.
        let is_ours = volume.spec.persistent_volume_reclaim_policy == "Delete";
        let (how, patch) = match self.found.mark.as_ref().filter(|_| is_ours).zip(self.survey.namespace.as_ref()) {
            Some((old, namespace)) => {
                let saved = SavedClaim::of(self.live.meta(), &self.live.json["spec"]);
                ("for a while", KeepMark::new(volume, saved, &namespace.meta().uid, old.period_seconds).setting())
            }
            None => ("at Retain", KeepMark::removing("Retain")),
        };
        action.patch(format!("Keep the new PVC's {id} {how}, in case the app has written to it"), live, patch);
        Ok(())
    }
}
