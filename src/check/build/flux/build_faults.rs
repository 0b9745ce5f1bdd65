//! What keeps a Kustomization from being built or applied at all.

use super::document::Document;
use super::generators::named_artifacts;
use super::sources::BOOTSTRAP_NAME;
use super::subject::Subject;
use super::survey::UnlistedObjects;
use super::tree::{State, Tree, Unit};
use crate::check::build::BuildFinding;
use crate::check::build::evidence::Evidence;
use crate::prelude::*;
use crate::rules::release::{missing_namespace, missing_source};
use crate::rules::repository::{build_failed, namespace_not_given};
use crate::rules::stuck::missing_path;

pub fn find(tree: &Tree, unit: &Unit) -> Option<BuildFinding> {
    [misspelt_source, lost_path, failed_build, lacks_namespace].into_iter().find_map(|find| find(tree, unit))
}

/// A source that is not in the repository may be created at bootstrap. But if its name is nearly that of another
/// source, it is probably a typo.
fn misspelt_source(tree: &Tree, unit: &Unit) -> Option<BuildFinding> {
    let source = unit.source.as_ref().filter(|source| tree.find(source).is_none())?;
    // If the Kustomization was built, a generator creates its ExternalArtifact, perhaps from a pattern.
    (source.kind != Kind::ExternalArtifact || matches!(unit.state, State::OutOfReach(_))).then_some(())?;
    let bootstrap = ObjectRef::new(source.kind, BOOTSTRAP_NAME, BOOTSTRAP_NAME);
    let written = tree.documents().filter(|it| it.kind == source.kind.name()).filter_map(Document::id);
    let known: Vec<_> = named_artifacts(tree).chain([bootstrap]).chain(written).collect();
    let siblings = known.iter().filter(|id| (id.kind, &id.namespace) == (source.kind, &source.namespace));
    let meant =
        text::near_miss(&source.name, siblings.map(|id| id.name.as_str())).filter(|_| !known.contains(source))?;
    let message = format!("The {source} does not exist.{}", text::did_you_mean(Some(meant)));
    let field = path!["spec", "sourceRef", "name"];
    let mut finding = Finding::new(&missing_source::RULE, Severity::Warn, field, message, "Correct the name.");
    finding.involving(source.clone());
    Subject::kustomization(tree, unit).at_field(finding)
}

/// Reports each namespace that objects use, but whose file no kustomization lists.
pub fn unlisted_namespaces(tree: &Tree, unlisted: &UnlistedObjects, evidence: &Evidence) -> Vec<BuildFinding> {
    let mut seen = HashSet::new();
    let find = |(unit, document): (&Unit, &Document)| {
        let id = ObjectRef::new(Kind::Namespace, "", &document.namespace);
        let omitted = unlisted.get(&(id.kind, id.name.clone()))?;
        // The rule itself reports a targetNamespace.
        let is_target = unit.spec["targetNamespace"] == *id.name;
        if is_target || tree.find(&id).is_some() || evidence.created_elsewhere.contains(&id) {
            return None;
        }
        let message = format!("The {id} does not exist, so Flux applies nothing from the {}.", unit.id);
        let field = path!["metadata", "namespace"];
        let finding = Finding::new(&missing_namespace::RULE, Severity::Warn, field, message, omitted.fix(tree));
        Subject::object(tree, unit, document).at(Some(omitted.place(tree)), finding)
    };
    tree.applied().filter(|(_, document)| seen.insert(&document.namespace)).filter_map(find).collect()
}

fn lost_path(tree: &Tree, unit: &Unit) -> Option<BuildFinding> {
    let State::MissingPath(near) = &unit.state else { return None };
    let (path, source) = (text::quoted(unit.spec["path"].as_str()?), unit.source.as_ref()?);
    let hint = text::did_you_mean(near.as_ref().map(|near| format!("./{near}")).as_deref());
    let message =
        format!("There is no folder {path} in the {source}, so Flux applies nothing from this Kustomization.{hint}");
    let fix = "Correct the path, or restore the folder. A folder that .sourceignore excludes is not in the source.";
    let finding = Finding::new(&missing_path::RULE, Severity::Deny, path!["spec", "path"], message, fix);
    Subject::kustomization(tree, unit).at_field(finding)
}

fn failed_build(tree: &Tree, unit: &Unit) -> Option<BuildFinding> {
    let fault = unit.build()?.outcome.as_ref().err().filter(|fault| !fault.is_doubtful)?;
    let message = format!("The build fails, so Flux applies nothing from this Kustomization: {}.", fault.cause);
    let is_generated = unit.build()?.inputs.kustomizations.is_empty() && fault.field.0.is_empty();
    let fix = match is_generated {
        true => {
            "The folder has no kustomization.yaml, so Flux reads every YAML file in it as a manifest. \
             Fix this file, or exclude it in .sourceignore."
        }
        false => "Fix or remove what is named here.",
    };
    let own_field = Some(fault.field.clone()).filter(|field| fault.file.is_none() && field.starts_with("spec"));
    let field = own_field.unwrap_or(path!["spec", "path"]);
    let finding = Finding::new(&build_failed::RULE, Severity::Deny, field, message, fix);
    let subject = Subject::kustomization(tree, unit);
    match fault.place(&tree.source) {
        Some(place) => subject.at(Some(place), finding),
        None => subject.at_field(finding),
    }
}

/// Checks only the kinds that we know. Only a cluster can say whether another kind is namespaced.
fn lacks_namespace(tree: &Tree, unit: &Unit) -> Option<BuildFinding> {
    let mut documents = unit.documents.iter().filter(|it| it.namespace.is_empty() && !unit.spec.is_null());
    let document = documents.find(|it| it.id().is_some_and(|id| id.kind.is_namespaced()))?;
    let message = format!(
        "The object has no namespace, and the {} sets none, so Flux applies nothing from that Kustomization.",
        unit.id
    );
    let fix = "Set metadata.namespace, or targetNamespace in the Kustomization.";
    let finding =
        Finding::new(&namespace_not_given::RULE, Severity::Deny, path!["metadata", "namespace"], message, fix);
    Subject::object(tree, unit, document).at_field(finding)
}
