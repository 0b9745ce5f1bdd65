//! One watch request.

use std::time::Duration;

use futures::AsyncBufReadExt;
use kube::api::WatchParams;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::reader::{Listing, ReadError, Reader};
use crate::model::{Kind, Object, ObjectRef};

/// A watch that outlives its own timeout by this much has lost its connection.
const GRACE: Duration = Duration::from_secs(4);

#[derive(Deserialize)]
struct Line<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    object: &'a RawValue,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Identified {
    metadata: Identity,
    /// The code of the Status in an `ERROR` line.
    code: Option<u16>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Identity {
    namespace: String,
    name: String,
    resource_version: String,
}

impl Reader {
    /// Passes on each change after `version`, and advances `version`. The object is `None` if it was deleted or cannot
    /// be decoded.
    /// The API server ends the request after `period`, so returning proves that the watch was alive.
    pub async fn watch(
        &self,
        kind: Kind,
        version: &mut String,
        period: Duration,
        mut each: impl FnMut(ObjectRef, Option<Object>),
    ) -> Result<(), ReadError> {
        let path = self.path(&Listing::all(kind)).await?.ok_or(ReadError::NotServed)?;
        let params = WatchParams::default().timeout(u32::try_from(period.as_secs()).unwrap_or(u32::MAX));
        let request = kube::core::Request::new(path).watch(&params, version).map_err(ReadError::failed)?;
        let follow = async {
            let mut stream = std::pin::pin!(self.in_time(self.client.request_stream(request)).await??);
            let mut text = String::new();
            while stream.read_line(&mut text).await.map_err(ReadError::failed)? > 0 {
                let line: Line<'_> = serde_json::from_str(&text)?;
                let Identified { metadata, code } = serde_json::from_str(line.object.get())?;
                let key = ObjectRef { kind, namespace: metadata.namespace, name: metadata.name };
                match line.r#type {
                    "ERROR" => {
                        return Err(ReadError::Refused(format!(
                            "the watch ended with status {}",
                            code.unwrap_or_default()
                        )));
                    }
                    "BOOKMARK" => {}
                    "DELETED" => each(key, None),
                    _ => each(key, Object::from_json(kind, line.object.get()).ok()),
                }
                *version = metadata.resource_version;
                text = String::new();
            }
            Ok(())
        };
        tokio::time::timeout(period + GRACE, follow).await.map_err(|_| ReadError::TimedOut(period + GRACE))?
    }
}
