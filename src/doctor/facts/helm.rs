//! Helm's releases, from the labels of its Secrets or ConfigMaps. Their data holds the values, so it is read only for
//! a failed revision, and only its description is kept.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::model::{Kind, Named, ObjectRef};

/// Of a record, unpacked.
const MAX_BYTES: u64 = 64 << 20;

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

    /// From its whole Secret or ConfigMap. A record in another format has none.
    pub fn read_description(&mut self, json: &str) {
        let read = || {
            let record: serde_json::Value = serde_json::from_str(json).ok()?;
            let mut packed = BASE64_STANDARD.decode(record["data"]["release"].as_str()?).ok()?;
            if self.record.kind == Kind::Secret {
                packed = BASE64_STANDARD.decode(packed).ok()?;
            }
            serde_json::from_reader::<_, Record>(BufReader::new(GzDecoder::new(&*packed).take(MAX_BYTES))).ok()
        };
        self.description = read().map(|record| record.info.description).unwrap_or_default();
    }
}

impl HelmRecords {
    pub const SELECTOR: &str = "owner=helm";

    /// Takes the metadata of a Secret or ConfigMap. Tells whether it could be decoded.
    pub fn add(&mut self, kind: Kind, json: &str) -> bool {
        let Ok(Named { metadata: meta }) = serde_json::from_str(json) else { return false };
        let number = meta.label("version").and_then(|version| version.parse().ok());
        if let (Some(name), Some(status), Some(number)) = (meta.label("name"), meta.label("status"), number) {
            let id = ObjectRef::new(Kind::HelmRecord, &meta.namespace, name);
            let created = meta.created().unwrap_or_default();
            // Each store counts revisions by itself.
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
