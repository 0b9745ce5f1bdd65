//! Helm's releases, from the labels of its Secrets or ConfigMaps. Their data contains the values. So we read the data
//! only for a failed revision, and keep only its description.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::cluster::helm_record;
use crate::model::{Kind, Named, ObjectRef};

/// The newest revision of each release.
#[derive(Default)]
pub struct HelmRecords(pub BTreeMap<ObjectRef, Revision>);

pub struct Revision {
    pub number: u32,
    pub status: String,
    pub created: i64,
    /// The Secret that it is stored in, or with `HELM_DRIVER=configmap` the ConfigMap.
    pub record: ObjectRef,
    /// Helm's error, which may repeat values.
    pub description: String,
}

#[derive(Deserialize)]
struct Record {
    info: Info,
}

#[derive(Deserialize)]
struct Info {
    description: String,
}

impl Revision {
    pub fn has_failed(&self) -> bool {
        self.status == "failed"
    }

    /// Reads the description from the whole Secret or ConfigMap. A record in another format has no description.
    pub fn read_description(&mut self, json: &str) {
        let record = helm_record::decode::<Record>(self.record.kind, json);
        self.description = record.map(|record| record.info.description).unwrap_or_default();
    }
}

impl HelmRecords {
    /// Takes the metadata of a Secret or ConfigMap. Returns whether it could be decoded.
    pub fn add(&mut self, kind: Kind, json: &str) -> bool {
        let Ok(Named { metadata: meta }) = serde_json::from_str(json) else { return false };
        let number = meta.label("version").and_then(|version| version.parse().ok());
        if let (Some(name), Some(status), Some(number)) = (meta.label("name"), meta.label("status"), number) {
            let id = ObjectRef::new(Kind::HelmRecord, &meta.namespace, name);
            let created = meta.created().unwrap_or_default();
            // Secrets and ConfigMaps count revisions separately.
            let is_older = |known: &Revision| {
                if known.record.kind == kind { known.number < number } else { known.created < created }
            };
            if self.0.get(&id).is_none_or(is_older) {
                let (status, record) = (status.to_owned(), ObjectRef::of(kind, &meta));
                self.0.insert(id, Revision { number, status, created, record, description: String::new() });
            }
        }
        true
    }
}
