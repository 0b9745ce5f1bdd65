//! The code that Events and reports share: it lists the ones that we wrote, and writes the changes at a limited rate.

use std::collections::{BTreeMap, HashMap, HashSet};

use k8s_openapi::api::core::v1::ObjectReference;
use kube::api::{DeleteParams, ListParams, Patch, PatchParams, PostParams};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::hash::Hash;
use super::ledger::Unread;
use super::notice::Notice;
use super::status::Status;
use crate::cluster::events::{self, PAUSE, SEND_TIMEOUT};
use crate::cluster::{ReadError, Reader};
use crate::model::{Kind, Meta};

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const MANAGER: &str = "storage-gate-audit";
/// The kinds that the writing process had never been able to read, separated by commas.
const UNREAD_ANNOTATION: &str = "storage-gate.dev/unread";
/// The digest of what the Event or report says.
const DIGEST_ANNOTATION: &str = "storage-gate.dev/digest";
/// The most writes for each resource in one pass. The same number of deletions is allowed on top.
pub const MAX_WRITES: usize = 500;

/// What one pass has to say.
pub struct Publication<'a> {
    pub notices: Vec<&'a Notice>,
    pub never_read: Unread,
    pub api_versions: &'a HashMap<Kind, String>,
    pub now: i64,
}

impl Publication<'_> {
    pub fn reference(&self, notice: &Notice) -> ObjectReference {
        let api_version = self.api_versions.get(&notice.object.kind).cloned().unwrap_or_default();
        events::reference(api_version, &notice.object, &notice.uid)
    }

    pub fn labels(&self) -> BTreeMap<String, String> {
        [(MANAGED_BY.into(), MANAGER.into())].into()
    }

    pub fn annotations(&self, digest: Hash) -> BTreeMap<String, String> {
        let unread = Vec::from_iter(self.never_read.iter().copied()).join(",");
        [(UNREAD_ANNOTATION.into(), unread), (DIGEST_ANNOTATION.into(), digest.to_string())].into()
    }

    /// Whether the stored object should be replaced by content with this digest.
    pub fn has_news_for(&self, stored: &Meta, digest: Hash) -> bool {
        self.may_overrule(stored) && stored.annotation(DIGEST_ANNOTATION) != Some(&digest.to_string())
    }

    /// What an earlier process wrote stays until this process has read every kind that the earlier process had read.
    pub fn may_overrule(&self, stored: &Meta) -> bool {
        let then = stored.annotation(UNREAD_ANNOTATION).unwrap_or_default();
        self.never_read.iter().all(|kind| then.split(',').any(|other| other == *kind))
    }
}

#[derive(Debug)]
pub struct Write {
    pub namespace: String,
    pub name: String,
    pub verb: Verb,
}

#[derive(Debug, PartialEq)]
pub enum Verb {
    Create(Value),
    /// Deletes, and then creates.
    Replace(Value),
    Apply(Value),
    Merge(Value),
    Delete,
}

impl Write {
    pub fn to(stored: &Meta, verb: Verb) -> Self {
        Self { namespace: stored.namespace.clone(), name: stored.name.clone(), verb }
    }
}

/// The first item of each group, then the second of each, and so on up to `most`.
pub fn in_turns<T, G: Eq + std::hash::Hash>(items: Vec<T>, most: usize, group: impl Fn(&T) -> G) -> Vec<T> {
    let (mut counts, mut ranked) = (HashMap::<G, usize>::new(), Vec::new());
    for item in items {
        let count = counts.entry(group(&item)).or_default();
        *count += 1;
        ranked.extend((*count <= most).then_some((*count, item)));
    }
    ranked.sort_by_key(|(turn, _)| *turn);
    ranked.into_iter().map(|(_, item)| item).collect()
}

/// Decides which writes of one resource this pass still makes. Deletions are counted separately, so that other writes
/// do not delay them.
#[derive(Default)]
pub struct Turns {
    taken: [usize; 2],
    refused: [HashSet<String>; 2],
}

impl Turns {
    pub fn take(&mut self, write: &Write) -> bool {
        let sort = usize::from(write.verb == Verb::Delete);
        let has_turn = self.taken[sort] < MAX_WRITES && !self.refused[sort].contains(&write.namespace);
        self.taken[sort] += usize::from(has_turn);
        has_turn
    }

    /// One namespace with a full quota must not use up the turns of the others.
    pub fn refuse_more_like(&mut self, write: &Write) {
        self.refused[usize::from(write.verb == Verb::Delete)].insert(write.namespace.clone());
    }
}

pub struct Resource<'a> {
    pub reader: &'a Reader,
    pub api_version: &'a str,
    pub plural: &'static str,
}

impl Resource<'_> {
    fn path(&self, namespace: &str) -> String {
        let scope = if namespace.is_empty() { String::new() } else { format!("namespaces/{namespace}/") };
        format!("/apis/{}/{scope}{}", self.api_version, self.plural)
    }

    /// Lists the objects that we wrote, and makes the writes that `plan` asks for, in order. Returns the first failure.
    /// `plan` must build each write lazily, or all their JSON would be in memory at once.
    pub async fn reconcile<T: DeserializeOwned, Writes: Iterator<Item = Write>>(
        &self,
        params: ListParams,
        status: &Status,
        plan: impl FnOnce(Vec<T>) -> Writes,
    ) -> Option<String> {
        let (mut stored, params) = (Vec::new(), params.labels(&format!("{MANAGED_BY}={MANAGER}")));
        let each = |json: &str| stored.extend(serde_json::from_str(json).ok());
        if let Err(error) = self.reader.list_path(&self.path(""), params, false, each).await {
            return Some(format!("cannot list {}: {error}", self.plural));
        }
        let (mut first_failure, mut turns) = (None, Turns::default());
        for write in plan(stored) {
            if !turns.take(&write) {
                status.count_write(self.plural, "deferred");
                continue;
            }
            let outcome = self.send(&write).await;
            status.count_write(self.plural, if outcome.is_ok() { "done" } else { "failed" });
            if let Err(error) = outcome {
                first_failure.get_or_insert_with(|| format!("cannot write {}: {error}", self.plural));
                match error {
                    ReadError::TimedOut(_) | ReadError::Failed(_) => break,
                    ReadError::Forbidden(_) => turns.refuse_more_like(&write),
                    _ => {}
                }
            }
            tokio::time::sleep(PAUSE).await;
        }
        first_failure
    }

    async fn send(&self, Write { namespace, name, verb }: &Write) -> Result<(), ReadError> {
        if matches!(verb, Verb::Replace(_)) {
            self.request(namespace, name, &Verb::Delete).await?;
        }
        self.request(namespace, name, verb).await
    }

    async fn request(&self, namespace: &str, name: &str, verb: &Verb) -> Result<(), ReadError> {
        let collection = kube::core::Request::new(self.path(namespace));
        let request = match verb {
            Verb::Create(object) | Verb::Replace(object) => {
                collection.create(&PostParams::default(), object.to_string().into_bytes())
            }
            Verb::Apply(object) => collection.patch(name, &PatchParams::apply(MANAGER).force(), &Patch::Apply(object)),
            Verb::Merge(patch) => collection.patch(name, &PatchParams::default(), &Patch::Merge(patch)),
            Verb::Delete => collection.delete(name, &DeleteParams::default()),
        };
        let sent = self.reader.client.request_text(request.map_err(|error| ReadError::Failed(error.into()))?);
        match tokio::time::timeout(SEND_TIMEOUT, sent).await.map_err(|_| ReadError::TimedOut(SEND_TIMEOUT))? {
            // The object was created or deleted since we listed. The next pass sees that.
            Err(kube::Error::Api(status)) if [404, 409].contains(&status.code) => Ok(()),
            answer => Ok(answer.map(drop)?),
        }
    }
}
