//! What the API server is and serves. Any authenticated user may ask.

use futures::{StreamExt, stream};
use hyper::{Request, header};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroupList, APIResource, APIResourceList};
use k8s_openapi::apimachinery::pkg::version::Info;
use k8s_openapi::jiff::Timestamp;
use k8s_openapi::jiff::fmt::rfc2822::DateTimeParser;
use serde::de::DeserializeOwned;

use super::reader::{ReadError, Reader};
use crate::model::Version;
use crate::prelude::*;

const VERSIONS_AT_ONCE: usize = 16;
/// An aggregated API that has just died hangs, until the API server notices and answers 503 for it.
const VERSION_TIMEOUT: Duration = Duration::from_secs(5);

/// The kinds of a whole cluster.
#[derive(Clone, Debug, Default)]
pub struct ServedKinds {
    /// Each `(apiVersion, kind)` that is known to be served.
    pub kinds: BTreeSet<(String, String)>,
    /// Each `apiVersion` that is registered and did not answer, such as that of a dead aggregated API.
    pub undiscovered: BTreeSet<String>,
}

impl ServedKinds {
    /// `None` if that is unknown.
    pub fn serves(&self, api_version: &str, kind: &str) -> Option<bool> {
        (!self.undiscovered.contains(api_version)).then(|| self.kinds.contains(&(api_version.into(), kind.into())))
    }
}

impl Reader {
    /// For a process that must notice a CRD that is installed later. Other readers ask about each group once.
    pub fn with_live_discovery(self) -> Self {
        Self { discovered: None, ..self }
    }

    pub async fn version(&self) -> Result<Version, ReadError> {
        self.get_json::<Info>("/version").await?.git_version.parse().map_err(ReadError::Malformed)
    }

    /// What the API server's clock says, in seconds since 1970.
    pub async fn time(&self) -> Result<i64, ReadError> {
        let request = Request::get("/version").body(Vec::new().into()).map_err(ReadError::failed)?;
        let (head, body) = self.in_time(self.client.send(request)).await??.into_parts();
        self.in_time(body.collect_bytes()).await??;
        let time = head.headers.get(header::DATE).and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
        time.map(Timestamp::as_second).ok_or_else(|| ReadError::Malformed("it has no Date header".into()))
    }

    /// The `apiVersion` to read a kind at, or `None` if its CRD is not installed.
    pub async fn api_version(&self, kind: Kind) -> Result<Option<String>, ReadError> {
        if let Some(version) = kind.version() {
            return Ok(Some(if kind.group().is_empty() {
                version.into()
            } else {
                format!("{}/{version}", kind.group())
            }));
        }
        if let Some(version) = self.versions.lock().unwrap_or_else(PoisonError::into_inner).get(&kind) {
            return Ok(Some(version.clone()));
        }
        let resources = self.resources(Some(kind.group())).await?;
        let found =
            resources.into_iter().find(|(_, resource)| resource.name == kind.plural()).map(|(version, _)| version);
        self.versions
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(found.clone().map(|version| (kind, version)));
        Ok(found)
    }

    /// After a failed read: a Flux upgrade may have retired the version.
    pub fn forget_version(&self, kind: Kind) {
        self.versions.lock().unwrap_or_else(PoisonError::into_inner).remove(&kind);
    }

    /// The resources of one group or of all named groups, each with its `apiVersion`, the preferred versions first.
    /// Fails if any version does not answer.
    pub async fn resources(&self, group: Option<&str>) -> Result<Vec<(String, APIResource)>, ReadError> {
        let mut found = Vec::new();
        for version in self.group_versions(group).await? {
            let resources = self.resources_at(&version).await?;
            found.extend(resources.into_iter().map(|resource| (version.clone(), resource)));
        }
        Ok(found)
    }

    /// One broken aggregated API, such as metrics, neither hides the other groups nor delays them.
    pub async fn discover(&self) -> Result<ServedKinds, ReadError> {
        let core = self.discovery_document::<APIResourceList>("/api/v1").await?.resources;
        let ask = |version: String| async move {
            let answer = tokio::time::timeout(VERSION_TIMEOUT, self.resources_at(&version)).await;
            (version, answer.ok().and_then(Result::ok))
        };
        let named = stream::iter(self.group_versions(None).await?).map(ask).buffer_unordered(VERSIONS_AT_ONCE);
        let mut served = ServedKinds::default();
        for (version, resources) in named.collect::<Vec<_>>().await.into_iter().chain([("v1".into(), Some(core))]) {
            let Some(resources) = resources else {
                served.undiscovered.insert(version);
                continue;
            };
            let whole = resources.into_iter().filter(|resource| !resource.name.contains('/'));
            served.kinds.extend(whole.map(|resource| (version.clone(), resource.kind)));
        }
        Ok(served)
    }

    async fn group_versions(&self, group: Option<&str>) -> Result<Vec<String>, ReadError> {
        let groups = self.discovery_document::<APIGroupList>("/apis").await?.groups;
        let wanted = groups.into_iter().filter(|served| group.is_none_or(|group| served.name == group));
        Ok(wanted.flat_map(|group| group.versions).map(|version| version.group_version).collect())
    }

    async fn resources_at(&self, api_version: &str) -> Result<Vec<APIResource>, ReadError> {
        Ok(self.discovery_document::<APIResourceList>(&format!("/apis/{api_version}")).await?.resources)
    }

    async fn discovery_document<T: DeserializeOwned>(&self, path: &str) -> Result<T, ReadError> {
        let answer = self.discovered.as_ref().map_or_else(Arc::default, |answers| {
            Arc::clone(answers.lock().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_default())
        });
        Ok(T::deserialize(answer.get_or_try_init(|| self.get_json(path)).await?)?)
    }
}
