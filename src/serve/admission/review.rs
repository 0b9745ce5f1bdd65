//! Decoding an AdmissionReview. The objects stay raw until their kind is known, so a bad one cannot lose the uid.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cluster::gate_protocol::GENERATED_SUFFIX;
use crate::prelude::*;

#[derive(Debug, thiserror::Error)]
pub enum NotAReview {
    #[error("the body is not an AdmissionReview: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error(
        "the body is not an AdmissionReview of admission.k8s.io/v1: its kind is {kind} and its apiVersion {version}"
    )]
    OtherKind { kind: String, version: String },
    #[error("the AdmissionReview has no request with a uid")]
    NoRequest,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a JSON object")]
struct Envelope<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    request: Option<Review<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a JSON object")]
pub struct Review<'a> {
    #[serde(borrow)]
    pub uid: Cow<'a, str>,
    #[serde(borrow)]
    kind: GroupKind<'a>,
    #[serde(borrow)]
    operation: Cow<'a, str>,
    #[serde(borrow)]
    sub_resource: Cow<'a, str>,
    #[serde(borrow)]
    pub namespace: Cow<'a, str>,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    dry_run: Option<bool>,
    #[serde(borrow)]
    user_info: UserInfo<'a>,
    options: Option<Options>,
    #[serde(borrow)]
    object: Option<&'a RawValue>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GroupKind<'a> {
    #[serde(borrow)]
    group: Cow<'a, str>,
    #[serde(borrow)]
    version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct UserInfo<'a> {
    #[serde(borrow)]
    username: Cow<'a, str>,
    #[serde(borrow)]
    groups: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    field_manager: Option<String>,
}

/// What the request would store.
pub struct Change {
    pub new: Object,
    /// Present on UPDATE.
    pub old: Option<Object>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ManagedFields {
    pub manager: String,
    #[serde(rename = "fieldsV1")]
    pub fields: serde_json::Value,
}

impl<'a> Review<'a> {
    pub fn decode(body: &'a [u8]) -> Result<Self, NotAReview> {
        let Envelope { api_version, kind, request } = serde_json::from_slice(body)?;
        if kind != "AdmissionReview" || api_version != "admission.k8s.io/v1" {
            return Err(NotAReview::OtherKind { kind: text::quoted(&kind), version: text::quoted(&api_version) });
        }
        request.filter(|request| !request.uid.is_empty()).ok_or(NotAReview::NoRequest)
    }

    /// `None` for a request that we do not check, even if the webhook configuration sends it to us.
    pub fn kind(&self) -> Option<Kind> {
        let writes = matches!(&*self.operation, "CREATE" | "UPDATE");
        self.stored_kind().filter(|kind| writes && kind.is_judged())
    }

    /// The object's kind, whatever the operation.
    pub fn stored_kind(&self) -> Option<Kind> {
        Kind::find(&self.kind.group, &self.kind.kind).filter(|_| self.sub_resource.is_empty())
    }

    pub fn is_deletion(&self) -> bool {
        self.operation == "DELETE"
    }

    /// The object that is updated or deleted.
    pub fn stored_json(&self) -> Option<&'a str> {
        self.old_object.map(RawValue::get)
    }

    pub fn change(&self, kind: Kind) -> serde_json::Result<Change> {
        let decode = |raw: Option<&RawValue>| {
            let mut object = Object::from_json(kind, raw.map_or("null", RawValue::get))?;
            if kind.is_namespaced() && object.meta().namespace.is_empty() {
                object.set_namespace(&self.namespace);
            }
            serde_json::Result::Ok(object)
        };
        let old = (self.operation == "UPDATE").then(|| decode(self.old_object)).transpose()?;
        let mut new = decode(self.object)?;
        // `/mutate` sees these as the caller wrote them, and Kubernetes drops them afterwards.
        new.meta_mut().deletion_timestamp = old.as_ref().and_then(|old| old.meta().deletion_timestamp.clone());
        if let (Body::Claim(claim), None) = (&mut new.body, &old) {
            Arc::make_mut(claim).status = Default::default();
        }
        Ok(Change { new, old })
    }

    /// The stored and the new object, with the fields that the model leaves out.
    pub fn whole_objects(&self) -> Option<[serde_json::Value; 2]> {
        let parse = |raw: Option<&RawValue>| serde_json::from_str(raw?.get()).ok();
        Some([parse(self.old_object)?, parse(self.object)?])
    }

    pub fn api_version(&self) -> String {
        let GroupKind { group, version, .. } = &self.kind;
        if group.is_empty() { version.to_string() } else { format!("{group}/{version}") }
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run == Some(true)
    }

    pub fn username(&self) -> &str {
        &self.user_info.username
    }

    /// The namespace and name of the user, if it is a ServiceAccount.
    pub(super) fn service_account(&self) -> Option<(&str, &str)> {
        self.username().strip_prefix("system:serviceaccount:")?.split_once(':')
    }

    pub(super) fn is_in_group(&self, group: &str) -> bool {
        let groups = self.user_info.groups.and_then(|raw| serde_json::from_str::<Vec<String>>(raw.get()).ok());
        groups.is_some_and(|groups| groups.iter().any(|own| own == group))
    }

    pub fn field_manager(&self) -> Cow<'_, str> {
        match self.options.as_ref().and_then(|options| options.field_manager.as_deref()) {
            Some(manager) if !manager.is_empty() => manager.into(),
            _ => self.managed_fields().pop().map(|entry| entry.manager).unwrap_or_default().into(),
        }
    }

    /// Decoded separately, because few reviews need them and they are most of an object's bytes.
    pub(super) fn managed_fields(&self) -> Vec<ManagedFields> {
        #[derive(Deserialize)]
        struct Owned {
            metadata: Metadata,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Metadata {
            managed_fields: Vec<ManagedFields>,
        }
        let owned = self.object.and_then(|raw| serde_json::from_str::<Owned>(raw.get()).ok());
        owned.map(|owned| owned.metadata.managed_fields).unwrap_or_default()
    }
}

impl Change {
    /// What to call the object. One with `generateName` would have another name at each attempt.
    pub fn subject(&self) -> ObjectRef {
        let (mut subject, prefix) = (self.new.reference(), &self.new.meta().generate_name);
        // Kubernetes cuts the prefix to 58 characters and adds five.
        let stem = prefix.get(..58).unwrap_or(prefix);
        let is_generated =
            subject.name.is_empty() || subject.name.strip_prefix(stem).is_some_and(|added| added.len() == 5);
        if self.old.is_none() && !prefix.is_empty() && is_generated {
            subject.name = format!("{prefix}{GENERATED_SUFFIX}");
        }
        subject
    }

    /// Whether the PV is a provisioned one, or the update changes no field that rules read. Binding is such an update.
    pub fn is_routine_for_volume(&self) -> bool {
        let Some(new) = self.new.as_a::<Volume>() else { return false };
        let is_same = |old: &Volume| {
            old.spec.access_modes == new.spec.access_modes && old.spec.mount_options == new.spec.mount_options
        };
        !new.is_hand_written() || self.old.as_ref().and_then(Object::as_a).is_some_and(is_same)
    }

    /// The PVC, if it is new, names no class and picks no PV.
    pub fn classless_claim(&self) -> Option<&Claim> {
        self.new
            .as_a::<Claim>()
            .filter(|claim| self.old.is_none() && claim.class_name().is_none() && !claim.picks_volume())
    }
}
