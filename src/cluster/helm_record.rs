//! Helm's record of one revision of a release, in a Secret or a ConfigMap.

use std::io::{BufReader, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde::de::DeserializeOwned;

use crate::model::Kind;

pub const SELECTOR: &str = "owner=helm";
/// The size limit of an unpacked record.
const MAX_BYTES: u64 = 64 << 20;

/// The fields that `T` has, from the whole object. `None` for a record in another format.
pub fn decode<T: DeserializeOwned>(kind: Kind, json: &str) -> Option<T> {
    let record: serde_json::Value = serde_json::from_str(json).ok()?;
    let mut packed = BASE64_STANDARD.decode(record["data"]["release"].as_str()?).ok()?;
    if kind == Kind::Secret {
        packed = BASE64_STANDARD.decode(packed).ok()?;
    }
    serde_json::from_reader(BufReader::new(GzDecoder::new(&*packed).take(MAX_BYTES))).ok()
}
