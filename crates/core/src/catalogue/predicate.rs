//! The conditions of driver files: `FIELD[|FIELD] TEST [OPERAND...]`, such as `iops > 0`.
//! One is met if any value of any of its fields passes the test.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use super::reserved;
use super::volume_field::VolumeField;
use crate::model::{Claim, Class, FieldPath, Origin, Size, Volume, text};
use crate::path;

/// How a driver reads a class's parameters.
pub trait ReadsParameters {
    /// Whether it reads the parameter that a class spells `written` as its `key`.
    fn reads(&self, written: &str, key: &str) -> bool;
    fn read_boolean(&self, key: &str, value: &str) -> Option<bool>;
}

/// What a predicate is tested against.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub class: &'a Class,
    /// The driver whose file has the predicate.
    pub driver: &'a dyn ReadsParameters,
    pub claim: Option<&'a Claim>,
    /// The capacity of the volume that is being cloned.
    pub source_size: Option<&'a Size>,
    pub volume: Option<&'a Volume>,
    /// Whether values may still have placeholders.
    pub placeholders: bool,
}

impl<'a> Inputs<'a> {
    pub fn of_volume(volume: &'a Volume, driver: &'a dyn ReadsParameters, placeholders: bool) -> Self {
        static NO_CLASS: LazyLock<Class> = LazyLock::new(Class::default);
        Self { class: &NO_CLASS, driver, claim: None, source_size: None, volume: Some(volume), placeholders }
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Predicate {
    fields: Vec<Field>,
    test: Test,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Self)
    }
}

#[derive(Debug)]
enum Field {
    Key(String),
    /// The values of several parameters, joined into one path.
    Joined(Vec<String>),
    FsType,
    MountOptions,
    BindingMode,
    Expansion,
    Topologies,
    /// An annotation of the class.
    Annotation(String),
    /// The name of the Secret for one kind of call, however it is spelt.
    Secret(&'static str),
    AccessModes,
    VolumeMode,
    Size,
    Source,
    SourceSize,
    AttributesClass,
    VolumeType,
    /// Parameters as in `Joined`, with the PVC's names in place of the driver's tokens.
    Expanded(Vec<String>),
    Volume(VolumeField),
}

#[derive(Debug)]
enum Test {
    Present,
    Set,
    Unset,
    Is(bool),
    In(Vec<String>),
    Matches(Pattern),
    MultipleOf(i128),
    Compare(Ordering, Size),
    /// With the other field's value, times a factor.
    CompareWith(Ordering, Field, i128),
}

impl TryFrom<String> for Predicate {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut words = text.splitn(3, ' ');
        let fields = words.next().unwrap_or_default().split('|').map(Field::parse).collect::<Result<_, _>>()?;
        let compare = |order, operand: &str| match Size::new(operand) {
            size if size.bytes().is_some() => Ok(Test::Compare(order, size)),
            _ => {
                let (other, factor) = operand.split_once('*').unwrap_or((operand, "1"));
                let factor = factor.parse().map_err(|_| format!("{text:?}: a whole number must follow the *"))?;
                Field::parse(other).map(|other| Test::CompareWith(order, other, factor))
            }
        };
        let test = match (words.next(), words.next()) {
            (Some("present"), None) => Test::Present,
            (Some("set"), None) => Test::Set,
            (Some("unset"), None) => Test::Unset,
            (Some("true"), None) => Test::Is(true),
            (Some("false"), None) => Test::Is(false),
            (Some("in"), Some(list)) => Test::In(list.split(' ').map(String::from).collect()),
            (Some("matches"), Some(pattern)) => {
                Test::Matches(Pattern::try_from(pattern.to_owned()).map_err(|error| format!("{text:?}: {error}"))?)
            }
            (Some("multipleOf"), Some(step)) => {
                let step = Size::new(step).bytes().filter(|bytes| *bytes > 0);
                Test::MultipleOf(step.ok_or_else(|| format!("{text:?}: multipleOf needs a quantity above 0"))?)
            }
            (Some(">"), Some(operand)) => compare(Ordering::Greater, operand)?,
            (Some("<"), Some(operand)) => compare(Ordering::Less, operand)?,
            _ => {
                return Err(format!(
                    "{text:?} has none of the tests present, set, unset, true, false, in, matches, multipleOf, >, <"
                ));
            }
        };
        Ok(Self { fields, test })
    }
}

impl Predicate {
    /// `None` when a value is still a placeholder.
    pub fn is_met(&self, inputs: &Inputs<'_>) -> Option<bool> {
        let (mut passed, mut unresolved) = (false, false);
        for field in &self.fields {
            field.visit(inputs, &mut |value| {
                if inputs.placeholders && text::is_placeholder(value) {
                    unresolved = true;
                } else {
                    passed |= self.passes(field, value, inputs, &mut unresolved);
                }
            });
        }
        (passed || !unresolved).then_some(passed != matches!(self.test, Test::Unset))
    }

    pub fn none_is_met(predicates: &[Self], inputs: &Inputs<'_>) -> bool {
        predicates.iter().all(|predicate| predicate.is_met(inputs) == Some(false))
    }

    fn passes(&self, field: &Field, value: &str, inputs: &Inputs<'_>, unresolved: &mut bool) -> bool {
        match &self.test {
            Test::Present => true,
            Test::Set | Test::Unset => !value.trim().is_empty(),
            Test::Is(wanted) => {
                inputs.driver.read_boolean(field.keys().first().map_or("", String::as_str), value) == Some(*wanted)
            }
            Test::In(list) => list.iter().any(|item| item == value),
            Test::Matches(pattern) => pattern.0.is_match(value),
            Test::MultipleOf(step) => {
                let bytes = Size::new(value).bytes();
                *unresolved |= bytes.is_none();
                bytes.is_some_and(|bytes| bytes % step == 0)
            }
            Test::Compare(order, limit) => Size::new(value).compare(limit) == Some(*order),
            Test::CompareWith(order, other, factor) => {
                let mut limit = None;
                other.visit(inputs, &mut |other| limit = Size::new(other).bytes());
                let found =
                    Size::new(value).bytes().zip(limit).map(|(own, limit)| own.cmp(&limit.saturating_mul(*factor)));
                *unresolved |= found.is_none();
                found == Some(*order)
            }
        }
    }

    /// The path of the parameter that passes, or else of the first of its fields that is there.
    pub fn path(&self, inputs: &Inputs<'_>) -> FieldPath {
        let passing = self.fields.iter().filter(|field| matches!(field, Field::Key(_))).find_map(|field| {
            let (key, _) = field.parameters(inputs).find(|(_, value)| self.passes(field, value, inputs, &mut false))?;
            Some(FieldPath::parameter(key))
        });
        passing.or_else(|| self.fields.iter().find_map(|field| field.path(inputs))).unwrap_or_else(|| {
            match inputs.volume {
                Some(_) => path!["spec", "csi", "volumeAttributes"],
                None => path!["parameters"],
            }
        })
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &String> {
        let operand = if let Test::CompareWith(_, other, _) = &self.test { Some(other) } else { None };
        self.fields.iter().chain(operand).flat_map(Field::keys)
    }

    pub(super) fn reads_claim(&self) -> bool {
        use Field::{Annotation, BindingMode, Expansion, FsType, Joined, Key, MountOptions, Secret, Topologies};
        let of_class = |field: &Field| {
            matches!(field, Key(_) | Joined(_) | FsType | Secret(_))
                || matches!(field, MountOptions | BindingMode | Expansion | Topologies | Annotation(_))
        };
        !self.fields.iter().all(of_class) && !self.reads_volume()
    }

    pub(super) fn reads_volume(&self) -> bool {
        self.fields.iter().any(|field| matches!(field, Field::Volume(_)))
    }
}

impl Field {
    fn parse(word: &str) -> Result<Self, String> {
        Ok(match word {
            "class.fstype" => Self::FsType,
            "class.mountOptions" => Self::MountOptions,
            "class.volumeBindingMode" => Self::BindingMode,
            "class.allowVolumeExpansion" => Self::Expansion,
            "class.allowedTopologies" => Self::Topologies,
            "claim.accessModes" => Self::AccessModes,
            "claim.volumeMode" => Self::VolumeMode,
            "claim.size" => Self::Size,
            "claim.source" => Self::Source,
            "claim.sourceSize" => Self::SourceSize,
            "claim.attributesClass" => Self::AttributesClass,
            "claim.volumeType" => Self::VolumeType,
            _ if let Some(key) = word.strip_prefix("class.annotations.") => Self::Annotation(key.to_owned()),
            _ if let Some(keys) = word.strip_prefix("claim.expands.") => {
                Self::Expanded(keys.split('+').map(String::from).collect())
            }
            _ if let Some(field) = word.strip_prefix("volume.").and_then(VolumeField::parse) => Self::Volume(field),
            _ if word.contains('+') => Self::Joined(word.split('+').map(String::from).collect()),
            _ => match word.split_once('.') {
                Some(("secret", call)) if let Some(call) = reserved::CALLS.iter().find(|known| **known == call) => {
                    Self::Secret(call)
                }
                Some(("class" | "claim" | "secret" | "volume", _)) => {
                    return Err(format!("{word:?} is not a known field"));
                }
                _ => Self::Key(word.to_owned()),
            },
        })
    }

    fn keys(&self) -> &[String] {
        match self {
            Self::Key(key) => std::slice::from_ref(key),
            Self::Joined(keys) | Self::Expanded(keys) => keys,
            _ => &[],
        }
    }

    fn parameters<'a>(&self, inputs: &Inputs<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
        let Inputs { class, driver, .. } = *inputs;
        let of_key =
            move |key| class.parameters.iter().filter(move |(written, _)| driver.reads(written, String::as_str(key)));
        self.keys().iter().flat_map(of_key).map(|(written, value)| (written.as_str(), value.as_str()))
    }

    fn joined(&self, inputs: &Inputs<'_>) -> Option<String> {
        let values: Vec<_> = self.parameters(inputs).map(|(_, value)| value).collect();
        (!values.is_empty()).then(|| values.join("/"))
    }

    fn visit(&self, inputs: &Inputs<'_>, visit: &mut dyn FnMut(&str)) {
        let class = inputs.class;
        let value = match (self, inputs.claim) {
            (Self::Key(_), _) => return self.parameters(inputs).for_each(|(_, value)| visit(value)),
            (Self::Joined(_), _) => return self.joined(inputs).iter().for_each(|path| visit(path)),
            (Self::Expanded(_), Some(claim)) => {
                return self.joined(inputs).iter().for_each(|path| visit(&expanded(path, claim)));
            }
            (Self::Volume(field), _) => {
                let reads = |written: &str, key: &str| inputs.driver.reads(written, key);
                return inputs.volume.iter().flat_map(|volume| field.values(volume, reads)).for_each(visit);
            }
            (Self::FsType, _) => reserved::fstypes(class).next().map(|(_, value)| value),
            (Self::MountOptions, _) => {
                return class.mount_options.iter().flat_map(|line| line.split(',')).map(str::trim).for_each(visit);
            }
            (Self::BindingMode, _) => Some(class.binding_mode()),
            (Self::Expansion, _) => class.allow_volume_expansion.then_some("true"),
            (Self::Topologies, _) => class.allowed_topologies.first().map(|_| "true"),
            (Self::Annotation(key), _) => class.metadata.annotation(key),
            (Self::Secret(call), _) => reserved::secret_name_for(class, call),
            (_, None) => None,
            (Self::AccessModes, Some(claim)) => return claim.spec.access_modes.iter().for_each(|mode| visit(mode)),
            (Self::VolumeMode, Some(claim)) => Some(claim.volume_mode()),
            (Self::Size, Some(claim)) => Some(claim.size().text()),
            (Self::Source, Some(claim)) => claim.origin().map(|origin| match origin {
                Origin::Snapshot => "snapshot",
                Origin::Clone => "clone",
                Origin::Populator => "populator",
            }),
            (Self::SourceSize, _) => inputs.source_size.map(Size::text),
            (Self::AttributesClass, Some(claim)) => claim.spec.volume_attributes_class_name.as_deref(),
            (Self::VolumeType, Some(claim)) => {
                claim.metadata.annotation("volumeType").or(class.metadata.annotation("defaultVolumeType"))
            }
        };
        value.into_iter().for_each(visit);
    }

    fn path(&self, inputs: &Inputs<'_>) -> Option<FieldPath> {
        Some(match self {
            Self::Key(_) | Self::Joined(_) => FieldPath::parameter(self.parameters(inputs).last()?.0),
            Self::FsType => FieldPath::parameter(reserved::fstypes(inputs.class).next()?.0),
            Self::Secret(_) => return None,
            Self::MountOptions => path!["mountOptions"],
            Self::BindingMode => path!["volumeBindingMode"],
            Self::Expansion => path!["allowVolumeExpansion"],
            Self::Topologies => path!["allowedTopologies"],
            Self::Annotation(key) => path!["metadata", "annotations", key],
            Self::AccessModes => path!["spec", "accessModes"],
            Self::VolumeMode => path!["spec", "volumeMode"],
            Self::Size | Self::SourceSize => path!["spec", "resources", "requests", "storage"],
            Self::Source => path!["spec", inputs.claim?.source()?.0],
            Self::AttributesClass => path!["spec", "volumeAttributesClassName"],
            Self::VolumeType => path!["metadata", "annotations"],
            Self::Expanded(_) => path!["metadata", "name"],
            Self::Volume(field) => field.path(inputs.volume?, |written, key| inputs.driver.reads(written, key))?,
        })
    }
}

fn expanded(pattern: &str, claim: &Claim) -> String {
    let tokens = [
        (["${.PVC.name}", "${pvc.metadata.name}"], claim.metadata.name.as_str()),
        (["${.PVC.namespace}", "${pvc.metadata.namespace}"], &claim.metadata.namespace),
        (["${.PV.name}", "${pv.metadata.name}"], "pvc-00000000-0000-0000-0000-000000000000"),
    ];
    let replace = |text: String, ([one, other], name): ([&str; 2], &str)| text.replace(one, name).replace(other, name);
    tokens.into_iter().fold(pattern.to_owned(), replace)
}
