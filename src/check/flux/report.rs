//! One cluster's report, with every finding at its place in the repository.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::bootstrap::Bootstrap;
use super::document::Document;
use super::found::Found;
use super::trace::{self, Place, shown};
use super::tree::{State, Tree};
use super::{build_faults, survey, variable_faults};
use crate::check::input::{Input, InputFile};
use crate::check::locate;
use crate::engine::{Config, Engine};
use crate::model::{Kind, Object, Version, text};
use crate::output::{Record, Report};
use crate::path;
use crate::rules::release::{missing_dependency, missing_namespace, missing_source};
use crate::rules::{self, Stage};
use crate::view::Store;

const MAX_OMISSIONS: usize = 3;

/// `judge` runs the rules on objects, and `found` is what building has shown.
pub fn of<'t>(
    tree: &'t Tree,
    mut found: Vec<Found<'t>>,
    bootstrap: &Bootstrap,
    config: &Config,
    judge: &dyn Fn(Input) -> anyhow::Result<Report>,
) -> anyhow::Result<Report> {
    let (unlisted, mut input, mut documents) = (survey::unlisted(tree), Input::default(), HashMap::new());
    let evidence = survey::evidence(tree, &unlisted, bootstrap);
    found.extend(build_faults::unlisted_namespaces(tree, &unlisted, &evidence));
    input.evidence = Some(evidence);
    for unit in &tree.units {
        for document in unit.documents.iter() {
            let name = format!(
                "{}, built as object {}",
                shown(document.origin.as_deref().unwrap_or(Path::new(""))),
                documents.len()
            );
            input.add(InputFile::built(&name, document.text.clone()));
            documents.insert(name, (unit, document));
        }
    }
    let mut report = judge(input)?;
    let may_differ =
        |it: &Record| it.file.as_ref().and_then(|name| documents.get(name)).is_some_and(|(unit, _)| unit.may_differ());
    report.records.retain(|record| !may_differ(record));
    found.retain(|found| found.document.is_none() || !found.unit.may_differ());
    for record in report.records.iter_mut().chain(&mut report.exempted) {
        let Some((unit, document)) = record.file.as_ref().and_then(|name| documents.get(name)) else { continue };
        let omitted = record
            .related
            .iter()
            .filter(|id| tree.find(id).is_none())
            .find_map(|id| unlisted.get(&(id.kind, id.name.clone())));
        let place = match omitted {
            Some(omitted) => {
                record.fix = omitted.fix();
                Some(omitted.place())
            }
            None => trace::field(tree, unit, document, &record.field),
        };
        move_to(place, Some(document), record);
    }
    let own: Vec<_> = found.into_iter().filter_map(|found| record(found, tree, config)).collect();
    // What the rules make of such a field is a consequence.
    let reported = own.iter().filter(|it| it.exemption.is_none());
    let explained: HashSet<_> = reported.map(|it| (it.kind.clone(), it.name.clone(), it.path.clone())).collect();
    report.records.retain(|it| !explained.contains(&(it.kind.clone(), it.name.clone(), it.path.clone())));
    own.into_iter().for_each(|record| report.add(record));
    report.notes.extend(notes(tree));
    Ok(report)
}

fn record(Found { unit, document, finding, place }: Found<'_>, tree: &Tree, config: &Config) -> Option<Record> {
    let definition = tree.find(&unit.id).map(|(_, definition)| definition);
    let metas = [definition, document].map(|it| it.and_then(|it| it.meta()).unwrap_or_default());
    let namespaces = tree
        .documents()
        .filter(|it| it.kind == Kind::Namespace.name() && metas.iter().any(|meta| meta.namespace == it.name));
    let namespaces: Store = namespaces.filter_map(|it| Object::decode(Kind::Namespace, &it.content).ok()).collect();
    let engine = Engine::new(config, &namespaces, Version::CURRENT, Stage::File, crate::clock::now());
    let finding =
        engine.apply_policy(finding, &metas.each_ref()).unless_off().filter(|_| unit.spec["suspend"] != true)?;
    let mut record = Record::new(&Object::named(Kind::Kustomization, &unit.id.name), finding);
    record.namespace.clone_from(&unit.id.namespace);
    if let Some(document) = document {
        (record.kind, record.namespace, record.name) =
            (document.kind.clone(), document.namespace.clone(), document.name.clone());
    }
    move_to(place, document, &mut record);
    Some(record)
}

fn move_to(place: Option<Place>, document: Option<&Document>, record: &mut Record) {
    let Some(place) = place else { return };
    let kind = document.map_or(Kind::Kustomization, |it| it.id().map_or(Kind::Custom, |id| id.kind));
    let shows_value = record.field == path!["kind"]
        || rules::find(record.rule).is_ok_and(|rule| locate::shows_value(rule, &record.field, kind));
    locate::place(record, &shown(&place.file), &mut crate::yaml::Cursor::new(&place.text), place.span, shows_value);
}

/// A source, dependency or namespace that is missing is one finding, however many objects name it.
pub fn merge_same_cause(records: &mut Vec<Record>) {
    let rules = [missing_source::RULE.id, missing_dependency::RULE.id, missing_namespace::RULE.id];
    let mut others = HashMap::<_, Vec<_>>::new();
    records.retain(|it| {
        !rules.contains(&it.rule) || {
            let names = others.entry(it.message.clone()).or_default();
            names.push(format!("{}/{}", it.namespace, it.name));
            names.len() == 1
        }
    });
    for record in records {
        if let Some([_, rest @ ..]) = others.get(&record.message).map(Vec::as_slice).filter(|names| names.len() > 1) {
            record.message += &format!(" It also stops {}.", text::listed(rest.iter().map(String::as_str)));
        }
    }
}

fn notes(tree: &Tree) -> Vec<String> {
    let mut notes = Vec::new();
    for unit in &tree.units {
        match (&unit.state, &unit.source) {
            (State::OutOfReach(reason), Some(source)) => {
                notes.push(format!("Not built: the {} ({source}), as {reason}.", unit.id))
            }
            (State::OutOfReach(reason), None) => notes.push(format!("Not built: the {}, as {reason}.", unit.id)),
            (State::Built { build, .. }, _)
                if !build.inputs.omissions.is_empty() && !build.outcome.as_ref().is_err_and(|it| it.is_certain) =>
            {
                let how = match unit.is_unbuilt() {
                    true => "Not built, as it does not build",
                    false if unit.may_differ() => "Not checked, as its objects may differ",
                    false => "Built",
                };
                let (first, rest) = build.inputs.omissions.split_at(build.inputs.omissions.len().min(MAX_OMISSIONS));
                let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
                notes.push(format!("{how} without {}{more}: the {}.", first.join(", "), unit.id));
            }
            _ if unit.spec["suspend"] == true && unit.is_unbuilt() => {
                notes.push(format!("Not built: the suspended {}.", unit.id))
            }
            _ => {}
        }
    }
    let sets = tree.documents().filter(|document| document.kind == "ResourceSet");
    notes.extend(sets.map(|set| format!("Not built: the {}, whose objects come from templates.", set.shown())));
    let unknown = tree.units.iter().filter(|unit| unit.variables.is_partial).flat_map(|unit| unit.documents.iter());
    let unknown = text::listed(unknown.flat_map(variable_faults::public_undefined));
    notes.extend(
        (!unknown.is_empty())
            .then(|| format!("Not checked: the fields with these variables from outside the repository: {unknown}.")),
    );
    notes
}
