//! Charts that lie in the repository itself. Nobody named them, so they must not make Helm reach outside it.

use super::package::Chart;
use crate::check::objects::Objects;
use crate::check::source::{Source, Walked};
use crate::prelude::*;

/// Helm has these built in, and fetches any other `$schema`.
const DRAFTS: [&str; 6] = ["", "draft-04/", "draft-06/", "draft-07/", "draft/2019-09/", "draft/2020-12/"];

/// The folders below `root` that releases name as a chart in a GitRepository, each with those releases.
pub fn find(source: &Source, root: &Path, objects: &Objects) -> BTreeMap<PathBuf, Vec<usize>> {
    let mut charts = BTreeMap::<_, Vec<_>>::new();
    for (index, release) in objects.releases() {
        let is_from_git = release.source().is_some_and(|(_, from)| from.kind == Kind::GitRepository.name());
        let path = release.written_chart().filter(|path| is_from_git && !path.is_empty());
        let folder = path.and_then(|path| source.real(&root.join(path.trim_start_matches('/'))).ok());
        if let Some(folder) =
            folder.filter(|folder| folder.starts_with(root) && source.is_file(&folder.join("Chart.yaml")))
        {
            charts.entry(folder).or_default().push(index);
        }
    }
    charts
}

pub fn load(source: &Source, folder: &Path, root: &Path) -> anyhow::Result<Chart> {
    // A link that leads out is not followed, as it may lead to all of this machine.
    let mut leaves = false;
    let mut stays_inside = |path: &Path| {
        leaves |= source.real(path).is_ok_and(|real| !real.starts_with(root));
        !leaves
    };
    for Walked { path, is_file, .. } in source.walk(folder, true, &mut stays_inside) {
        is_file.with_context(|| source.shown(&path))?;
    }
    ensure!(!leaves, "it has a link that leaves the repository");
    let chart = Chart::load(source, folder)?;
    let refers_out = chart.family().iter().any(|chart| chart.schema.as_ref().is_some_and(refers_elsewhere));
    ensure!(
        !refers_out,
        "a values.schema.json refers to another file or a URL; name the chart with --chart to allow that"
    );
    Ok(chart)
}

fn refers_elsewhere(schema: &Value) -> bool {
    let is_draft = |url: &str| {
        let path =
            ["http://json-schema.org/", "https://json-schema.org/"].iter().find_map(|host| url.strip_prefix(host));
        path.and_then(|path| path.trim_end_matches('#').strip_suffix("schema"))
            .is_some_and(|draft| DRAFTS.contains(&draft))
    };
    json::descendants(schema).any(|(key, value)| match (key, value.as_str()) {
        ("$ref" | "$dynamicRef" | "$recursiveRef", Some(target)) => !target.starts_with('#'),
        ("$schema", Some(url)) => !is_draft(url),
        _ => false,
    })
}
