//! One object that a chart or operator creates or needs, filled in from what the user wrote.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::chart_versions::Change;
use super::user_values::{UNKNOWN, UserValues, is_unknown};
use crate::model::text::is_placeholder;
use crate::model::{FieldPath, Kind, Meta, Object};
use crate::path;

/// The key whose value is a map to merge into the map around it.
const MERGE: &str = "...";
const MAX_INSTANCES: usize = 1000;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Template {
    kind: TemplateKind,
    /// The first version of the chart that creates the object, and the first that no longer does.
    since: Option<Change>,
    before: Option<Change>,
    /// Another entry. If its chart is installed, that entry knows better whether this object exists.
    pub unless_chart: Option<String>,
    #[serde(default)]
    each: Vec<String>,
    #[serde(default)]
    when: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    name: Option<String>,
    namespace: Option<String>,
    /// Where all the keys of a Secret or ConfigMap are listed.
    #[serde(default)]
    keys: Vec<String>,
    object: Option<Map<String, Value>>,
    /// The maps whose values the chart passes on without quoting them.
    #[serde(default)]
    unquoted: Vec<TextMap>,
    /// Under `asks`, for PVCs that store lasting data.
    instances: Option<Instances>,
}

/// The PVCs that an operator creates from one part of its resource.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Instances {
    /// `#` stands for the number of each.
    name: String,
    /// One, if this is not set.
    count: Option<String>,
    #[serde(default)]
    first: usize,
    /// Whether they are deleted with the resource: a condition, which a leading `!` negates.
    deleted: Option<String>,
    /// Whether the operator passes a new size on to them.
    #[serde(default)]
    resizes: bool,
}

/// [`Instances`], filled in.
pub struct OperatorClaims {
    pub names: Vec<String>,
    pub go_with_resource: bool,
    pub are_resized: bool,
}

/// A map in which Kubernetes takes only strings.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TextMap {
    Parameters,
    Annotations,
}

impl TextMap {
    const ALL: [Self; 2] = [Self::Parameters, Self::Annotations];

    fn path(self) -> FieldPath {
        match self {
            Self::Parameters => path!["parameters"],
            Self::Annotations => path!["metadata", "annotations"],
        }
    }

    fn find_in(self, fields: &mut Value) -> Option<&mut Map<String, Value>> {
        self.path().keys().try_fold(fields, |value, key| value.get_mut(key))?.as_object_mut()
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
struct TemplateKind(Kind);

impl TryFrom<String> for TemplateKind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        use Kind::*;
        let kinds = [StorageClass, CSIDriver, VolumeSnapshotClass, PersistentVolumeClaim, Secret, ConfigMap];
        let found = kinds.into_iter().find(|kind| kind.name() == name);
        found.map(Self).ok_or_else(|| format!("the kind must be one of {}", kinds.map(Kind::name).join(", ")))
    }
}

/// A filled-in template.
pub struct PredictedObject {
    pub object: Object,
    /// Whether all the values that decide it are known, and no post-renderer changes it.
    pub is_exact: bool,
    /// Whether the release's version of the chart is known to create it in this way.
    pub fits_version: bool,
    /// The numbers and booleans that the chart puts where only strings may be.
    pub unquoted: Vec<(FieldPath, String)>,
    pub instances: Option<OperatorClaims>,
    /// Its fields, each with the field that it was taken from.
    origins: HashMap<FieldPath, FieldPath>,
}

impl PredictedObject {
    /// An object of which only the name is known.
    pub fn named(object: Object) -> Self {
        let (unquoted, instances, origins) = Default::default();
        Self { object, is_exact: false, fits_version: true, unquoted, instances, origins }
    }

    /// Where the user would write this field.
    pub fn origin(&self, field: &FieldPath) -> Option<FieldPath> {
        let mut splits = (1..=field.0.len()).rev().map(|length| field.0.split_at(length));
        splits.find_map(|(own, rest)| Some(self.origins.get(&FieldPath(own.into()))?.join(FieldPath(rest.into()))))
    }

    /// The same, also for a field that the object lacks and that the chart would pass on.
    pub fn home(&self, field: &FieldPath) -> Option<FieldPath> {
        self.origin(field).or_else(|| Some(self.origins.get(&FieldPath::default())?.join(field.clone())))
    }
}

impl Template {
    pub fn kind(&self) -> Kind {
        self.kind.0
    }

    pub(super) fn validate(&self, is_asked: bool) -> Result<(), String> {
        let kind = self.kind();
        match (kind, &self.name, &self.object) {
            (Kind::PersistentVolumeClaim, None, Some(_)) if is_asked => Ok(()),
            (Kind::StorageClass | Kind::VolumeSnapshotClass | Kind::PersistentVolumeClaim, Some(_), None)
                if is_asked =>
            {
                Ok(())
            }
            _ if is_asked => {
                Err("asks takes a PersistentVolumeClaim with an object or a name, or a class with a name".into())
            }
            (_, None, _) => Err(format!("a {kind} under makes has no name")),
            _ => Ok(()),
        }
    }

    pub fn fill<'a>(&'a self, written: &'a UserValues<'_>) -> impl Iterator<Item = PredictedObject> {
        let root = FieldPath::default();
        let mut items: Vec<_> = self.each.iter().flat_map(|pattern| written.matching(pattern, &root)).collect();
        items.extend(self.each.is_empty().then_some(root));
        items.into_iter().filter_map(|item| Filling::new(written, item).make(self))
    }
}

/// A text with its references filled in. `None` if one of them is not set.
pub(super) fn fill_text(template: &str, written: &UserValues<'_>) -> Option<String> {
    Filling::new(written, FieldPath::default()).text(template, &FieldPath::default())
}

struct Filling<'a> {
    written: &'a UserValues<'a>,
    /// What a path with a leading dot starts from.
    item: FieldPath,
    is_exact: bool,
    fits_version: bool,
    origins: HashMap<FieldPath, FieldPath>,
}

impl<'a> Filling<'a> {
    fn new(written: &'a UserValues<'a>, item: FieldPath) -> Self {
        Self { written, item, is_exact: true, fits_version: true, origins: HashMap::new() }
    }

    fn make(mut self, template: &Template) -> Option<PredictedObject> {
        let versions = self.written.versions.as_ref();
        let fits = [
            template.since.as_ref().map_or(Some(true), |change| change.has_added(versions)),
            template.before.as_ref().map_or(Some(true), |change| change.has_removed(versions)),
        ];
        self.fits_version = !fits.contains(&None);
        let is_met = !fits.contains(&Some(false))
            && template.when.iter().all(|condition| self.test(condition) != Some(false))
            && template.unless.iter().all(|condition| self.test(condition) != Some(true));
        if !is_met {
            return None;
        }
        let (kind, mut metadata) = (template.kind(), Meta::default());
        if let Some(name) = &template.name {
            metadata.name = self.text(name, &path!["metadata", "name"]).filter(|name| !name.is_empty())?;
        }
        if kind.is_namespaced() {
            let named = template.namespace.as_ref().and_then(|text| self.text(text, &path!["metadata", "namespace"]));
            metadata.namespace = named.unwrap_or_else(|| self.written.namespace.to_owned());
        }
        let fields = match &template.object {
            Some(fields) => Some(self.map(fields, &FieldPath::default())),
            None => self.keys(&template.keys).map(|keys| json!({"data": keys})),
        };
        let mut unquoted = Vec::new();
        let decoded = fields.and_then(|mut fields| {
            self.is_exact &= !is_unknown(&fields["provisioner"]);
            for map in TextMap::ALL {
                for (key, value) in map.find_in(&mut fields).into_iter().flatten() {
                    if template.unquoted.contains(&map) && (value.is_number() || value.is_boolean()) {
                        unquoted.push((map.path().join(path![key]), as_text(value)));
                    }
                    // The rules must also see a list that was meant for the level above.
                    *value = as_text(value).into();
                }
            }
            Object::decode(kind, fields).ok()
        });
        let is_patched = self.written.is_patched && matches!(kind, Kind::StorageClass | Kind::VolumeSnapshotClass);
        let is_exact = self.is_exact && decoded.is_some() && !is_patched;
        let mut object = decoded.unwrap_or_else(|| Object::named(kind, ""));
        let own = object.meta_mut();
        (own.name, own.namespace) = (metadata.name, metadata.namespace);
        let instances = template.instances.as_ref().and_then(|instances| self.instances(instances));
        Some(PredictedObject {
            object,
            is_exact,
            fits_version: self.fits_version,
            unquoted,
            instances,
            origins: self.origins,
        })
    }

    /// `None` if their names or their number are not known.
    fn instances(&mut self, instances: &Instances) -> Option<OperatorClaims> {
        let name = self.text(&instances.name, &path!["metadata", "name"])?;
        let count = instances.count.as_ref().and_then(|count| self.text(count, &path!["count"]));
        let count = count.map_or(Some(1), |count| count.parse::<usize>().ok())?.min(MAX_INSTANCES);
        let is_met = |condition: &str| match condition.strip_prefix('!') {
            Some(opposite) => self.test(opposite) != Some(true),
            None => self.test(condition) != Some(false),
        };
        let go_with_resource = instances.deleted.as_deref().is_some_and(is_met);
        let names = (instances.first..).take(count).map(|number| name.replace('#', &number.to_string())).collect();
        Some(OperatorClaims { names, go_with_resource, are_resized: instances.resizes })
    }

    /// As Helm's `if` tests a value, or `PATH=TEXT`. `None` if that is unknown.
    fn test(&mut self, condition: &str) -> Option<bool> {
        let (reference, wanted) = condition.split_once('=').map_or((condition, None), |(a, b)| (a, Some(b)));
        let value = self.choose(reference).0;
        if is_unknown(&value) {
            return None;
        }
        Some(wanted.map_or(is_true(&value), |wanted| value == wanted))
    }

    /// As [`Self::choose`], where `a?b` is `b` if `a` is true, and `a?` is `a?a`.
    fn refer(&mut self, reference: &str) -> (Value, Option<FieldPath>) {
        let Some((condition, then)) = reference.split_once('?') else { return self.choose(reference) };
        let (value, origin) = self.choose(condition);
        if !is_true(&value) {
            return (Value::Null, None);
        }
        if then.is_empty() || is_unknown(&value) {
            return (value, origin);
        }
        let (value, own) = self.choose(then);
        (value, own.or(origin))
    }

    /// The first of the alternatives in `a|b` that is set, and where it is written.
    fn choose(&mut self, reference: &str) -> (Value, Option<FieldPath>) {
        let mut first_origin = None;
        for alternative in reference.split('|') {
            let (value, origin) = match alternative {
                "$name" => (self.written.name.as_str().into(), None),
                "$namespace" if self.written.namespace.is_empty() => (UNKNOWN.into(), None),
                "$namespace" => (self.written.namespace.into(), None),
                "$key" => (self.item.keys().next_back().into(), None),
                "true" => (true.into(), None),
                text if text.starts_with('\'') => (self.literal(text.trim_matches('\'')).into(), None),
                path => {
                    let path = UserValues::path(path, &self.item);
                    let (value, is_whole) = self.written.get(&path);
                    self.is_exact &= is_whole;
                    self.fits_version &= !self.written.may_be_ignored(&path);
                    (value.clone(), Some(path))
                }
            };
            // Charts leave out an empty text, or put a default in its place.
            if !value.is_null() && value != "" {
                return (value, origin.or(first_origin));
            }
            first_origin = first_origin.or(origin);
        }
        (Value::Null, first_origin)
    }

    fn literal(&self, text: &str) -> String {
        let text = &*text.replace("$name", &self.written.name);
        text.split_once("$fullname").map_or_else(|| text.into(), |(a, b)| format!("{a}{}{b}", self.written.full_name()))
    }

    fn text(&mut self, template: &str, at: &FieldPath) -> Option<String> {
        Some(self.value(template, at)).filter(|value| !value.is_null()).as_ref().map(as_text)
    }

    /// A reference alone gives its value, of any type. Among other text, it gives text.
    fn value(&mut self, template: &str, at: &FieldPath) -> Value {
        let (mut text, mut rest) = (String::new(), template);
        while let Some((lead, (reference, after))) =
            rest.split_once('<').and_then(|(lead, rest)| Some((lead, rest.split_once('>')?)))
        {
            let (value, origin) = self.refer(reference);
            if reference.len() + 2 == template.len() {
                self.origins.extend(origin.map(|origin| (at.clone(), origin)));
                return value;
            }
            if value.is_null() {
                return value;
            }
            text.extend([lead, &as_text(&value)]);
            rest = after;
        }
        (text + rest).into()
    }

    fn map(&mut self, template: &Map<String, Value>, at: &FieldPath) -> Value {
        let (mut filled, holds_texts) = (Map::new(), TextMap::ALL.iter().any(|map| map.path() == *at));
        for (key, template) in template.iter().filter(|(key, _)| *key != MERGE) {
            let value = match template {
                Value::String(text) => self.value(text, &at.join(path![key])),
                Value::Object(map) => self.map(map, &at.join(path![key])),
                other => other.clone(),
            };
            // A placeholder can stand for any type, and the model takes it only for text.
            let is_text = at.starts_with("parameters") || key == "provisioner";
            if !value.is_null() && (is_text || !is_unknown(&value)) {
                filled.insert(key.clone(), if holds_texts { as_printed(&value).into() } else { value });
            }
        }
        let merged = template.get(MERGE).and_then(Value::as_str).map(|text| self.choose(text.trim_matches(['<', '>'])));
        match merged {
            Some((Value::Object(map), Some(origin))) if !map.is_empty() => {
                self.origins.extend(map.keys().map(|key| (at.join(path![key]), origin.join(path![key]))));
                self.origins.extend(at.0.is_empty().then(|| (at.clone(), origin)));
                filled.extend(map.into_iter().filter(|(_, value)| !value.is_null()));
            }
            // The whole map was left out, so that is where to add what the object lacks.
            Some((_, origin)) => self.origins.extend(origin.map(|origin| (at.clone(), origin))),
            None => {}
        }
        filled.into()
    }

    /// The keys of each map, and of each text what a kustomize generator takes for the key. `None` if there are none.
    fn keys(&mut self, patterns: &[String]) -> Option<Map<String, Value>> {
        let mut keys = Vec::new();
        for path in patterns.iter().flat_map(|pattern| self.written.matching(pattern, &self.item)) {
            match self.written.get(&path).0 {
                Value::Object(map) => keys.extend(map.keys().map(String::as_str)),
                Value::String(text) => keys.push(generated_key(text).0),
                _ => {}
            }
        }
        let is_known = !keys.is_empty() && !keys.iter().any(|key| is_placeholder(key));
        is_known.then(|| keys.into_iter().map(|key| (key.to_owned(), Value::Null)).collect())
    }
}

/// The key and the rest of a generator's `KEY=VALUE`, `KEY=FILE` or `FILE`.
pub fn generated_key(source: &str) -> (&str, &str) {
    source.split_once('=').unwrap_or((source.rsplit('/').next().unwrap_or(source), source))
}

/// As Helm's `if` tests a value.
fn is_true(value: &Value) -> bool {
    ![Value::Null, json!(false), json!(0), json!(""), json!([]), json!({})].contains(value)
}

/// As a template prints a value. A list or a map does not come out as JSON.
fn as_printed(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(as_printed)).join(" ")),
        Value::Object(map) => {
            let entries = map.iter().map(|(key, value)| format!("{key}:{}", as_printed(value)));
            format!("map[{}]", Vec::from_iter(entries).join(" "))
        }
        other => as_text(other),
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
