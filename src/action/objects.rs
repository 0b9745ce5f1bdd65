//! Whole objects, read and written one at a time with the user's credentials.

use kube::Api;
use kube::api::{
    ApiResource, DeleteParams, DynamicObject, Patch, PatchParams, PostParams, Preconditions, PropagationPolicy,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cluster::{Listing, ReadError, Reader};
use crate::model::{Kind, Meta, Object, ObjectRef, text};

pub(super) const FIELD_MANAGER: &str = "storage-gate";

/// One particular object, and not a later one of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    #[serde(flatten)]
    pub id: ObjectRef,
    pub uid: String,
}

/// A stored object: what the rules read of it, and all of it.
#[derive(Clone)]
pub struct Live {
    pub object: Object,
    pub json: Value,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the object has changed meanwhile")]
    Conflict,
    #[error("an object of that name exists")]
    Exists,
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Refused(String),
    /// A write may have been made all the same.
    #[error("{0}")]
    Unanswered(String),
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        let kube::Error::Api(status) = error else { return ReadError::from(error).into() };
        let message = status.message.lines().map(text::printable).collect::<Vec<_>>().join("\n");
        match status.code {
            409 if status.is_already_exists() => Self::Exists,
            409 => Self::Conflict,
            403 => Self::Forbidden(message),
            400..500 => Self::Refused(message),
            code => Self::Unanswered(format!("{message} (HTTP {code})")),
        }
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Forbidden(message) => Self::Forbidden(text::printable(&message).into_owned()),
            other => Self::Unanswered(text::printable(&other.to_string()).into_owned()),
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        ReadError::from(error).into()
    }
}

impl Live {
    pub(super) fn new(kind: Kind, stored: &DynamicObject) -> Result<Self, Failure> {
        let json = serde_json::to_value(stored)?;
        Ok(Self { object: Object::decode(kind, &json)?, json })
    }

    pub fn meta(&self) -> &Meta {
        self.object.meta()
    }

    pub fn target(&self) -> Target {
        Target { id: self.object.reference(), uid: self.meta().uid.clone() }
    }

    pub fn is_being_deleted(&self) -> bool {
        self.meta().deletion_timestamp.is_some()
    }

    pub fn items(&self, pointer: &str) -> &[Value] {
        self.json.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub(super) fn resource_version(&self) -> &str {
        self.json["metadata"]["resourceVersion"].as_str().unwrap_or_default()
    }

    /// The object without the fields that the server fills in, ready to be created again.
    pub fn definition(&self) -> Value {
        let filled_in = json!({
            "status": null,
            "metadata": {
                "uid": null, "resourceVersion": null, "generation": null, "creationTimestamp": null, "managedFields": null,
            },
        });
        let mut definition = self.json.clone();
        json_patch::merge(&mut definition, &filled_in);
        definition
    }
}

pub struct Objects {
    pub reader: Reader,
}

impl Objects {
    /// `None` if the cluster does not serve the kind.
    async fn served(&self, id: &ObjectRef) -> Result<Option<Api<DynamicObject>>, Failure> {
        let Some(api_version) = self.reader.api_version(id.kind).await? else { return Ok(None) };
        let resource = ApiResource {
            group: id.kind.group().into(),
            version: api_version.rsplit('/').next().unwrap_or_default().into(),
            api_version,
            kind: id.kind.name().into(),
            plural: id.kind.plural().into(),
        };
        let client = self.reader.client.clone();
        Ok(Some(match id.kind.is_namespaced() {
            true => Api::namespaced_with(client, &id.namespace, &resource),
            false => Api::all_with(client, &resource),
        }))
    }

    pub(super) async fn api(&self, id: &ObjectRef) -> Result<Api<DynamicObject>, Failure> {
        self.served(id).await?.ok_or_else(|| Failure::Refused(format!("the cluster has no {}", id.kind.plural())))
    }

    /// `None` only if the API server says that this very object does not exist.
    pub async fn get(&self, id: &ObjectRef) -> Result<Option<Live>, Failure> {
        let Some(api) = self.served(id).await? else { return Ok(None) };
        match self.reader.in_time(api.get(&id.name)).await? {
            Ok(stored) => Live::new(id.kind, &stored).map(Some),
            Err(kube::Error::Api(status))
                if status.is_not_found() && status.details.as_ref().is_some_and(|about| about.name == id.name) =>
            {
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// `None` also if another object has taken its name.
    pub async fn find(&self, target: &Target) -> Result<Option<Live>, Failure> {
        Ok(self.get(&target.id).await?.filter(|live| live.meta().uid == target.uid))
    }

    /// The wanted objects. An empty namespace stands for all. One that cannot be decoded fails the list.
    pub async fn list(
        &self,
        kind: Kind,
        namespace: &str,
        wanted: impl Fn(&Object) -> bool,
    ) -> Result<Vec<Live>, Failure> {
        let mut found = Vec::new();
        let each = |json: &str| match Object::from_json(kind, json) {
            Ok(object) if !wanted(&object) => {}
            decoded => found.push(decoded.and_then(|object| Ok(Live { object, json: serde_json::from_str(json)? }))),
        };
        self.reader.list_json(&Listing::all(kind).within(namespace), each).await?;
        Ok(found.into_iter().collect::<Result<_, _>>()?)
    }

    /// A merge patch, which fails if the object is no longer as it was read.
    pub async fn patch(&self, live: &Live, mut patch: Value, dry_run: bool) -> Result<(), Failure> {
        patch["metadata"]["resourceVersion"] = live.resource_version().into();
        let params = PatchParams { dry_run, field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() };
        let api = self.api(&live.object.reference()).await?;
        self.reader.in_time(api.patch(&live.meta().name, &params, &Patch::Merge(patch))).await??;
        Ok(())
    }

    /// For an object that need not exist yet. The API server checks permissions before it looks for the object.
    pub(super) async fn check_right_to_patch(&self, id: &ObjectRef) -> Result<(), Failure> {
        let (api, params) = (self.api(id).await?, PatchParams::default().dry_run());
        match self.reader.in_time(api.patch(&id.name, &params, &Patch::Merge(json!({})))).await?.map_err(Failure::from)
        {
            Err(forbidden @ Failure::Forbidden(_)) => Err(forbidden),
            _ => Ok(()),
        }
    }

    pub(super) async fn create(&self, id: &ObjectRef, object: &Value, dry_run: bool) -> Result<(), Failure> {
        let params = PostParams { dry_run, field_manager: Some(FIELD_MANAGER.into()) };
        let object =
            DynamicObject::deserialize(object).map_err(|_| Failure::Refused("its metadata is not valid".into()))?;
        self.reader.in_time(self.api(id).await?.create(&params, &object)).await??;
        Ok(())
    }

    pub(super) async fn delete(
        &self,
        target: &Target,
        version: &str,
        orphan: bool,
        dry_run: bool,
    ) -> Result<(), Failure> {
        let params = DeleteParams {
            dry_run,
            preconditions: Some(Preconditions {
                uid: Some(target.uid.clone()),
                resource_version: Some(version.into()),
            }),
            propagation_policy: orphan.then_some(PropagationPolicy::Orphan),
            grace_period_seconds: None,
        };
        self.reader.in_time(self.api(&target.id).await?.delete(&target.id.name, &params)).await??;
        Ok(())
    }
}
