//! One object of a build, after substitution.

use super::envsubst::{self, Lookup};
use crate::check::build::kustomize::Built;
use crate::model::Meta;
use crate::prelude::*;

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";
const ALLOWANCE_MIB: usize = 16;

pub struct Document {
    /// As kustomize printed it.
    pub built: String,
    /// As Flux applies it.
    pub text: String,
    pub origin: Option<PathBuf>,
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Only for the kinds that affect other builds.
    pub content: Value,
    pub undefined: Vec<String>,
    /// Why Flux cannot substitute it, and the text at fault.
    pub failure: Option<(&'static str, String)>,
}

/// What a Kustomization's `postBuild` defines.
#[derive(Clone, Default, PartialEq)]
pub struct Variables {
    /// Later ones win.
    pub defined: Vec<Variable>,
    /// Whether some variables come from an object that is not in the repository.
    pub is_partial: bool,
    /// With no variable at all, Flux leaves the text alone.
    pub is_on: bool,
}

#[derive(Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    /// `None` for a value from a Secret, which is never read.
    pub value: Option<String>,
    pub defined_in: ObjectRef,
    pub field: FieldPath,
}

impl Variables {
    /// `find` gives the content of a ConfigMap or Secret.
    pub fn of<'c>(id: &ObjectRef, spec: &Value, find: impl Fn(&ObjectRef) -> Option<&'c Value>) -> Self {
        let (post_build, mut variables) = (&spec["postBuild"], Self::default());
        for source in items(&post_build["substituteFrom"]) {
            let kind = if source["kind"] == "Secret" { Kind::Secret } else { Kind::ConfigMap };
            let from = ObjectRef::new(kind, &id.namespace, source["name"].as_str().unwrap_or_default());
            match find(&from) {
                Some(object) => {
                    ["data", "stringData"].into_iter().for_each(|key| variables.add(&from, path![key], &object[key]))
                }
                None => variables.is_partial = true,
            }
        }
        variables.add(id, path!["spec", "postBuild", "substitute"], &post_build["substitute"]);
        variables.is_on =
            variables.is_partial || !variables.defined.is_empty() || post_build["substituteStrategy"] == "Always";
        variables
    }

    fn add(&mut self, from: &ObjectRef, at: FieldPath, values: &Value) {
        for (name, value) in values.as_object().into_iter().flatten() {
            let text = if value.is_null() {
                String::new()
            } else {
                value.as_str().map_or_else(|| value.to_string(), String::from)
            };
            let value = (from.kind != Kind::Secret && !text.starts_with("ENC[")).then(|| text.replace('\n', ""));
            self.defined.push(Variable {
                name: name.clone(),
                value,
                defined_in: from.clone(),
                field: at.join(path![name]),
            });
        }
    }

    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.defined.iter().rev().find(|variable| variable.name == name)
    }

    pub fn lookup(&self, name: &str) -> Lookup<'_> {
        self.get(name)
            .map_or(Lookup::Undefined, |variable| variable.value.as_deref().map_or(Lookup::Secret, Lookup::Value))
    }
}

/// How many bytes variables may still add to a cluster's objects. The limit works like the one for YAML aliases.
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(ALLOWANCE_MIB << 20)
    }
}

impl Allowance {
    pub fn spend_on(&mut self, document: Document) -> anyhow::Result<Document> {
        self.0 = (self.0 + 5 * document.built.len()).checked_sub(document.text.len()).with_context(|| {
            format!("variables expand past the limit of {ALLOWANCE_MIB} MiB plus four times the objects' size")
        })?;
        Ok(document)
    }
}

/// Whether the object's label or annotation tells Flux not to substitute in it.
pub fn is_switched_off(built: &str) -> bool {
    built.lines().any(|line| line.trim() == format!("{SWITCH}: disabled") && !line.starts_with("     "))
}

impl Document {
    pub fn new(built: &Built, variables: &Variables) -> Self {
        let (mut text, mut undefined, mut failure) = (built.text.clone(), Vec::new(), None);
        if variables.is_on && text.contains('$') && !is_switched_off(&built.text) {
            match envsubst::substitute(&built.text, &|name| variables.lookup(name)) {
                Ok(done) if done.text != text && yaml::single(&done.text).is_err() => {
                    failure = Some(("with its variables filled in, it is no longer YAML", "${".into()));
                }
                Ok(done) => (text, undefined) = (done.text, done.undefined),
                Err(envsubst::Error::TooLarge) => {
                    failure = Some(("its variables add more than the limit of 4 MiB to one object", "${".into()));
                }
                Err(envsubst::Error::Unreadable(rest)) => {
                    let start = rest.split_inclusive(['}', ' ', '\n']).next().unwrap_or_default().trim();
                    let replaces = start.trim_start_matches(|c: char| c.is_alphanumeric() || "${_".contains(c));
                    let cause = match replaces.starts_with('/') && replaces.ends_with('}') {
                        true => "Flux needs a second slash, as in ${NAME/old/new} or ${NAME/old/}",
                        false => "this is not a variable that Flux can read",
                    };
                    failure = Some((cause, start.into()));
                }
            }
        }
        undefined.sort_unstable();
        undefined.dedup();
        let root = yaml::single(&text).ok().flatten();
        let field = |keys: &[&str]| root.as_ref().map(|root| root.text_at(keys).to_owned()).unwrap_or_default();
        let (group, kind) =
            (field(&["apiVersion"]).rsplit_once('/').unwrap_or_default().0.to_owned(), field(&["kind"]));
        let steers = group.ends_with(".fluxcd.io")
            || (group.is_empty() && ["ConfigMap", "Secret", "Namespace"].contains(&&*kind));
        let content = root.as_ref().filter(|_| steers).map(yaml::Node::to_json).unwrap_or_default();
        let (namespace, name) = (field(&["metadata", "namespace"]), field(&["metadata", "name"]));
        drop(root);
        Self {
            built: built.text.clone(),
            text,
            origin: built.origin.clone(),
            group,
            kind,
            namespace,
            name,
            content,
            undefined,
            failure,
        }
    }

    /// `None` for a kind that no rule knows.
    pub fn id(&self) -> Option<ObjectRef> {
        let kind = Kind::find(&self.group, &self.kind)?;
        Some(ObjectRef::new(kind, if kind.is_namespaced() { &self.namespace } else { "" }, &self.name))
    }

    pub fn object(&self) -> Option<Object> {
        Some(yaml::decode(self.id()?.kind, &yaml::single(&self.text).ok()??)?.0)
    }

    pub fn meta(&self) -> Option<Meta> {
        let metadata = yaml::single(&self.text).ok()??.get(&["metadata"])?.to_json();
        serde_json::from_value(metadata).ok()
    }

    pub fn shown(&self) -> String {
        crate::model::text::object(&crate::model::text::printable(&self.kind), &self.namespace, &self.name)
    }
}
