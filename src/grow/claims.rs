//! Asks the rules whether bound PVCs can grow, and adds the steps that grow them.

use crate::action::{Action, Failure, Live, Objects, Target};
use crate::cluster::snapshot::Snapshot;
use crate::model::Size;
use crate::prelude::*;
use crate::rules::{self, Stage, Update};

/// Returns the PVCs whose disks do not have the size yet.
pub async fn grow(
    claims: &[Live],
    size: &Size,
    config: &Config,
    objects: &Objects,
    action: &mut Action,
) -> anyhow::Result<Vec<Target>> {
    let is_smaller = |live: &&Live| {
        live.object
            .as_a::<Claim>()
            .is_some_and(|claim| claim.status.capacity().is_below(size) || claim.size().is_below(size))
    };
    let claims: Vec<_> = claims.iter().filter(is_smaller).collect();
    let cluster = read_storage(&claims, objects, action).await?;
    let version = objects.reader.version().await.map_err(Failure::from)?;
    let engine = Engine::new(config, &cluster, version, Stage::Stored, crate::clock::now());
    let patch = json!({"spec": {"resources": {"requests": {"storage": size.text()}}}});
    for live in &claims {
        let Some(claim) = live.object.as_a::<Claim>().filter(|claim| claim.size().is_below(size)) else { continue };
        let mut new_json = live.json.clone();
        json_patch::merge(&mut new_json, &patch);
        let new = Object::decode(Kind::PersistentVolumeClaim, &new_json)?;
        let update = Update { stored: &live.object, new: &new, stored_json: &live.json, new_json: &new_json };
        let mut findings = rules::evaluate_update(&update, &engine.cx)
            .into_iter()
            .map(|finding| engine.apply_policy(finding, &[live.meta()]))
            .filter(|finding| finding.is_reported());
        let id = live.object.reference();
        if let Some(finding) =
            findings.find(|finding| matches!(finding.effect, Effect::ApplyFails | Effect::ResizeStalls))
        {
            bail!("the {id} cannot grow. {} [{}]\nFix: {}", finding.message, finding.rule.id, finding.fix);
        }
        action.patch(format!("Grow the {id} from {} to {size}", claim.size()), live, patch.clone());
    }
    Ok(claims.into_iter().map(Live::target).collect())
}

/// Their classes and PVs, and whether the Secrets of those classes exist.
async fn read_storage(claims: &[&Live], objects: &Objects, action: &mut Action) -> Result<Snapshot, Failure> {
    let claims = claims.iter().filter_map(|live| live.object.as_a::<Claim>());
    let named = claims.flat_map(|claim| {
        let volume = ObjectRef::new(Kind::PersistentVolume, "", &claim.spec.volume_name);
        [volume, ObjectRef::class(claim.class_name().unwrap_or_default())]
    });
    let (mut cluster, mut forbidden) = (Snapshot::default(), BTreeSet::new());
    for id in named.filter(|id| !id.name.is_empty()).collect::<BTreeSet<_>>() {
        match objects.get(&id).await {
            Err(Failure::Forbidden(_)) => drop(forbidden.insert(id.kind)),
            stored => {
                stored?.into_iter().for_each(|live| cluster.store.insert(live.object));
                cluster.store.set_answered(&Query::key(id.kind, "", &id.name));
            }
        }
    }
    let classes = cluster.store.all(Kind::StorageClass);
    cluster.load_references(&objects.reader, classes.objects()).await?;
    forbidden.extend(cluster.unread.keys());
    action.notes.extend(
        forbidden
            .iter()
            .map(|kind| format!("Not checked against {}: you do not have permission to read them.", kind.plural())),
    );
    Ok(cluster)
}
