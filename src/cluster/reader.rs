//! Paged lists, decoded one object at a time as they arrive. Every read is a list, so that a 404 always means that the
//! kind is not served and never that an object is missing.

use std::pin::pin;

use futures::AsyncBufReadExt;
use hyper::Request;
use kube::api::ListParams;
use serde::Deserialize;
use tokio::sync::OnceCell;

use super::list_stream::ListStream;
use crate::model::{is_dns_label, is_dns_subdomain};
use crate::prelude::*;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const PAGE_SIZE: u32 = 500;

#[derive(Clone)]
pub struct Reader {
    pub client: kube::Client,
    /// The API server's address, which tells one cluster from another.
    pub server: String,
    /// The longest silence to wait out. The client has no such limit of its own, and repeats throttled requests.
    pub timeout: Duration,
    /// The version at which each custom kind was last seen.
    pub(super) versions: Arc<Mutex<HashMap<Kind, String>>>,
    /// `None` if discovery is asked anew each time.
    pub(super) discovered: Option<Arc<Mutex<AnswersByPath>>>,
}

type AnswersByPath = HashMap<String, Arc<OnceCell<serde_json::Value>>>;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}")]
    Forbidden(String),
    #[error("the API server does not serve this")]
    NotServed,
    #[error("the API server did not answer within {} s", .0.as_secs())]
    TimedOut(Duration),
    /// The API server answered, with some other error.
    #[error("{0}")]
    Refused(String),
    #[error("the API server's answer cannot be read: {0}")]
    Malformed(String),
    #[error("{0:#}")]
    Failed(anyhow::Error),
}

impl ReadError {
    pub fn failed(error: impl Into<anyhow::Error>) -> Self {
        Self::Failed(error.into())
    }
}

impl From<kube::Error> for ReadError {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) if status.code == 403 => Self::Forbidden(status.message),
            kube::Error::Api(status) if status.code == 404 => Self::NotServed,
            kube::Error::Api(status) => Self::Refused(format!("{} (HTTP {})", status.message, status.code)),
            kube::Error::Service(cause) => Self::Failed(anyhow::Error::from_boxed(cause)),
            other => Self::Failed(other.into()),
        }
    }
}

impl From<serde_json::Error> for ReadError {
    /// Gives only the position, because serde's own message quotes the value.
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(format!("unexpected JSON at column {}", error.column()))
    }
}

/// What to list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Listing {
    pub kind: Kind,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub labels: Option<String>,
    pub metadata_only: bool,
    /// Stop after this many objects.
    pub at_most: Option<u32>,
}

impl Listing {
    pub fn all(kind: Kind) -> Self {
        let metadata_only = matches!(kind, Kind::Namespace | Kind::CustomResourceDefinition);
        Self { kind, namespace: None, name: None, labels: None, metadata_only, at_most: None }
    }

    /// An empty namespace stands for all of them.
    pub fn within(self, namespace: &str) -> Self {
        Self { namespace: (self.kind.is_namespaced() && !namespace.is_empty()).then(|| namespace.to_owned()), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// Users' text goes into the URL, and no object has a name that would need escaping there.
    fn can_match(&self) -> bool {
        self.namespace.as_deref().is_none_or(is_dns_label) && self.name.as_deref().is_none_or(is_dns_subdomain)
    }
}

/// How a list ended.
#[derive(Debug, Default)]
pub struct Listed {
    /// Whether every object was handed over.
    pub is_complete: bool,
    /// The resource version from which a watch continues.
    pub resource_version: String,
}

#[derive(Deserialize)]
struct Page {
    metadata: PageMeta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PageMeta {
    r#continue: Option<String>,
    resource_version: String,
}

impl Reader {
    pub fn new(client: kube::Client) -> Self {
        Self {
            client,
            server: String::new(),
            timeout: DEFAULT_TIMEOUT,
            versions: Arc::default(),
            discovered: Some(Arc::default()),
        }
    }

    /// Hands over each object. A kind that is not served has none, and one that cannot be decoded leaves the list incomplete.
    pub async fn list(&self, listing: &Listing, mut each: impl FnMut(Object)) -> Result<Listed, ReadError> {
        let mut all_decoded = true;
        let decode = |json: &str| match Object::from_json(listing.kind, json) {
            Ok(object) => each(object),
            Err(_) => all_decoded = false,
        };
        let listed = self.list_json(listing, decode).await?;
        Ok(Listed { is_complete: listed.is_complete && all_decoded, ..listed })
    }

    /// As [`Self::list`], for callers that decode more than the model has.
    pub async fn list_json(&self, listing: &Listing, each: impl FnMut(&str)) -> Result<Listed, ReadError> {
        let Some(path) = self.path(listing).await? else {
            return Ok(Listed { is_complete: true, ..Listed::default() });
        };
        let params = ListParams {
            field_selector: listing.name.as_ref().map(|name| format!("metadata.name={name}")),
            label_selector: listing.labels.clone(),
            limit: listing.at_most,
            ..ListParams::default()
        };
        self.list_path(&path, params, listing.metadata_only, each)
            .await
            .inspect_err(|_| self.forget_version(listing.kind))
    }

    /// The collection's URL, unless nothing can be in it.
    pub(super) async fn path(&self, listing: &Listing) -> Result<Option<String>, ReadError> {
        let api_version = self.api_version(listing.kind).await?.filter(|_| listing.can_match());
        let root = if listing.kind.group().is_empty() { "api" } else { "apis" };
        let scope = listing.namespace.as_ref().map(|namespace| format!("namespaces/{namespace}/")).unwrap_or_default();
        Ok(api_version.map(|api_version| format!("/{root}/{api_version}/{scope}{}", listing.kind.plural())))
    }

    /// Pages through any collection, or reads one page if `params` has a limit.
    pub async fn list_path(
        &self,
        path: &str,
        mut params: ListParams,
        metadata_only: bool,
        mut each: impl FnMut(&str),
    ) -> Result<Listed, ReadError> {
        let collection = kube::core::Request::new(path);
        let one_page = params.limit.is_some();
        params.limit.get_or_insert(PAGE_SIZE);
        loop {
            let request = if metadata_only { collection.list_metadata(&params) } else { collection.list(&params) };
            let mut body = pin!(self.in_time(self.client.request_stream(request.map_err(ReadError::failed)?)).await??);
            let mut items = ListStream::default();
            while let chunk @ [_, ..] = self.in_time(body.fill_buf()).await?.map_err(ReadError::failed)? {
                let length = chunk.len();
                items.push(chunk, &mut |item| each(std::str::from_utf8(item).unwrap_or_default()));
                body.consume_unpin(length);
            }
            let Page { metadata } = serde_json::from_slice(items.envelope())?;
            params.continue_token = metadata.r#continue.filter(|token| !token.is_empty());
            if params.continue_token.is_none() || one_page {
                return Ok(Listed {
                    is_complete: params.continue_token.is_none(),
                    resource_version: metadata.resource_version,
                });
            }
        }
    }

    pub async fn get_json<T: serde::de::DeserializeOwned>(&self, path: &str) -> Result<T, ReadError> {
        let request = Request::get(path).body(Vec::new()).map_err(ReadError::failed)?;
        Ok(serde_json::from_str(&self.in_time(self.client.request_text(request)).await??)?)
    }

    pub async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, ReadError> {
        tokio::time::timeout(self.timeout, work).await.map_err(|_| ReadError::TimedOut(self.timeout))
    }
}
