//! Tests whether the API server reaches the webhook. The webhook fails open, so an outage looks like approval.

use hyper::{Request, StatusCode, header};

use crate::cluster::Reader;
use crate::cluster::gate_protocol::{self, Webhook};
use crate::cluster::webhooks::{self, Entry, Installed};
use crate::doctor::facts::{Facts, GateState, Installation, Outage};
use crate::doctor::quote::on_one_line;
use crate::prelude::*;

/// The configurations can have any name, and their entries always end in this.
const DOMAIN: &str = ".storage-gate.dev";
/// Above the API server's own limit on a write.
const TIMEOUT: Duration = Duration::from_secs(40);

struct Reply {
    status: StatusCode,
    warnings: String,
    message: String,
}

pub async fn gate(reader: &Reader, facts: &Facts) -> GateState {
    let installed = match webhooks::find(reader, gate_protocol::CLAIMS_ENTRY).await {
        Ok(None) => return GateState::NotInstalled,
        Ok(found) => found,
        // An answer would still prove it.
        Err(_) => None,
    };
    let entry = installed.as_ref().map(|installed| &installed.entry);
    let Some(namespace) = guarded_namespace(facts, entry, reader.client.default_namespace()) else {
        return GateState::NotChecked("its webhooks leave out every namespace that could take the dry run".into());
    };
    let sent = tokio::time::timeout(TIMEOUT, dry_run(reader, &namespace)).await;
    match sent.map_err(anyhow::Error::from).flatten() {
        Ok(reply) => interpret(&reply, installed),
        Err(error) => GateState::NotChecked(format!("the dry run failed: {}", on_one_line(&format!("{error:#}")))),
    }
}

/// If the webhooks leave out a namespace, a missing answer there proves nothing.
fn guarded_namespace(facts: &Facts, entry: Option<&Entry>, of_context: &str) -> Option<String> {
    let preferred = facts.namespace.as_deref().unwrap_or(of_context);
    let Some(entry) = entry else { return Some(preferred.to_owned()) };
    let namespaces = facts.cluster.store.all(Kind::Namespace);
    let usable = namespaces.objects().iter().map(|namespace| namespace.meta());
    let usable =
        usable.filter(|meta| meta.deletion_timestamp.is_none() && entry.namespace_selector.matches(&meta.labels));
    let own_label = [("kubernetes.io/metadata.name".to_owned(), preferred.to_owned())].into_iter().collect();
    let unlisted = (!namespaces.complete && entry.namespace_selector.matches(&own_label)).then(|| preferred.to_owned());
    usable
        .min_by_key(|meta| (meta.name != preferred, meta.name != "default"))
        .map(|meta| meta.name.clone())
        .or(unlisted)
}

async fn dry_run(reader: &Reader, namespace: &str) -> anyhow::Result<Reply> {
    let claim = json!({
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"generateName": "storage-gate-probe-", "annotations": {gate_protocol::PROBE_ANNOTATION: "doctor"}},
        "spec": {
            "storageClassName": "",
            "accessModes": ["ReadWriteOnce"],
            "resources": {"requests": {"storage": "1Gi"}},
            // This takes it past the matchConditions of /mutate.
            "dataSource": {"kind": "PersistentVolumeClaim", "name": "storage-gate-probe"},
        },
    });
    let request = Request::post(format!("/api/v1/namespaces/{namespace}/persistentvolumeclaims?dryRun=All"))
        .header(header::CONTENT_TYPE, "application/json")
        .body(claim.to_string().into_bytes().into())?;
    let (head, body) = reader.client.send(request).await?.into_parts();
    let body: Value = serde_json::from_slice(&body.collect_bytes().await?).unwrap_or_default();
    Ok(Reply {
        status: head.status,
        warnings: head.headers.get_all(header::WARNING).iter().filter_map(|value| value.to_str().ok()).collect(),
        message: on_one_line(body["message"].as_str().unwrap_or_default()),
    })
}

fn interpret(reply: &Reply, installed: Option<Installed>) -> GateState {
    let reached = |webhook: &Webhook| reply.warnings.contains(&gate_protocol::proof(*webhook));
    let both = [Webhook::Mutate, Webhook::Validate];
    if both.iter().all(reached) {
        let unreadable = Kind::ALL.iter().filter(|kind| reply.warnings.contains(&gate_protocol::unreadable(**kind)));
        let resources: BTreeSet<_> = unreadable.map(|kind| kind.plural()).collect();
        return if resources.is_empty() {
            GateState::Reached
        } else {
            GateState::CannotRead(installation(installed), resources)
        };
    }
    let failed_closed = reply.message.contains("failed calling webhook") && reply.message.contains(DOMAIN);
    if !reply.status.is_success() && !failed_closed {
        return GateState::NotChecked(format!("the dry run of a PVC was refused: {}", reply.message));
    }
    let answered = both.into_iter().find(reached);
    if installed.is_none() && !failed_closed && answered.is_none() {
        let reason =
            "it did not answer a dry run, and its webhook configuration cannot be read to see if it should have";
        return GateState::NotChecked(reason.into());
    }
    GateState::Unreachable(
        installation(installed),
        Outage { answered, error: failed_closed.then(|| reply.message.clone()) },
    )
}

fn installation(installed: Option<Installed>) -> Installation {
    let (name, client) =
        installed.map_or(("storage-gate".into(), Value::Null), |it| (it.metadata.name, it.entry.client_config));
    Installation {
        name,
        namespace: client["service"]["namespace"].as_str().map(str::to_owned),
        lacks_ca: client.is_object() && client["caBundle"].is_null(),
    }
}
