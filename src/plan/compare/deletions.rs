//! The rows of the PVCs that a change deletes, or may delete.

use super::Change;
use super::fate::{Cause, Fate};
use super::wording::{COPY_TO_NEW, PVC, if_needed};
use crate::cluster::keeping;
use crate::model::{HELM_HOOK, Owner};
use crate::plan::row::{Outcome, Row, Spot, Verdict};
use crate::plan::side::{Disk, DiskKey, Item, Key, Maker};
use crate::prelude::*;
use crate::rules::Context;
use crate::rules::Stage;
use crate::rules::deletion::{self, Protection};

/// The API server refuses to delete these.
const LASTING_NAMESPACES: [&str; 3] = ["default", "kube-system", "kube-public"];
const RETAIN_FIRST: &str = "First set persistentVolumeClaimRetentionPolicy.whenDeleted to Retain, and deploy that.";

/// An object that is deleted, and whose deletion also deletes PVCs.
pub struct Doomed<'a> {
    item: &'a Item,
    cause: Cause,
}

/// Why a PVC is deleted.
struct Deletion {
    by: Option<String>,
    story: String,
    guard: String,
    is_move: bool,
}

impl Deletion {
    fn certain(by: Option<String>, story: String, guard: &str) -> Self {
        Self { by, story, guard: guard.into(), is_move: false }
    }
}

impl Doomed<'_> {
    /// `how` says what the deletion of this object does to the PVC.
    fn taking(&self, how: &str, guard: Option<&str>) -> Deletion {
        let (subject, id) = (format!("the {}", self.item.shown()), self.item.object.reference());
        let own_guard = || self.cause.guard(&subject, Some(&id).filter(|id| id.kind != Kind::Custom));
        Deletion {
            by: Some(self.item.shown()),
            story: format!("{} {how}", self.cause.story(&subject)),
            guard: guard.map_or_else(own_guard, String::from),
            is_move: self.cause.is_move(),
        }
    }
}

impl<'a> Change<'a> {
    fn doomed(&self, item: &'a Item) -> Option<Doomed<'a>> {
        if let Fate::Goes(cause) = self.fate(item) { Some(Doomed { item, cause }) } else { None }
    }

    pub(super) fn deleted_namespaces(&self) -> HashMap<&'a str, Doomed<'a>> {
        let all = self.before.items.iter().filter(|item| item.object.kind == Kind::Namespace);
        let mortal = all.filter(|item| !LASTING_NAMESPACES.contains(&item.key.name.as_str()));
        let once: HashMap<_, _> = mortal.map(|item| (item.key.name.as_str(), item)).collect();
        once.into_iter().filter_map(|(name, item)| Some((name, self.doomed(item)?))).collect()
    }

    /// The objects that the cluster no longer has afterwards.
    pub fn removed(&self) -> HashSet<ObjectRef> {
        let gone = self.before.items.iter().filter(|item| self.after.counterpart(item).is_none());
        gone.filter_map(|item| self.doomed(item))
            .filter(|it| !it.cause.is_move())
            .map(|it| it.item.object.reference())
            .collect()
    }

    pub(super) fn with_namespace(&self, claim: &Claim, disk: Option<&'a Disk>, namespace: &Doomed<'a>) -> Row {
        // If the namespace is deleted permanently, the tool that prunes it would also prune the PVC. So both need
        // protection.
        let both = format!("both the {} and the PVC", namespace.item.shown());
        let guard = (!namespace.cause.is_move()).then(|| namespace.cause.guard(&both, None));
        let deletion = namespace.taking(
            "That deletes every PVC in the namespace, even a PVC that is marked to be \
            kept.",
            guard.as_deref(),
        );
        let spot = Spot { is_before: true, manifest: namespace.item.manifest, field: path!["metadata", "name"] };
        let is_declared = disk.is_some_and(|disk| self.after.made(&(disk.id(), PathBuf::new())).is_some());
        self.deletion_row(claim, disk.map(|disk| self.before.maker(disk)), is_declared, deletion, spot)
    }

    pub(super) fn deleted(&self, key: &DiskKey, disk: &'a Disk) -> Option<Row> {
        let item = self.before.maker(disk);
        let deletion = match disk.maker {
            Maker::Manifest => self.of_manifest(item),
            Maker::Template => self.of_template(key, item),
            Maker::Operator { goes_with_resource: true, .. } => self.doomed(item).map(|owner| {
                owner.taking(
                    "The PVCs that its operator created are deleted with \
                    it.",
                    None,
                )
            }),
            Maker::Operator { .. } | Maker::Unknown => None,
        };
        let deletion =
            deletion.or_else(|| self.by_owners(self.stored(&key.0)?.as_a()?).map(|(deletion, _)| deletion))?;
        Some(self.deletion_row(&disk.claim, Some(item), self.after.made(key).is_some(), deletion, self.spot(key, disk)))
    }

    fn of_manifest(&self, item: &'a Item) -> Option<Deletion> {
        if let Some(Doomed { cause, .. }) = self.doomed(item) {
            let (story, guard) = (cause.story(PVC), cause.guard(PVC, Some(&item.object.reference())));
            return Some(Deletion {
                by: cause.by.as_ref().map(ToString::to_string),
                story,
                guard,
                is_move: cause.is_move(),
            });
        }
        let new = self.after.counterpart(item)?;
        let applier = self.after.applier(new);
        let by = applier.map(ToString::to_string);
        let was_so = deletion::replaces_always(self.before.applier(item), item.object.meta()).is_some();
        let is_news = !was_so || item.json != new.json || self.cluster.is_some();
        if let Some(mark) = deletion::replaces_always(applier, new.object.meta()).filter(|_| is_news) {
            let story = format!("The PVC has {mark}, so each sync or upgrade deletes it.");
            return Some(Deletion::certain(by, story, "Remove that setting from the PVC."));
        }
        let is_hook = |it: &Item| it.object.meta().annotation(HELM_HOOK).is_some();
        if applier.is_some_and(|it| it.is_helm())
            && is_hook(new)
            && !is_hook(item)
            && !item.object.meta().has_helm_keep()
        {
            let story = "The PVC becomes a hook, which is not part of the release, so Helm deletes it.".into();
            return Some(Deletion::certain(by, story, "Remove the hook annotation from the PVC."));
        }
        let refusal = self.update(item, new).filter(|update| update.is_forced)?.refusal?;
        Some(Deletion::certain(by, format!("{} With force, the PVC is then deleted.", refusal.message), COPY_TO_NEW))
    }

    fn of_template(&self, key: &DiskKey, item: &'a Item) -> Option<Deletion> {
        let (stored, by) = (self.stored(&item.object.reference()), Some(item.shown()));
        let old: &Workload = stored.as_ref().unwrap_or(&item.object).as_a()?;
        let with_set = "Its retention policy has whenDeleted: Delete, so its PVCs are deleted with it.";
        if let Some(set) = self.doomed(item) {
            return old.retention.deletes_with_set.then(|| set.taking(with_set, Some(RETAIN_FIRST)));
        }
        let new_item = self.after.counterpart(item)?;
        let (new, update): (&Workload, _) = (new_item.object.as_a()?, self.update(item, new_item));
        if let Some((is_forced, refusal)) = update.and_then(|it| Some((it.is_forced, it.refusal?))) {
            let story = format!("{} With force, the {} is then deleted. {with_set}", refusal.message, item.shown());
            return (is_forced && old.retention.deletes_with_set).then(|| Deletion::certain(by, story, RETAIN_FIRST));
        }
        // The new policy counts, as the controller marks the PVCs before it stops their pods.
        let is_scaled_down =
            new.replicas.is_some() && self.after.made(key).is_none_or(|it| it.maker == Maker::Manifest);
        let is_scaled_down =
            is_scaled_down && Claim::split_name(&key.0.name).is_some_and(|(_, at)| !new.ordinals().contains(&at));
        let story = format!("The {} is scaled down, and its retention policy has whenScaled: Delete.", item.shown());
        let guard = "Set persistentVolumeClaimRetentionPolicy.whenScaled to Retain, or keep the replicas.";
        (is_scaled_down && new.retention.deletes_when_scaled).then(|| Deletion::certain(by, story, guard))
    }

    /// The garbage collector deletes a PVC once all its owners are deleted. Also returns one of the owners.
    fn by_owners(&self, claim: &Claim) -> Option<(Deletion, &'a Item)> {
        let namespace = &claim.metadata.namespace;
        let written = |owner: &Owner| {
            let key = Key {
                kind: owner.kind.clone(),
                namespace: namespace.clone(),
                name: owner.name.clone(),
                folder: PathBuf::new(),
            };
            self.before.with_key(&key).next()
        };
        // An operator's StatefulSet is in no file.
        let above = |owner: &Owner| {
            let set = self.stored(&ObjectRef::new(Kind::StatefulSet, namespace, &owner.name))?;
            written(set.meta().controller().filter(|_| owner.kind == Kind::StatefulSet.name())?)
        };
        let owners =
            claim.metadata.owner_references.iter().map(|owner| self.doomed(written(owner).or_else(|| above(owner))?));
        let owner = owners.collect::<Option<Vec<_>>>()?.into_iter().next()?;
        Some((owner.taking("It owns the PVC, so the PVC is deleted with it.", None), owner.item))
    }

    /// The PVCs that only the cluster has, and that are deleted with their namespace or their owners.
    pub(super) fn add_stored(&self, namespaces: &HashMap<&'a str, Doomed<'a>>, rows: &mut Vec<Row>) {
        let Some(all) = self.cluster.map(|it| it.store.all(Kind::PersistentVolumeClaim)) else { return };
        let known: HashSet<_> = self.before.disks.keys().map(|(id, _)| id).collect();
        for claim in all.iter::<Claim>().filter(|it| !it.is_ephemeral() && it.metadata.deletion_timestamp.is_none()) {
            if known.contains(&ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata)) {
                continue;
            } else if let Some(namespace) = namespaces.get(claim.metadata.namespace.as_str()) {
                // Nothing shows that its app is removed.
                let row = self.with_namespace(claim, None, namespace);
                let is_foreign = self.by_owners(claim).is_none();
                rows.push(if is_foreign { Row { verdict: Verdict::Fails, ..row } } else { row });
            } else if let Some((deletion, owner)) = self.by_owners(claim) {
                let spot = Spot { is_before: true, manifest: owner.manifest, field: path!["metadata", "name"] };
                rows.push(self.deletion_row(claim, Some(owner), false, deletion, spot));
            }
        }
    }

    /// `is_declared` is true if the new side has the PVC, so that it is created again.
    fn deletion_row(
        &self,
        claim: &Claim,
        maker: Option<&'a Item>,
        is_declared: bool,
        deletion: Deletion,
        spot: Spot,
    ) -> Row {
        let (claim, Deletion { by, story, guard, is_move }) = (self.as_it_is(claim), deletion);
        let id = ObjectRef::of(Kind::PersistentVolumeClaim, &claim.metadata);
        let (apps, protection) = (self.apps(&id, maker), self.protection(&claim));
        let stays =
            is_move || is_declared || apps.stay || (!apps.are_known && maker.is_some_and(|it| self.has_neighbour(it)));
        let is_spare = stays && !(is_move || is_declared || apps.stay);
        let afterwards = match () {
            _ if is_move => String::new(),
            _ if is_declared => " When it is created again, it does not have its old data.".into(),
            _ if is_spare => " Nothing in the files mounts it.".into(),
            _ => apps.story(),
        };
        let fix = match apps.advice(&id).filter(|_| !is_move) {
            Some(advice) => format!("Undo the change, or make it in steps. {guard} Then {advice}"),
            None if is_spare => format!("If the data is no longer needed, accept this row. {}", if_needed(&guard)),
            None if !stays => if_needed(&guard),
            None => guard,
        };
        let (outcome, verdict) = (
            if is_move { Outcome::Move } else { Outcome::Delete },
            if stays { Verdict::Fails } else { Verdict::Warns },
        );
        let fate = match protection {
            Protection::Nothing if is_move => "The data would be lost, as the reclaim policy is Delete.".into(),
            _ => protection.describe(),
        };
        Row {
            by,
            protected_by: Some(protection.name()),
            fix: Some(fix),
            spot: Some(spot),
            ..Row::new(&claim, outcome, verdict, format!("{story}{afterwards} {fate}"))
        }
    }

    /// We prefer the cluster's answer, because a PV's reclaim policy can be changed by hand.
    fn protection(&self, claim: &Claim) -> Protection {
        let in_cluster = self.cluster.map(|it| {
            let cx = Context::new(&it.store, self.old_cx.catalogue, self.old_cx.version, Stage::File);
            Protection::of(claim, &cx, |volume| keeping::seconds(self.keeping, claim, volume, &it.store, self.now))
        });
        in_cluster
            .filter(|it| *it != Protection::Unknown)
            .unwrap_or_else(|| Protection::of(claim, self.old_cx, |_| None))
    }
}
