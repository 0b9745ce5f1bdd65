//! Waits for disks to grow, and says why one does not.

use kube::api::{DynamicObject, ListParams};
use kube::runtime::wait::await_condition;

use super::console::{Progress, say};
use super::objects::{Failure, Live, Objects, Target};
use super::steps::with_retries;
use crate::cluster::events::is_write_conflict;
use crate::model::{Size, unix_seconds};
use crate::prelude::*;
use crate::rules::Command;

/// A resizer retries at once, so an error that lasts this long is not temporary.
const ERROR_PATIENCE: Duration = Duration::from_secs(20);
const SILENCE_PATIENCE: Duration = Duration::from_secs(120);
const AWAITS_NODE: &str = "FileSystemResizePending";
/// Clocks differ.
const SKEW_SECONDS: i64 = 60;

/// `since` is when the action began, in seconds since 1970.
pub(super) async fn wait(
    claims: &[Target],
    size: &Size,
    timeout: Duration,
    since: i64,
    objects: &Objects,
) -> anyhow::Result<()> {
    let mut progress = Progress::new();
    for (grown, target) in claims.iter().enumerate() {
        let mut was_pending = false;
        loop {
            let live = with_retries(async || Ok(objects.find(target).await?)).await?;
            let live = live.with_context(|| format!("the {} was deleted meanwhile", target.id))?;
            if has_grown(&live, size) {
                break;
            }
            let is_pending = condition(&live, AWAITS_NODE).is_some();
            if is_pending && !was_pending && !with_retries(async || Ok(is_mounted(target, objects).await?)).await? {
                say(format!("The disk of the {} has grown. Its filesystem grows when a pod mounts it.", target.id));
                break;
            }
            was_pending = is_pending;
            let error = last_error(&live, since - SKEW_SECONDS, objects).await;
            let (state, patience) = match error {
                Some(error) if is_infeasible(&live) => (format!("the driver refuses: {error}"), Duration::ZERO),
                Some(error) => (format!("the resize fails: {error}"), ERROR_PATIENCE),
                None if is_pending => (
                    "the disk has grown, but its filesystem has not. Some drivers need a restart of the pod".into(),
                    timeout,
                ),
                None if condition(&live, "Resizing").is_some() => {
                    ("the driver has not finished. Some disks grow only while no pod uses them".into(), timeout)
                }
                None => (
                    "no resizer has answered. Make sure that the driver can expand volumes, and that its resizer runs"
                        .into(),
                    SILENCE_PATIENCE,
                ),
            };
            if progress.elapsed() >= patience.min(timeout) {
                let details = Command::on("describe", &target.id);
                bail!(
                    "the {} has not grown to {size}: {state}. Kubernetes keeps trying. For details: {details}",
                    target.id
                );
            }
            let changed = |now: Option<&DynamicObject>| {
                now.is_none_or(|now| now.metadata.resource_version.as_deref() != Some(live.resource_version()))
            };
            let change = await_condition(objects.api(&target.id).await?, &target.id.name, changed);
            if let Ok(Err(_)) = tokio::time::timeout(Progress::INTERVAL.min(timeout), change).await {
                // The user may not have permission to watch.
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            progress.show(&format!(
                "{grown} of {} have grown, and {} is next",
                claims.len(),
                text::quoted(&target.id.name)
            ));
        }
    }
    Ok(())
}

fn has_grown(live: &Live, size: &Size) -> bool {
    live.object
        .as_a::<Claim>()
        .and_then(|claim| claim.status.capacity().compare(size))
        .is_some_and(|order| order.is_ge())
}

fn condition<'a>(live: &'a Live, name: &str) -> Option<&'a Value> {
    live.items("/status/conditions").iter().find(|condition| condition["type"] == name && condition["status"] == "True")
}

fn is_infeasible(live: &Live) -> bool {
    live.json["status"]["allocatedResourceStatuses"]["storage"]
        .as_str()
        .is_some_and(|state| state.ends_with("Infeasible"))
}

async fn is_mounted(claim: &Target, objects: &Objects) -> Result<bool, Failure> {
    let names_it = |pod: &Object| {
        pod.as_a::<Workload>().is_some_and(|pod| pod.named_claims().any(|(name, _)| name == claim.id.name))
    };
    match objects.list(Kind::Pod, &claim.id.namespace, names_it).await {
        Err(Failure::Forbidden(_)) => Ok(true),
        pods => Ok(pods?.iter().any(|pod| pod.json["status"]["phase"] == "Running")),
    }
}

/// Before Kubernetes 1.32, only an Event has the error. If we cannot read Events, the wait simply continues.
async fn last_error(live: &Live, since: i64, objects: &Objects) -> Option<String> {
    let failed = condition(live, "ControllerResizeError").or(condition(live, "NodeResizeError"));
    let mut error = failed.and_then(|failed| Some(failed["message"].as_str()?.to_owned()));
    if error.is_none() && condition(live, AWAITS_NODE).is_none() {
        let events =
            ListParams::default().fields(&format!("involvedObject.uid={},reason=VolumeResizeFailed", live.meta().uid));
        let each = |json: &str| {
            let event: Value = serde_json::from_str(json).unwrap_or_default();
            let is_recent = event["lastTimestamp"].as_str().and_then(unix_seconds).is_some_and(|time| time >= since);
            let message = event["message"].as_str().filter(|message| is_recent && !is_write_conflict(message));
            error = message.map(str::to_owned).or(error.take());
        };
        let path = format!("/api/v1/namespaces/{}/events", live.meta().namespace);
        let _ = objects.reader.list_path(&path, events, false, each).await;
    }
    error.map(|error| text::quoted(&error))
}
