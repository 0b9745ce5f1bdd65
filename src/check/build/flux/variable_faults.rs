//! Variables that have no value, cannot be read, or change a field's type.

use super::document::{Document, Variable, is_switched_off};
use super::subject::{Subject, one_for_many};
use super::trace;
use super::tree::{Tree, Unit};
use crate::check::build::BuildFinding;
use crate::check::location::Place;
use crate::prelude::*;
use crate::rules::repository::{build_failed, undefined_variable, variable_changes_type};

/// From this release of Flux an undefined variable fails the build.
const STRICT_SINCE: (u64, u64) = (2, 9);

/// How the whole cluster uses variables.
struct Usage<'t> {
    /// The files in which each variable is used without being defined.
    unresolved: HashMap<&'t str, HashSet<&'t Option<PathBuf>>>,
    /// For each file, the variables that are defined inline by any Kustomization that builds the file.
    inline: HashMap<&'t Option<PathBuf>, HashSet<&'t str>>,
    severity: Severity,
}

pub fn find(tree: &Tree) -> Vec<BuildFinding> {
    let usage = Usage::of(tree);
    let mut found = Vec::new();
    for (unit, document) in tree.applied() {
        found.extend(unreadable(tree, unit, document));
        found.extend(undefined(tree, unit, document, &usage));
        found.extend(changed_types(tree, unit, document));
    }
    let mut seen = HashSet::new();
    for unit in tree.units.iter().filter(|unit| unit.documents.iter().any(|it| !is_switched_off(&it.built))) {
        let refused = unit.variables.defined.iter().filter(|it| has_refused_name(it));
        let refused = refused.filter(|it| seen.insert((&it.defined_in, &it.name)));
        found.extend(refused.filter_map(|variable| refused_name(tree, unit, variable)));
    }
    found.extend(one_for_many(tree.units.iter().filter_map(|unit| Some((unit, never_filled(tree, unit)?))).collect()));
    found
}

impl<'t> Usage<'t> {
    fn of(tree: &'t Tree) -> Self {
        let (mut unresolved, mut inline) = (HashMap::<_, HashSet<_>>::new(), HashMap::<_, HashSet<_>>::new());
        for unit in &tree.units {
            let own = unit.variables.defined.iter().filter(|it| it.defined_in == unit.id).map(|it| it.name.as_str());
            for document in unit.documents.iter().filter(|document| document.built.contains("${")) {
                inline.entry(&document.origin).or_default().extend(own.clone());
                for name in &document.undefined {
                    unresolved.entry(name.as_str()).or_default().insert(&document.origin);
                }
            }
        }
        // `flux bootstrap` labels its namespace with the version that it installs.
        let labels = tree.documents().filter(|it| it.kind == "Namespace").map(|it| &it.content["metadata"]["labels"]);
        let mut versions = labels.filter(|labels| labels["app.kubernetes.io/part-of"] == "flux").filter_map(|labels| {
            semver::Version::parse(labels["app.kubernetes.io/version"].as_str()?.trim_start_matches('v')).ok()
        });
        let severity = Severity::deny_if(versions.any(|version| (version.major, version.minor) >= STRICT_SINCE));
        Self { unresolved, inline, severity }
    }

    /// The variable that was probably meant, if `name` is a typo.
    fn likely_meant<'n>(&'n self, name: &str, unit: &'n Unit) -> Option<&'n str> {
        let is_used = |name: &&str| unit.documents.iter().any(|it| it.built.contains(&format!("${{{name}}}")));
        let own = unit.variables.defined.iter().map(|it| it.name.as_str());
        let files = self.unresolved.get(name).map_or(0, HashSet::len);
        let mut commoner: Vec<_> =
            self.unresolved.iter().filter(|(_, it)| files == 1 && it.len() > 2).map(|(name, _)| *name).collect();
        commoner.sort_unstable();
        let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "").trim_end_matches('_').to_owned();
        let short = own.clone().find(|own| strsim::osa_distance(own, name) == 1 && !is_used(own));
        text::near_miss(name, own.chain(commoner).filter(|other| letters(other) != letters(name))).or(short)
    }
}

fn unreadable(tree: &Tree, unit: &Unit, document: &Document) -> Option<BuildFinding> {
    let (cause, words) = document.failure.as_ref()?;
    let field = field_with(document, words);
    // A password can contain `${`, usually without a `}` after it.
    let is_public = words.ends_with('}') && !may_be_secret(document, words);
    let at = if is_public { text::quoted(words) } else { format!("a \"${{\" in {field}") };
    let message = format!("Substitution fails at {at}, so Flux applies nothing from the {}: {cause}.", unit.id);
    let fix =
        "Write $${ to keep the text, or annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled.";
    let finding = Finding::new(&build_failed::RULE, Severity::Deny, field, message, fix);
    Subject::object(tree, unit, document).at(place_of(tree, unit, document, words, is_public), finding)
}

/// A key that Kubernetes accepts, but Flux does not.
fn has_refused_name(Variable { name, .. }: &Variable) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && (name.contains(['-', '.']) || name.starts_with(|c: char| c.is_ascii_digit()))
}

fn refused_name(tree: &Tree, unit: &Unit, variable: &Variable) -> Option<BuildFinding> {
    // In a Secret's .env file, a line without a name becomes a key, so the key may be secret.
    let is_private = variable.defined_in.kind == Kind::Secret;
    let key = if is_private { "A key".into() } else { format!("The key {}", text::quoted(&variable.name)) };
    let message = format!(
        "{key} of the {} is not a valid variable name, so Flux applies nothing from this Kustomization, even if \
         the key is unused.",
        variable.defined_in
    );
    let fix = "Use only letters, digits and underscores in the name, and do not start it with a digit.";
    let finding = Finding::new(&build_failed::RULE, Severity::Deny, path!["spec", "postBuild"], message, fix);
    let (owner, definition) = tree.find(&variable.defined_in)?;
    let mut place = trace::field(tree, owner, definition, &variable.field)?;
    place.span.value_end = None;
    Subject::kustomization(tree, unit).at(Some(if is_private { place.without_text() } else { place }), finding)
}

/// The document's undefined variables whose names are safe to print.
pub fn public_undefined(document: &Document) -> impl Iterator<Item = &str> {
    document.undefined.iter().map(String::as_str).filter(|name| !may_be_secret(document, &format!("${{{name}")))
}

/// Whether what looks like a variable may be a part of a secret value. `words` start with `${`.
fn may_be_secret(document: &Document, words: &str) -> bool {
    let holds_values = || matches!(field_with(document, words).keys().nth(1), Some("postBuild" | "patches"));
    document.kind == Kind::Secret.name()
        || document.built.contains("\nstringData:")
        || (document.kind == Kind::Kustomization.name() && holds_values())
}

fn place_of(tree: &Tree, unit: &Unit, document: &Document, words: &str, is_public: bool) -> Option<Place> {
    trace::words(tree, unit, document, words).map(|place| if is_public { place } else { place.without_text() })
}

/// One finding for each object, because a script or a dashboard can have dozens of undefined variables.
fn undefined(tree: &Tree, unit: &Unit, document: &Document, usage: &Usage<'_>) -> Option<BuildFinding> {
    // The descriptions in Flux's own CRDs show the syntax, and an upgrade of Flux replaces them.
    if document.kind == Kind::CustomResourceDefinition.name() && document.name.ends_with(".fluxcd.io") {
        return None;
    }
    let is_defined_by_others =
        |name: &str| usage.inline.get(&document.origin).is_some_and(|names| names.contains(name));
    let is_missing = |name: &&String| {
        !unit.variables.is_partial || is_defined_by_others(name) || usage.likely_meant(name, unit).is_some()
    };
    let missing: Vec<_> = document.undefined.iter().filter(is_missing).map(String::as_str).collect();
    let (first, severity) = (*missing.first()?, usage.severity.min(Severity::deny_if(!unit.variables.is_partial)));
    let hint = text::did_you_mean(usage.likely_meant(first, unit));
    let words = format!("${{{first}");
    let field = field_with(document, &words);
    let is_public = |name: &&str| {
        !may_be_secret(document, &format!("${{{name}"))
            || is_defined_by_others(name)
            || usage.likely_meant(name, unit).is_some()
    };
    let names = match text::listed(missing.iter().copied().filter(is_public)) {
        names if is_public(&first) => names,
        _ => format!("for the \"${{...}}\" in {field}"),
    };
    let message = format!(
        "The {} defines no variable {names}. With Flux 2.9 or later the build fails. \
         With older versions the value is empty.{hint}",
        unit.id
    );
    let fix = "Define it in postBuild, give it a default as in ${NAME:=value}, or write $${NAME} to keep the text.";
    let finding = Finding::new(&undefined_variable::RULE, severity, field, message, fix);
    // If the file works for other Kustomizations, or the typo is in an unused key, point at the variable's definition.
    let is_unused = |meant: &&str| unit.documents.iter().all(|it| !it.built.contains(&format!("${{{meant}")));
    let misspelt = usage.likely_meant(first, unit).filter(is_unused).and_then(|meant| unit.variables.get(meant));
    let definition = match misspelt.filter(|it| it.defined_in == unit.id) {
        Some(variable) if is_defined_by_others(first) => Some(variable.field.clone()),
        _ => is_defined_by_others(first).then(|| path!["spec", "postBuild", "substitute"]),
    };
    let definition =
        definition.zip(tree.find(&unit.id)).and_then(|(field, (parent, own))| trace::field(tree, parent, own, &field));
    let place = definition.or_else(|| place_of(tree, unit, document, &words, !may_be_secret(document, &words)));
    Subject::object(tree, unit, document).at(place, finding)
}

fn never_filled(tree: &Tree, unit: &Unit) -> Option<BuildFinding> {
    let is_checked =
        |document: &&Document| !unit.variables.is_on && !unit.spec.is_null() && document.text.contains("${");
    let (document, field) = unit.documents.iter().filter(is_checked).find_map(|document| {
        let is_storage = |field: &FieldPath| {
            let key = field.keys().next_back().unwrap_or_default();
            *field == path!["metadata", "name"]
                || ["storage", "storageClass", "storageClassName", "claimName"].contains(&key)
        };
        let field = find_field(&document.text, |field, value| {
            is_storage(field) && value.contains("${") && text::is_placeholder(value)
        });
        field.map(|field| (document, field))
    })?;
    let message = format!(
        "The {} defines no variable at all, so Flux does not substitute this one, even if it has a default.",
        unit.id
    );
    let finding =
        Finding::new(&undefined_variable::RULE, Severity::Warn, field, message, "Define a variable in its postBuild.");
    Subject::object(tree, unit, document).at_field(finding)
}

fn changed_types(tree: &Tree, unit: &Unit, document: &Document) -> Vec<BuildFinding> {
    let trees = (document.text != document.built)
        .then(|| [&document.built, &document.text].map(|text| yaml::single(text).ok().flatten()));
    let Some([Some(built), Some(applied)]) = trees else { return Vec::new() };
    let mut found = Vec::new();
    applied.walk(&mut |field, node| {
        let had_variable = || built.at(field).and_then(yaml::Node::written).is_some_and(|text| text.contains("${"));
        if ["a number", "a boolean"].contains(&node.type_name()) && takes_only_text(document, field) && had_variable() {
            let message = format!(
                "With its variable filled in, this is {}, but the API server accepts only a string. \
                 The build removes quotes before it fills in variables.",
                node.type_name()
            );
            let fix = "Put the quotes into the variable's value, as in IOPS: '\"3000\"', or write the value here.";
            let finding = Finding::new(&variable_changes_type::RULE, Severity::Deny, field.clone(), message, fix);
            let mut place = trace::field(tree, unit, document, field);
            // The line may be the variable's definition, and the number may be a PIN.
            place.iter_mut().for_each(|place| place.span.value_end = None);
            found.extend(Subject::object(tree, unit, document).at(place, finding));
        }
    });
    found
}

fn takes_only_text(document: &Document, field: &FieldPath) -> bool {
    let kind = document.id().map(|id| id.kind);
    let is_workload = kind.is_some_and(|kind| Kind::WORKLOADS.contains(&kind));
    match field.keys().collect::<Vec<_>>()[..] {
        ["metadata", "labels" | "annotations", _] => true,
        ["parameters", _] => {
            matches!(kind, Some(Kind::StorageClass | Kind::VolumeAttributesClass | Kind::VolumeSnapshotClass))
        }
        ["data" | "stringData", _] => matches!(kind, Some(Kind::ConfigMap | Kind::Secret)),
        ["spec", "postBuild", "substitute", _] | ["spec", "csi", "volumeAttributes", _] => kind.is_some(),
        [.., "env", "value"] | [.., "args" | "command"] | [.., "labels" | "annotations" | "nodeSelector", _] => {
            is_workload
        }
        _ => false,
    }
}

fn field_with(document: &Document, words: &str) -> FieldPath {
    find_field(&document.built, |_, value| value.contains(words)).unwrap_or_else(|| path!["metadata"])
}

fn find_field(text: &str, is_wanted: impl Fn(&FieldPath, &str) -> bool) -> Option<FieldPath> {
    let mut found = None;
    yaml::single(text).ok()??.walk(&mut |field, node| {
        if found.is_none() && node.written().is_some_and(|value| is_wanted(field, value)) {
            found = Some(field.clone());
        }
    });
    found
}
