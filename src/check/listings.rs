//! Entries of a `kustomization.yaml` that name a file which is not there.

use std::path::{Component, Path};

use super::disclosure::file_name;
use super::layout::submodules;
use crate::model::text::{is_placeholder, quoted};
use crate::model::{Kind, Object};
use crate::output::{Excerpt, Record};
use crate::path;
use crate::rules::repository::build_failed;
use crate::rules::{Finding, Findings};
use crate::yaml::{self, Cursor, Node};

/// Words in the name of a folder whose files are copied to another place before they are built.
const SCAFFOLDS: [&str; 8] =
    ["template", "templates", "scaffold", "scaffolds", "scaffolding", "skeleton", "boilerplate", "cookiecutter"];

/// Each finding with its record, as it has no manifest through which to find its place later.
pub fn absent_files(name: &str, text: &str, folder: &Path) -> Vec<(Finding, Record)> {
    let Ok(Some(root)) = yaml::single(text) else { return Vec::new() };
    let mut findings = Vec::new();
    for field in ["resources", "bases", "components", "patches", "patchesStrategicMerge", "patchesJson6902"] {
        for (index, entry) in root.get(&[field]).map_or(&[][..], Node::items).iter().enumerate() {
            let (listed, path) = match entry.written() {
                Some(listed) => (listed, path![field, index]),
                None => (entry.text_at(&["path"]), path![field, index, "path"]),
            };
            let is_absent = is_local(listed) && folder.join(listed).symlink_metadata().is_err();
            if is_absent && !(listed.starts_with("..") && is_scaffold(name)) && !is_in_absent_submodule(folder, listed)
            {
                Findings::new(&build_failed::RULE, &mut findings).warn(
                    path,
                    format!(
                        "There is no {}, so Kustomize cannot build this folder unless something makes it first.",
                        quoted(file_name(listed))
                    ),
                    "Correct or remove the entry, or add the file.",
                );
            }
        }
    }
    findings.sort_by_key(|finding| root.span_of(&finding.path).key.start);
    let subject = Object::named(Kind::Kustomization, &folder.file_name().unwrap_or_default().to_string_lossy());
    let mut cursor = Cursor::new(text);
    let place = |finding: Finding| {
        let span = root.span_of(&finding.path);
        let listed = root.at(&finding.path).and_then(Node::written).unwrap_or_default();
        let position = cursor.advance_to(span.key.start);
        let (text, marked) = cursor.excerpt(span, file_name(listed) == listed);
        let excerpt = Some(Excerpt { column: position.column, text, marked });
        let record = Record::new(&subject, finding.clone());
        (finding, Record { file: Some(name.into()), line: Some(position.line), excerpt, ..record })
    };
    findings.into_iter().map(place).collect()
}

/// Only the folders below the current one count, as the repository itself may have such a name.
fn is_scaffold(file: &str) -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    let file = Path::new(file).strip_prefix(here).map_or(file.into(), Path::to_string_lossy).to_lowercase();
    // `app-template` is a chart.
    file.replace("app-template", "").split(|c: char| !c.is_alphanumeric()).any(|word| SCAFFOLDS.contains(&word))
}

fn is_in_absent_submodule(folder: &Path, listed: &str) -> bool {
    let mut target = folder.to_owned();
    for step in Path::new(listed).components() {
        if step == Component::ParentDir {
            target.pop();
        } else {
            target.push(step);
        }
    }
    let mut modules = folder
        .ancestors()
        .flat_map(|above| submodules(&above.join(".gitmodules")).into_iter().map(|path| above.join(path)));
    modules.any(|module| target.starts_with(&module) && module.read_dir().map_or(true, |mut it| it.next().is_none()))
}

/// Not a URL, a repository such as `github.com/team/base`, or an inline patch.
fn is_local(entry: &str) -> bool {
    let is_host = |first: &str| first.trim_start_matches('.').contains('.');
    let is_remote = entry.contains([':', '?', '\n']) || entry.split_once('/').is_some_and(|(first, _)| is_host(first));
    !entry.is_empty() && !is_remote && !is_placeholder(entry)
}
