//! How full each mounted PVC is, from the kubelets' statistics, which the API server passes on.

use futures::{StreamExt, stream};
use serde::Deserialize;

use super::{ReadError, Reader};
use crate::model::is_dns_subdomain;
use crate::prelude::*;

const READS_AT_ONCE: usize = 32;
/// The time limit for all nodes together. An unreachable kubelet must not delay the report.
const TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Usage {
    claims: HashMap<ObjectRef, Filesystem>,
    /// Why some nodes were not read.
    pub unread: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Filesystem {
    pub used_bytes: u64,
    /// For users other than root.
    pub available_bytes: u64,
    pub capacity_bytes: u64,
    pub inodes: u64,
    pub inodes_free: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Summary {
    pods: Option<Vec<PodStats>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PodStats {
    volume: Vec<VolumeStats>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VolumeStats {
    pvc_ref: Option<ClaimName>,
    #[serde(flatten)]
    filesystem: Filesystem,
}

#[derive(Deserialize)]
struct ClaimName {
    namespace: String,
    name: String,
}

impl Filesystem {
    /// As `df` counts it: rounded up, and without the blocks that are reserved for root.
    pub fn percent_used(&self) -> u64 {
        percent(self.used_bytes, self.used_bytes.saturating_add(self.available_bytes))
    }

    pub fn percent_of_inodes_used(&self) -> u64 {
        percent(self.inodes.saturating_sub(self.inodes_free), self.inodes)
    }

    /// Whether the figures are those of a larger filesystem, in which the volume is only a folder.
    pub fn is_shared(&self, volume_bytes: i128) -> bool {
        i128::from(self.capacity_bytes) > volume_bytes + volume_bytes / 2
    }
}

fn percent(part: u64, whole: u64) -> u64 {
    part.saturating_mul(100).div_ceil(whole.max(1))
}

impl Usage {
    pub async fn read(reader: &Reader, nodes: BTreeSet<String>) -> Self {
        let read = async |node| reader.get_json::<Summary>(&format!("/api/v1/nodes/{node}/proxy/stats/summary")).await;
        let answers = stream::iter(&nodes).filter(|node| std::future::ready(is_dns_subdomain(node)));
        let answers = answers.map(read).buffer_unordered(READS_AT_ONCE).take_until(tokio::time::sleep(TIME_LIMIT));
        let (mut usage, mut answers, mut missing) = (Self::default(), std::pin::pin!(answers), nodes.len());
        while let Some(answer) = answers.next().await {
            match answer {
                Ok(summary) => usage.add(summary),
                Err(ReadError::Forbidden(_)) => {
                    return Self { unread: Some("you do not have permission to get nodes/proxy".into()), ..usage };
                }
                Err(_) => continue,
            }
            missing -= 1;
        }
        let unread = (missing > 0).then(|| format!("the kubelet of {} did not answer", text::counted(missing, "node")));
        Self { unread, ..usage }
    }

    pub fn add(&mut self, summary: Summary) {
        let volumes = summary.pods.into_iter().flatten().flat_map(|pod| pod.volume);
        // A raw device has a size and no use.
        for volume in volumes.filter(|it| it.filesystem.used_bytes > 0 || it.filesystem.available_bytes > 0) {
            let id = volume.pvc_ref.map(|to| ObjectRef::new(Kind::PersistentVolumeClaim, &to.namespace, &to.name));
            self.claims.extend(id.map(|id| (id, volume.filesystem)));
        }
    }

    pub fn of(&self, claim: &ObjectRef) -> Option<&Filesystem> {
        self.claims.get(claim)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&ObjectRef, &Filesystem)> {
        self.claims.iter()
    }
}
