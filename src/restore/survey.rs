//! The PVs that a request could mean, beside the PVCs of their namespace.

use super::claim_note;
use crate::action::{Action, Failure, Live, Objects};
use crate::cluster::ReadError;
use crate::doctor::{self, Pod, Pods};
use crate::model::keys::KEPT;
use crate::model::{KeepMark, SavedClaim};
use crate::prelude::*;
use crate::rules::Command;

pub struct Survey<'a> {
    namespace_name: &'a str,
    /// `None` if it does not exist.
    pub namespace: Option<Live>,
    claims: HashMap<String, Live>,
    /// `None` if there is no PVC, or the user may not list them.
    pods: Option<Pods>,
    pub volumes: Vec<Found<'a>>,
}

pub struct Found<'a> {
    pub live: &'a Live,
    pub volume: &'a Volume,
    /// The PVC that it has, had, or is reserved for.
    pub claim: Option<ObjectRef>,
    pub mark: Option<KeepMark>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// Any PVC that fits can take it.
    Free,
    Bound,
    /// Its PVC is being deleted, and either a pod still uses it or the data will be deleted with it.
    Leaving,
    /// Its PVC is gone, or only waits for pods that are stopping.
    Released,
    Reserved,
    /// The PersistentVolume itself is being deleted.
    Deleted,
}

pub fn namespace_of(live: &Live) -> &str {
    live.object.as_a::<Volume>().and_then(|volume| volume.spec.claim_ref.as_ref()).map_or("", |to| &to.namespace)
}

impl<'a> Survey<'a> {
    /// The PVs were read first, so a PVC that one is bound to and that is not found here has been deleted.
    pub async fn read(namespace: &'a str, volumes: &[&'a Live], objects: &Objects) -> anyhow::Result<Self> {
        let mut survey = Self {
            namespace_name: namespace,
            namespace: None,
            claims: HashMap::new(),
            pods: None,
            volumes: Vec::new(),
        };
        if !namespace.is_empty() {
            let id = survey.namespace_id();
            survey.namespace = objects.get(&id).await.with_context(|| format!("cannot read the {id}"))?;
            let claims = objects.list(Kind::PersistentVolumeClaim, namespace, |_| true).await;
            let claims = claims.with_context(|| format!("cannot read the PVCs of the {id}"))?;
            survey.claims = claims.into_iter().map(|live| (live.meta().name.clone(), live)).collect();
        }
        if !survey.claims.is_empty() {
            let mut pods = Pods::default();
            survey.pods = match doctor::read_pods(&objects.reader, namespace, &mut pods).await {
                Err(ReadError::Forbidden(_)) => None,
                read => read.map_err(Failure::from).context("cannot read the pods")?.then_some(pods),
            };
        }
        let found = volumes.iter().filter_map(|live| {
            let volume = live.object.as_a::<Volume>()?;
            let (mark, state) = (KeepMark::in_force_on(volume), survey.state_of(volume));
            Some(Found { live, volume, claim: volume.claim(), mark, state })
        });
        survey.volumes = found.collect();
        Ok(survey)
    }

    fn state_of(&self, volume: &Volume) -> State {
        let Some(id) = volume.claim() else { return State::Free };
        let own = self.claim(&id.name).filter(|(_, claim)| volume.is_bound_to(claim));
        match own {
            _ if volume.metadata.deletion_timestamp.is_some() => State::Deleted,
            _ if volume.is_unbound() => State::Reserved,
            Some((live, _)) if live.is_being_deleted() => {
                let is_let_go = self.pods_holding(&id).is_ok_and(|pods| pods.is_empty());
                if is_let_go && volume.is_retained() { State::Released } else { State::Leaving }
            }
            Some(_) => State::Bound,
            // The phase follows a moment after the PVC is gone. For another namespace, it is all that we know.
            None if id.namespace == self.namespace_name || volume.is_released() => State::Released,
            None => State::Bound,
        }
    }

    /// The pods that would block the deletion of the PVC.
    pub fn pods_holding(&self, claim: &ObjectRef) -> anyhow::Result<Vec<&Pod>> {
        let pods = self
            .pods
            .as_ref()
            .with_context(|| format!("you need permission to list pods, to see which of them use the {claim}"))?;
        Ok(pods.placed_with(claim).filter(|pod| !pod.is_deleted).collect())
    }

    pub fn namespace_id(&self) -> ObjectRef {
        ObjectRef::new(Kind::Namespace, "", self.namespace_name)
    }

    pub fn claim_id(&self, name: &str) -> ObjectRef {
        ObjectRef::new(Kind::PersistentVolumeClaim, self.namespace_name, name)
    }

    pub fn claim(&self, name: &str) -> Option<(&Live, &Claim)> {
        self.claims.get(name).and_then(|live| Some((live, live.object.as_a()?)))
    }

    /// Whether the namespace of this name is not the one that the PV's PVC was in. It may belong to someone else.
    pub fn is_namespace_recreated(&self, found: &Found<'_>) -> bool {
        let Some(namespace) = self.namespace.as_ref().map(Live::meta) else { return false };
        match &found.mark {
            Some(mark) => mark.namespace_uid != namespace.uid,
            None => !found.volume.is_hand_written() && namespace.created() > found.volume.metadata.created(),
        }
    }
}

impl Found<'_> {
    pub fn id(&self) -> ObjectRef {
        self.live.object.reference()
    }

    pub fn claim_name(&self) -> &str {
        self.claim.as_ref().map_or("", |claim| &claim.name)
    }

    pub fn saved_claim(&self) -> Option<SavedClaim> {
        self.mark.as_ref().map(|mark| mark.claim.clone()).or_else(|| claim_note::read(self.volume))
    }

    /// It does no harm once the PVC exists, as it names both the PV and the PVC.
    pub fn create_command(&self, claim: &ObjectRef) -> Command {
        Command::ours("restore", &self.id(), ["--to", &claim.name, "--create"]).in_namespace(&claim.namespace)
    }

    /// `the PersistentVolume "pvc-1" (10Gi, from "shop/data")`.
    pub fn describe(&self) -> String {
        let claim = self.claim.as_ref().map(|to| text::qualified(&to.namespace, &to.name));
        format!("the {} ({}, from {})", self.id(), self.volume.capacity(), claim.unwrap_or_default())
    }

    /// Adds a patch that is made only while the PV is as it was read. The webhook may note a time in its mark
    /// meanwhile.
    pub fn patch(&self, text: String, patch: Value, action: &mut Action) {
        let (meta, spec) = (&self.live.json["metadata"], &self.live.json["spec"]);
        let to = &spec["claimRef"];
        let from = json!({
            "metadata": {"deletionTimestamp": null, "labels": {KEPT: meta["labels"][KEPT]}},
            "spec": {
                "persistentVolumeReclaimPolicy": spec["persistentVolumeReclaimPolicy"],
                "claimRef": {"namespace": to["namespace"], "name": to["name"], "uid": to["uid"]},
            },
        });
        action.patch_if(text, self.live, from, patch);
    }
}
