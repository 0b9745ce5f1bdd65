//! Traces an object from kustomize, a chart or an ApplicationSet back to the line to edit.

use super::kustomize::trace::Written;
use crate::check::location::{Place, has_word};
use crate::check::source::Source;
use crate::prelude::*;

pub enum Trace {
    /// The object is written in `origin`. The `editors` may change it, highest priority first.
    Written { built: String, origin: Option<PathBuf>, editors: Arc<[PathBuf]> },
    /// A chart in the repository renders it.
    Rendered { template: PathBuf, values: Vec<PathBuf> },
    /// An ApplicationSet generates it, perhaps from these files.
    Generated { set: Arc<Trace>, files: Vec<PathBuf> },
    /// The object is not in the repository. The nearest place is this field of another object.
    Within(Arc<Trace>, FieldPath),
}

impl Trace {
    /// `value` is the one that the field has in the end.
    pub fn place(&self, source: &Source, path: &FieldPath, value: Option<&str>) -> Option<Place> {
        match self {
            Self::Written { built, origin, editors } => {
                let editors = editors.iter().map(PathBuf::as_path).collect();
                Written { source, built, origin: origin.as_deref(), editors }.field(path)
            }
            Self::Rendered { template, values } => {
                let files = [&values[..], std::slice::from_ref(template)].concat();
                let setting = value.zip(path.keys().next_back());
                let setting = setting.and_then(|(value, key)| Place::of_setting(source, &files, key, value));
                setting.or_else(|| Place::in_template(source, template, path))
            }
            Self::Generated { set, files } => {
                let place = set.place(source, &path!["spec", "template"].join(path.clone()), value)?;
                let line =
                    place.text.get(place.span.key.start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
                let Some(value) = value.filter(|value| !has_word(line, value)) else { return Some(place) };
                let has_it = |_, line: &str| line.split_once(':').is_some_and(|(_, own)| has_word(own, value));
                let parameter = files.iter().chain([&place.file]).find_map(|file| Place::of_line(source, file, has_it));
                parameter.or(Some(place))
            }
            Self::Within(other, field) => other.place(source, field, None),
        }
    }
}
