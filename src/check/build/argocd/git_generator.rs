//! An ApplicationSet's `git` generator: one set of parameters for each folder or file that matches.

use super::checkouts::{Checkouts, normalized as normalized_url};
use super::parameters::Parameters;
use super::pattern::Pattern;
use super::templates::normalized;
use crate::check::objects::installs::references::text;
use crate::check::source::Source;
use crate::prelude::*;

pub fn run(source: &Source, checkouts: &Checkouts<'_>, generator: &Value) -> anyhow::Result<Vec<Parameters>> {
    let is_of_files = items(&generator["directories"]).is_empty();
    let entries = items(&generator[if is_of_files { "files" } else { "directories" }]);
    let first = entries.first().map_or("", |entry| text(&entry["path"]));
    let literal = first.split('/').take_while(|name| !name.contains(['*', '?', '['])).collect::<Vec<_>>().join("/");
    let url = text(&generator["repoURL"]);
    let artifact = checkouts.find(url, &literal).with_context(|| {
        format!(
            "its generator reads {}, which is not this repository; give a checkout with --source",
            quoted(&normalized_url(url))
        )
    })?;
    let compile = if is_of_files { Pattern::greedy } else { Pattern::by_name };
    let patterns: Vec<_> = entries.iter().map(|it| (compile(text(&it["path"])), it["exclude"] == true)).collect();
    let is_chosen = |path: &str| {
        let mut matching = patterns.iter().filter(|(pattern, _)| pattern.matches(path)).peekable();
        matching.peek().is_some() && matching.all(|(_, excludes)| !excludes)
    };
    let of_path = |folder: &str, file: Option<&str>| {
        let name = folder.rsplit('/').next().unwrap_or(folder);
        let segments = Vec::from_iter(folder.split('/'));
        let own = json!({"path": {
            "path": folder, "basename": name, "basenameNormalized": normalized(name), "segments": segments,
            "filename": file, "filenameNormalized": file.map(normalized),
        }});
        generator["pathParamPrefix"]
            .as_str()
            .filter(|it| !it.is_empty())
            .map_or(own.clone(), |prefix| json!({prefix: own}))
    };
    if !is_of_files {
        let folders = artifact.below("").flat_map(|(path, _)| path.match_indices('/').map(|(end, _)| &path[..end]));
        let is_hidden = |folder: &str| folder.split('/').any(|name| name.starts_with('.'));
        let chosen = BTreeSet::from_iter(folders).into_iter().filter(|it| !is_hidden(it) && is_chosen(it));
        return Ok(chosen.map(|folder| Parameters::of(of_path(folder, None))).collect());
    }
    let mut all = Vec::new();
    for (path, file) in artifact.below("").filter(|(path, _)| is_chosen(path)) {
        let content = source.text(file).ok().and_then(|text| Some(yaml::single(&text).ok()?.map(|it| it.to_json())));
        let content = content.with_context(|| format!("its generator's file {} does not parse", quoted(path)))?;
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        let place = Parameters { files: vec![file.to_owned()], ..Parameters::of(of_path(folder, Some(name))) };
        let content = content.unwrap_or(json!({}));
        let objects = content.as_array().map_or(std::slice::from_ref(&content), Vec::as_slice);
        all.extend(objects.iter().map(|object| Parameters::of(object.clone()).under(&place)));
    }
    Ok(all)
}
