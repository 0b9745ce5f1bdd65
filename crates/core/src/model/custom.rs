//! An object of a kind that is not in our table, such as an operator's resource.

use std::sync::Arc;

use serde_json::Value;

use super::{Body, FieldPath, Kind, Meta, Object};

/// The API group of a `kustomization.yaml`.
pub const KUSTOMIZE: &str = "kustomize.config.k8s.io";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Custom {
    pub metadata: Meta,
    pub group: String,
    pub kind: String,
    /// The whole object if the catalogue knows its kind, and otherwise null.
    pub tree: Value,
    /// The StorageClasses that it seems to request storage from, each with its field.
    pub named_classes: Vec<(FieldPath, String)>,
}

impl Custom {
    /// Whether it is Argo CD's Application or ApplicationSet.
    pub fn is_application(&self) -> bool {
        self.group == "argoproj.io" && ["Application", "ApplicationSet"].contains(&self.kind.as_str())
    }
}

impl From<Custom> for Object {
    fn from(custom: Custom) -> Self {
        Self { kind: Kind::Custom, body: Body::Custom(Arc::new(custom)) }
    }
}

impl Object {
    pub fn kind_name(&self) -> &str {
        self.as_a().map_or(self.kind.name(), |custom: &Custom| &custom.kind)
    }
}
