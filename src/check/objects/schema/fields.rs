//! Compares a tree with a shape.

use super::shapes::{Shape, Strays};
use super::syntax::{self, Syntax};
use super::{edits, refuse, require};
use crate::model::Size;
use crate::prelude::*;
use crate::rules::disclosure;
use crate::rules::files::{duplicate_key, invalid_field, unknown_field};
use crate::yaml::{Entry, Scalar, Value};

pub fn check(object: &Node<'_>, shape: &'static Shape, at: FieldPath, findings: &mut Vec<Finding>) {
    let sources = ["csi", "nfs", "hostPath", "local"].into_iter();
    let unused = sources.filter(|source| object.get(&["spec", source]).is_none()).collect();
    Walk { root: shape, unused, depth: at.0.len(), path: at, findings }.node(object, shape);
}

struct Walk<'f> {
    root: &'static Shape,
    /// The sources that the PV does not have. We never suggest moving a misplaced field into them.
    unused: Vec<&'static str>,
    /// The length of the root's path.
    depth: usize,
    path: FieldPath,
    findings: &'f mut Vec<Finding>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node<'_>, shape: &Shape) {
        match (shape, &node.value) {
            (Shape::Any, _) | (_, Value::Scalar(Scalar::Null, _)) => {}
            (Shape::Needs(keys, parts), _) => {
                if self.is_valid(node, parts) {
                    keys.iter().for_each(|key| {
                        require(node, &self.path, &[*key], "Add it, with a value that is not empty.", self.findings)
                    });
                }
            }
            (Shape::Meets(constraint, parts), _) => {
                if self.is_valid(node, parts) {
                    constraint(node, &self.path, self.findings);
                }
            }
            (Shape::Size | Shape::Quantity, Value::Scalar(Scalar::Integer(_) | Scalar::Float(_), _)) => {
                self.text(&node.to_json().to_string(), shape);
            }
            _ if node.type_name() != shape.type_name() => self.wrong_type(node, shape),
            (Shape::Count | Shape::FileMode, _) => self.number(node, shape),
            (Shape::List(item), Value::List(items)) => {
                for (index, node) in items.iter().enumerate() {
                    self.inside(index.into(), |walk| walk.node(node, item));
                }
            }
            (_, Value::Map(entries)) => entries.iter().for_each(|entry| self.entry(entry, shape)),
            (_, Value::Scalar(_, value)) => self.text(value, shape),
            (_, Value::List(_)) => {}
        }
    }

    fn is_valid(&mut self, node: &Node<'_>, shape: &Shape) -> bool {
        let before = self.findings.len();
        self.node(node, shape);
        self.findings.len() == before
    }

    fn inside(&mut self, step: Step, visit: impl FnOnce(&mut Self)) {
        self.path.0.push(step);
        visit(self);
        self.path.0.pop();
    }

    fn entry(&mut self, entry: &Entry<'_>, parent: &Shape) {
        let known = parent.fields().iter().find(|(name, _)| *name == entry.key);
        let step = known.map_or_else(|| entry.key.to_string().into(), |(name, _)| Step::from(*name));
        self.inside(step, |walk| {
            if entry.is_repeated && (known.is_some() || !matches!(parent, Shape::Open(..))) {
                Findings::new(&duplicate_key::RULE, walk.findings).warn(
                    walk.path.clone(),
                    format!(
                        "{} is given more than once. kubectl and Helm keep only this one, and Kustomize \
                         refuses the file.",
                        quoted(&entry.key)
                    ),
                    "Keep one of them. If a new object starts here, put a --- line before it.",
                );
            }
            match (known, parent) {
                (Some((_, shape)), _) => walk.node(&entry.node, shape),
                (None, Shape::Fields(_)) => walk.unknown(entry, parent),
                (None, Shape::Open(_, strays)) => walk.stray(entry, parent, strays),
                // Kustomize's directives never reach the server.
                (None, Shape::Keyed(keys, _)) if !(keys.accepts)(&entry.key) && !entry.key.starts_with('$') => {
                    walk.malformed(&entry.key, keys);
                }
                (None, Shape::Keyed(_, values) | Shape::Map(values)) => walk.node(&entry.node, values),
                (None, _) => {}
            }
        });
    }

    fn unknown(&mut self, entry: &Entry<'_>, parent: &Shape) {
        let key = &*entry.key;
        let is_top = self.path.0.len() == self.depth + 1;
        let names = parent.fields().iter().map(|(name, _)| *name);
        // `requests` takes any resource. A null, Kustomize's directives and SOPS's record never reach the server.
        if names.clone().eq(["storage"]) || entry.node.is_null() || key.starts_with('$') || (is_top && key == "sops") {
            return;
        }
        let extends = |name: &&str| {
            let (name, key) = (name.to_lowercase(), key.to_lowercase());
            key.len() > 5 && (name.starts_with(&key) || name.ends_with(&key))
        };
        let nearest = text::near_miss(key, names.clone()).or_else(|| names.clone().find(extends));
        let is_class = self.root.home_of("provisioner").is_some();
        let home = self.root.home_outside(&self.unused, key);
        let edit = match &home {
            Some(home) => edits::reindent(entry, &self.path, self.depth, self.root, home),
            None => edits::rename(entry, &self.path, parent),
        };
        let fix = match (home.as_deref(), nearest) {
            (Some([_]), _) => format!("Move {key} to the top level, beside metadata."),
            (Some([parents @ .., _]), _) => format!("Move {key} under {}.", parents.join(".")),
            (_, Some(nearest)) => format!("Write {nearest}."),
            _ if is_class && is_top && key == "spec" => {
                "A StorageClass has no spec: move its fields to the top level.".into()
            }
            _ if parent.home_of("volumeAttributes").is_some_and(|home| home.len() == 1) => {
                "If it is a setting of the driver, move it under volumeAttributes. Otherwise remove it.".into()
            }
            _ if is_class && is_top => {
                "If it is a setting of the driver, move it under parameters. Otherwise remove it.".into()
            }
            _ => format!("Remove it. The fields here are {}.", names.collect::<Vec<_>>().join(", ")),
        };
        self.no_such_field(key, nearest, Fix::new(fix).safely(edit));
    }

    fn stray(&mut self, entry: &Entry<'_>, parent: &Shape, strays: &Strays) {
        let key = &*entry.key;
        let home = strays.iter().find(|(keys, _)| keys.contains(&key));
        match (home, text::near_miss(key, parent.fields().iter().map(|(name, _)| *name))) {
            _ if entry.node.is_null() => {}
            (Some((_, home)), _) => self.no_such_field(key, None, format!("{key} belongs {home}.").into()),
            (None, Some(nearest)) => {
                let fix = Fix::new(format!("Write {nearest}.")).safely(edits::rename(entry, &self.path, parent));
                self.no_such_field(key, Some(nearest), fix);
            }
            (None, None) => {}
        }
    }

    fn no_such_field(&mut self, key: &str, nearest: Option<&str>, fix: Fix) {
        let message = format!(
            "There is no field {} here, so kubectl refuses the object and other clients drop the field.{}",
            quoted(key),
            text::did_you_mean(nearest)
        );
        Findings::new(&unknown_field::RULE, self.findings).deny(self.path.clone(), message, fix);
    }

    fn wrong_type(&mut self, node: &Node<'_>, shape: &Shape) {
        let key = match self.path.0.last() {
            Some(Step::Key(key)) => key.to_string(),
            _ => String::new(),
        };
        let lead = if key.is_empty() { String::new() } else { format!("{}: ", text::yaml(&key)) };
        let is_misplaced =
            (self.depth, self.path.0.len()) == (0, 2) && self.root.home_of(&key).is_some_and(|home| home.len() == 1);
        let is_private = disclosure::may_be_credential(&self.path);
        let (actual, expected) = (node.type_name(), shape.type_name());
        let fix = match (shape, &node.value) {
            _ if is_misplaced => format!("Move {key} to the top level, beside metadata."),
            (Shape::List(_), Value::Scalar(..)) if is_private => format!("Make it a list: {lead}[...]"),
            (_, Value::Scalar(..)) if is_private && expected == "a string" => format!("Quote it: {lead}\"...\""),
            (Shape::Bool, Value::Scalar(_, word)) => format!("Write {lead}{}", text::intent(word).unwrap_or(true)),
            (Shape::Count | Shape::FileMode, Value::Scalar(_, word)) if word.parse::<u32>().is_ok() => {
                format!("Remove the quotes: {lead}{word}")
            }
            (Shape::Count | Shape::FileMode, Value::Scalar(..)) => "Write a whole number, with no quotes.".into(),
            (Shape::List(item), Value::Scalar(_, word)) if item.type_name() == "a string" => {
                format!("Write {lead}[{}]", text::yaml(word))
            }
            (_, Value::Scalar(Scalar::Bool(value), _)) if expected == "a string" => {
                format!("Quote it: {lead}\"{value}\"")
            }
            (_, Value::Scalar(_, word)) if expected == "a string" => format!("Quote it: {lead}{}", text::yaml(word)),
            _ => format!("Make it {expected}; check the indentation and any leading dash."),
        };
        let message = format!("{} is {actual}, but the API server accepts only {expected} there.", self.path);
        let fix = self.setting(fix, edits::retyped(node, shape).filter(|_| !is_misplaced));
        Findings::new(&invalid_field::RULE, self.findings).deny(self.path.clone(), message, fix);
    }

    fn text(&mut self, value: &str, shape: &Shape) {
        match shape {
            // A required field that is empty is reported as missing.
            Shape::Size if value.is_empty() => {}
            Shape::Size if Size::new(value).nanos().is_some_and(|nanos| nanos <= 0) => {
                self.invalid(format!("The size {} is not above zero", quoted(value)), "Request a size such as 10Gi.");
            }
            Shape::Size | Shape::Quantity if Size::new(value).nanos().is_none() => self.no_quantity(value),
            Shape::OneOf(known) if !known.contains(&value) => {
                let choices = known.join(", ");
                let choices = choices.trim_end_matches(", ");
                let fix = match text::near_miss(value, known.iter().copied()) {
                    Some(nearest) => format!("Did you mean {nearest}?"),
                    None => format!("Use one of {choices}."),
                };
                let fix = self.setting(fix, text::sure_miss(value, known.iter().copied()).filter(|it| !it.is_empty()));
                self.invalid(format!("{} is not one of {choices}", quoted(value)), fix);
            }
            Shape::ClassName if value == "-" => self.invalid(
                "\"-\" is a convention of some charts' values and not a valid name".into(),
                "Write \"\" for no class, or leave the field out for the default class.",
            ),
            Shape::ClassName => self.text(value, &Shape::Form(&syntax::NAME)),
            Shape::Form(_) if value.is_empty() && matches!(self.path.0.last(), Some(Step::Key(_))) => {}
            Shape::Form(syntax) if !(syntax.accepts)(value) => self.malformed(value, syntax),
            _ => {}
        }
    }

    fn malformed(&mut self, text: &str, syntax: &Syntax) {
        let shown = if disclosure::may_be_credential(&self.path) { "This".into() } else { quoted(text) };
        self.invalid(format!("{shown} is not {}", syntax.what), syntax.fix);
    }

    fn number(&mut self, node: &Node<'_>, shape: &Shape) {
        let (number, word) = (node.to_json().as_f64().unwrap_or_default(), node.written().unwrap_or_default());
        if number < 0.0 || number.fract() != 0.0 {
            self.invalid(
                format!("{word} is not a whole number from zero up"),
                "Write a whole number that is 0 or more.",
            );
        } else if matches!(shape, Shape::FileMode) && number > f64::from(0o777) {
            let fix = match u32::from_str_radix(word, 8) {
                Ok(mode @ ..=0o777) => {
                    format!("Write 0{word}, as the leading zero makes it octal. In JSON, write {mode}.")
                }
                _ => "Write a mode such as 0644.".into(),
            };
            self.invalid(format!("The mode {word} is above 0777, which is 511 in decimal"), fix);
        }
    }

    fn no_quantity(&mut self, value: &str) {
        let (number, unit) = value.split_at(value.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(0));
        let unit = unit.trim().chars().next().map(|c| c.to_ascii_uppercase()).filter(|c| "KMGTP".contains(*c));
        let meant = unit.filter(|_| !number.is_empty()).map_or("10Gi".into(), |unit| format!("{number}{unit}i"));
        let is_sure =
            [meant.clone(), format!("{meant}B")].iter().any(|it| it.eq_ignore_ascii_case(&value.replace(' ', "")));
        let is_sure = is_sure && Size::new(&*meant).nanos().is_some();
        let fix = self.setting(format!("Write a size such as {meant}."), is_sure.then_some(meant));
        self.invalid(format!("{} is not a quantity", quoted(value)), fix);
    }

    /// A fix that gives the field the value that was surely meant, if there is one.
    fn setting(&self, summary: String, meant: Option<impl Into<serde_json::Value>>) -> Fix {
        Fix::new(summary).safely(meant.map(|value| Edit::set(self.path.clone(), value)))
    }

    fn invalid(&mut self, problem: String, fix: impl Into<Fix>) {
        let keys: Vec<_> = self.path.keys().collect();
        if let ["spec", "volumeClaimTemplates", "metadata", "labels" | "annotations" | "finalizers", ..] = keys[..] {
            let message = format!("{problem}. Kubernetes stores the StatefulSet, and then refuses its PVCs.");
            Findings::new(&invalid_field::RULE, self.findings).warn(self.path.clone(), message, fix);
        } else {
            refuse(self.path.clone(), problem, fix, self.findings);
        }
    }
}
