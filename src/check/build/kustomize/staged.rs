//! A staged build, read back: the YAML that kustomize is about to parse.

use std::fs;

use super::staging::{BuildError, Inputs};
use crate::prelude::*;

const KUSTOMIZATION: &str = "kustomization.yaml";
const GENERATORS: [&str; 2] = ["configMapGenerator", "secretGenerator"];

/// A staged kustomization, whose keys are in lower case.
#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    pub kustomization: Value,
}

/// What we find wrong ourselves in a staged file, an inline patch or a literal.
pub struct Flaw {
    pub fault: BuildError,
    /// kustomize has no limits, so we enforce ours. For any other flaw, kustomize decides whether the build fails.
    pub is_over_limit: bool,
}

pub fn folders(root: &Path) -> anyhow::Result<Vec<Folder>> {
    let folder = |path: PathBuf| {
        Ok(Folder { kustomization: serde_json::from_slice(&fs::read(path.join(KUSTOMIZATION))?)?, path })
    };
    listed(root)?.into_iter().map(folder).collect()
}

/// A file that we have staged. The user's own are read through the source.
pub fn read(file: &Path) -> anyhow::Result<String> {
    yaml::read_text(fs::File::open(file)?)
}

fn listed(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    paths.sort_unstable();
    Ok(paths)
}

/// The file of the repository that the last staged name in the text stands for.
pub fn named_file(text: &str, inputs: &Inputs) -> Option<PathBuf> {
    inputs.files.get(named_number(text)?).cloned()
}

pub fn named_number(text: &str) -> Option<usize> {
    let number = |after: &str| after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    text.split("staged-").skip(1).filter_map(number).last()
}

/// The kustomization that the build starts from.
pub fn top(inputs: &Inputs) -> Option<PathBuf> {
    inputs.kustomizations.last().map(|(file, _)| file.clone())
}

impl Folder {
    pub fn save(&self) -> std::io::Result<()> {
        fs::write(self.path.join(KUSTOMIZATION), yaml::from_json(&self.kustomization))
    }

    pub fn files(&self) -> anyhow::Result<Vec<PathBuf>> {
        listed(&self.path)
    }

    pub fn flaws(&self, inputs: &Inputs) -> anyhow::Result<Vec<Flaw>> {
        let origin = |path: &Path| named_file(&path.file_name()?.to_string_lossy(), inputs);
        let own = || origin(&self.path).or_else(|| top(inputs));
        let (mut flaws, opaque) = (Vec::new(), self.files_of_generators());
        for file in self.files()? {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if name != KUSTOMIZATION && !opaque.contains(&*name) {
                flaws.extend(flaw_in(&read(&file)?, origin(&file)));
            }
        }
        let patches = ["patches", "patchesjson6902"].iter().flat_map(|key| items(&self.kustomization[key]));
        for patch in patches.filter_map(|entry| entry["patch"].as_str()) {
            let flaw = flaw_in(patch, own());
            flaws.extend(flaw.map(|Flaw { fault, is_over_limit }| {
                let cause = format!("in an inline patch, {}", fault.cause);
                Flaw { fault: BuildError { cause, line: None, field: path!["patches"], ..fault }, is_over_limit }
            }));
        }
        flaws.extend(self.literal_without_value().map(|field| {
            let (cause, file) = ("this literal is not written as key=value".into(), own());
            Flaw { fault: BuildError { cause, file, field, ..BuildError::default() }, is_over_limit: false }
        }));
        Ok(flaws)
    }

    fn literal_without_value(&self) -> Option<FieldPath> {
        GENERATORS.into_iter().find_map(|key| {
            items(&self.kustomization[key.to_lowercase()]).iter().enumerate().find_map(|(generator, it)| {
                let is_wrong = |literal: &Value| literal.as_str().is_some_and(|text| text.find('=').unwrap_or(0) == 0);
                Some(path![key, generator, "literals", items(&it["literals"]).iter().position(is_wrong)?])
            })
        })
    }

    /// kustomize does not parse these as YAML.
    fn files_of_generators(&self) -> HashSet<&str> {
        let generators = GENERATORS.iter().flat_map(|key| items(&self.kustomization[key.to_lowercase()]));
        let files = generators.flat_map(|it| items(&it["files"]).iter().chain(items(&it["envs"])).chain([&it["env"]]));
        files.filter_map(|entry| entry.as_str()?.rsplit('=').next()).collect()
    }
}

fn flaw_in(text: &str, file: Option<PathBuf>) -> Option<Flaw> {
    let mut repeated = None;
    let parsed =
        yaml::documents(text, |document| repeated = repeated.take().or_else(|| repeated_key(document.node, false)));
    let is_over_limit = parsed.as_ref().is_err_and(|error| error.is_over_limit);
    let (offset, cause) = parsed.err().map(|error| (error.offset, error.cause)).or(repeated)?;
    let line = Some(yaml::Cursor::new(text).advance_to(offset).line);
    Some(Flaw { fault: BuildError { cause, file, line, ..BuildError::default() }, is_over_limit })
}

/// Where the first one is, and what to say of it. In a Secret's data, text that has lost its quotes can become a key.
fn repeated_key(node: &yaml::Node<'_>, is_private: bool) -> Option<(usize, String)> {
    let Some(entry) = node.entries().iter().filter(|it| it.is_repeated).min_by_key(|it| it.key_span.start) else {
        let values = node.entries().iter().map(|it| (&it.node, ["data", "stringData"].contains(&&*it.key)));
        let mut children = values.chain(node.items().iter().map(|item| (item, false)));
        return children.find_map(|(child, is_data)| repeated_key(child, is_private || is_data));
    };
    let key = if is_private { "a key".into() } else { format!("the key {}", text::quoted(&entry.key)) };
    let has_two_objects = node.entry("apiVersion").is_some_and(|it| it.is_repeated);
    let hint = if has_two_objects { ", so a line with --- is probably missing between two objects" } else { "" };
    Some((entry.key_span.start, format!("{key} is already defined in this map{hint}")))
}
