//! The end of each crashed container's log. It is reduced to its storage error as soon as it is read.

use futures::{AsyncReadExt, StreamExt, stream};
use hyper::Request;

use crate::cluster::{ReadError, Reader};
use crate::doctor::facts::{Crash, Log, NotChecked, Pod, error_in};
use crate::prelude::*;

const READS_AT_ONCE: usize = 16;
/// The time limit for all logs together. An unreachable kubelet must not delay the report.
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// Enough to get past a Java stack trace.
const TAIL: &str = "tailLines=100&limitBytes=262144";
/// Replicas usually crash in the same way.
const PODS_PER_WORKLOAD: usize = 3;
/// The kubelet answers with this, and with success, when the runtime has lost the log.
const LOG_IS_GONE: &str = "unable to retrieve container logs for ";

/// Reads the logs of the containers that crash and have storage. Returns why some were not read.
pub async fn read(reader: &Reader, pods: impl Iterator<Item = &mut Pod>, now: i64) -> Option<NotChecked> {
    let (mut asked, mut wanted) = (HashMap::<_, usize>::new(), Vec::new());
    for pod in pods {
        let Some(detail) = &mut pod.detail else { continue };
        let spec = &detail.spec;
        let has_mounts = |name: &str| spec.containers.iter().any(|own| own.name == name && !own.mounts.is_empty());
        let is_open =
            |crash: &&mut Crash| crash.log == Log::NotAsked && crash.is_recent(now) && has_mounts(&crash.container);
        for crash in detail.crashes.iter_mut().filter(is_open) {
            let count = asked.entry((&pod.owner, crash.container.clone())).or_default();
            *count += 1;
            if *count <= PODS_PER_WORKLOAD {
                crash.log = Log::Unreadable;
                wanted.push((spec, crash));
            }
        }
    }
    let (mut missing, mut is_forbidden) = (wanted.len(), false);
    let reads = stream::iter(wanted).map(async |(spec, crash)| (tail(reader, spec, crash).await, spec, crash));
    let mut reads = std::pin::pin!(reads.buffer_unordered(READS_AT_ONCE).take_until(tokio::time::sleep(TIME_LIMIT)));
    while let Some((answer, spec, crash)) = reads.next().await {
        match answer {
            Ok(log) if !log.starts_with(LOG_IS_GONE) => {
                crash.log = Log::Read(error_in(&log, &crash.container, spec));
                missing -= 1;
            }
            answer => is_forbidden |= matches!(answer, Err(ReadError::Forbidden(_))),
        }
    }
    let reason = match is_forbidden {
        true => "you do not have permission to get pods/log".into(),
        false => format!("the kubelet did not return {}", text::counted(missing, "log")),
    };
    (missing > 0).then_some(NotChecked { kind: NotChecked::LOGS, reason })
}

async fn tail(reader: &Reader, pod: &Workload, crash: &Crash) -> Result<String, ReadError> {
    let (meta, Crash { container, is_previous, .. }) = (&pod.metadata, crash);
    let (namespace, name) = (&meta.namespace, &meta.name);
    let path =
        format!("/api/v1/namespaces/{namespace}/pods/{name}/log?container={container}&previous={is_previous}&{TAIL}");
    let request = Request::get(path).body(Vec::new()).map_err(ReadError::failed)?;
    let mut bytes = Vec::new();
    std::pin::pin!(reader.client.request_stream(request).await?)
        .read_to_end(&mut bytes)
        .await
        .map_err(ReadError::failed)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
