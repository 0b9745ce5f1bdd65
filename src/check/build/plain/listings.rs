//! Entries of a `kustomization.yaml` that name a file which is not there.

use std::path::Component;

use crate::check::build::BuildFinding;
use crate::check::location;
use crate::check::objects::InputFile;
use crate::check::source::Source;
use crate::prelude::*;
use crate::rules::disclosure::file_name;
use crate::rules::repository::build_failed;

/// Words in the name of a folder whose files are copied to another place before they are built.
const SCAFFOLDS: [&str; 8] =
    ["template", "templates", "scaffold", "scaffolds", "scaffolding", "skeleton", "boilerplate", "cookiecutter"];

pub fn absent_files(source: &Source, InputFile { name, text, folder, .. }: &InputFile) -> Vec<BuildFinding> {
    let Ok(Some(root)) = yaml::single(text) else { return Vec::new() };
    let mut findings = Vec::new();
    for field in ["resources", "bases", "components", "patches", "patchesStrategicMerge", "patchesJson6902"] {
        for (index, entry) in root.get(&[field]).map_or(&[][..], Node::items).iter().enumerate() {
            let (listed, path) = match entry.written() {
                Some(listed) => (listed, path![field, index]),
                None => (entry.text_at(&["path"]), path![field, index, "path"]),
            };
            let is_absent = is_local(listed) && source.entry(&folder.join(listed)).is_none();
            if is_absent
                && !(listed.starts_with("..") && is_scaffold(source, name))
                && !is_in_absent_submodule(source, folder, listed)
            {
                Findings::new(&build_failed::RULE, &mut findings).warn(
                    path,
                    format!(
                        "There is no {}, so Kustomize cannot build this folder unless something creates that \
                         file first.",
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
        let location = location::of(name, &mut cursor, span, file_name(listed) == listed);
        BuildFinding { finding: Finding { location, ..finding.on(&subject) }, exempting: Vec::new() }
    };
    findings.into_iter().map(place).collect()
}

/// Only the folders below the current one count, as the repository itself may have such a name.
fn is_scaffold(source: &Source, file: &str) -> bool {
    let file = source.shown(Path::new(file)).to_lowercase().replace(&CONVENTIONS.generic_chart.name, "");
    file.split(|c: char| !c.is_alphanumeric()).any(|word| SCAFFOLDS.contains(&word))
}

fn is_in_absent_submodule(source: &Source, folder: &Path, listed: &str) -> bool {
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
        .flat_map(|above| source.submodules(&above.join(".gitmodules")).into_iter().map(|path| above.join(path)));
    let is_empty = |module: &Path| {
        let mut has_any = false;
        source.walk(module, false, &mut |_| {
            has_any = true;
            false
        });
        !has_any
    };
    modules.any(|module| target.starts_with(&module) && is_empty(&module))
}

/// Not a URL, a repository such as `github.com/team/base`, or an inline patch.
fn is_local(entry: &str) -> bool {
    let is_host = |first: &str| first.trim_start_matches('.').contains('.');
    let is_remote = entry.contains([':', '?', '\n']) || entry.split_once('/').is_some_and(|(first, _)| is_host(first));
    !entry.is_empty() && !is_remote && !is_placeholder(entry)
}
