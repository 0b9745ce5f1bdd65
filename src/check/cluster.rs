//! Reading the live cluster for `check --cluster`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::apply::Namesake;
use super::chart;
use super::input::Input;
use super::inventory::Scope;
use super::stored::{Stored, StoredNames};
use crate::cluster::{Connection, snapshot};
use crate::model::{Claim, Object, ObjectRef, Version};

pub(super) async fn read(
    connection: &Connection,
    namespace: Option<&str>,
    charts: &[PathBuf],
    root: Option<&Path>,
    version: Option<Version>,
    input: &mut Input,
) -> anyhow::Result<(Scope, Version)> {
    const FAILED: &str = "cannot read the cluster";
    let reader = connection.connect().await?;
    let version = version.unwrap_or(reader.version().await.context(FAILED)?);
    let namespace = namespace.unwrap_or(reader.client.default_namespace());
    input.place_in(namespace, 0);
    let served = if charts.is_empty() { None } else { Some(reader.discover().await.context(FAILED)?) };
    chart::examine(charts, root, input, version, served.as_ref())?;
    let objects = input.manifests.iter().map(|manifest| &manifest.object);
    let namespaces = objects.clone().map(|object| object.meta().namespace.as_str());
    let namespaces = namespaces.chain([namespace]).collect();
    let (compared, mut namesakes, mut names) = (input.compared(), HashMap::new(), StoredNames::wanted_by(input));
    let keep = |trimmed: &Object, json: &str| {
        names.note(trimmed);
        let id = trimmed.reference();
        if compared.contains(&id)
            && let (Ok(object), Ok(json)) = (Object::from_json(id.kind, json), serde_json::from_str(json))
        {
            namesakes.insert(id, Namesake { object, json });
        }
        true
    };
    let mut snapshot = snapshot::load(&reader, &namespaces, keep).await.context(FAILED)?;
    // A resize needs the Secrets that the claim's class names.
    let class_if_grown = |object: &Object| {
        let (new, stored) = (object.as_a::<Claim>()?, namesakes.get(&object.reference())?.object.as_a::<Claim>()?);
        snapshot.store.get(&ObjectRef::class(stored.class_name().filter(|_| stored.size().is_below(new.size()))?))
    };
    let classes: Vec<_> = objects.clone().filter_map(class_if_grown).collect();
    snapshot.load_references(&reader, objects.chain(&classes)).await.context(FAILED)?;
    let unread =
        snapshot.unread.iter().map(|(kind, reason)| format!("Not checked against {}: {reason}", kind.plural()));
    input.notes.extend(unread);
    Ok((Scope::Live(Box::new(Stored { store: snapshot.store, namesakes, names, is_from_files: false })), version))
}
