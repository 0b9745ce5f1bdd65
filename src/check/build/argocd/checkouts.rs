//! Finds the local folder for a `repoURL`.

use std::sync::OnceLock;

use crate::check::build::kustomize::artifact::Artifact;
use crate::check::build::repository::Checkout;
use crate::check::source::Source;
use crate::prelude::*;

pub struct Checkouts<'a> {
    source: &'a Source,
    pub own: Artifact,
    /// The repository's remotes, in the form of [`normalized`].
    remotes: HashSet<String>,
    /// Each is read when an Application first names it.
    others: Vec<(String, &'a Path, OnceLock<Artifact>)>,
}

impl<'a> Checkouts<'a> {
    pub fn new(source: &'a Source, root: &Path, others: &'a [Checkout]) -> Self {
        let others = others.iter().map(|it| (normalized(&it.name), &*it.folder, OnceLock::new())).collect();
        Self { source, own: Artifact::scan_with_links(source, root), remotes: remotes(source, root), others }
    }

    /// A repository of the same name on another host counts as this repository, if this one has `path`. If this one has
    /// no remote, any repository counts on the same condition.
    pub fn find(&self, url: &str, path: &str) -> Option<&Artifact> {
        let url = normalized(url);
        if let Some((_, folder, artifact)) = self.others.iter().find(|(own, ..)| *own == url) {
            return Some(artifact.get_or_init(|| Artifact::scan_with_links(self.source, folder)));
        }
        let has_path = || !path.is_empty() && (self.own.is_folder(path) || self.own.file(path).is_some());
        let is_mirror = |own: &String| own.split_once('/').map(|it| it.1) == url.split_once('/').map(|it| it.1);
        let may_be_own = self.remotes.is_empty() || self.remotes.iter().any(is_mirror);
        (self.remotes.contains(&url) || (may_be_own && has_path())).then_some(&self.own)
    }

    pub fn unused(&self) -> impl Iterator<Item = String> {
        self.others.iter().filter(|(.., artifact)| artifact.get().is_none()).map(|(url, ..)| quoted(url))
    }
}

/// `host/owner/name`, the same over HTTPS and SSH, and without credentials.
pub fn normalized(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let rest = url.split_once("://").map_or(&*url, |(_, rest)| rest);
    let rest = rest.rsplit('@').next().unwrap_or(rest).split(['?', '#']).next().unwrap_or_default();
    let (host, path) = rest.split_once([':', '/']).unwrap_or((rest, ""));
    let is_port =
        |first: &str| url.contains("://") && rest[host.len()..].starts_with(':') && first.parse::<u16>().is_ok();
    let path = path.split_once('/').filter(|(first, _)| is_port(first)).map_or(path, |(_, path)| path);
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git"))
}

/// Reads Git's config file directly, because running `git` in a checkout could run commands from its settings.
fn remotes(source: &Source, root: &Path) -> HashSet<String> {
    let own = source.git_root(root).unwrap_or(root).join(".git");
    // In a worktree or a submodule, `.git` is a file that leads to the folder.
    let led_to = |text: String| Some(own.with_file_name(text.strip_prefix("gitdir:")?.trim()));
    let folder = source.regular_text(&own).and_then(led_to).unwrap_or(own.clone());
    let shared = source.regular_text(&folder.join("commondir")).unwrap_or_default();
    let config = source.regular_text(&folder.join(shared.trim()).join("config")).unwrap_or_default();
    let sections = config.split("\n[").filter(|section| section.trim_start_matches('[').starts_with("remote "));
    let settings = sections.flat_map(str::lines).filter_map(|line| line.split_once('='));
    let urls = settings.filter(|(key, _)| key.trim() == "url").map(|(_, url)| url.trim().trim_matches('"'));
    // Skip the origin of a local clone, which does not identify the repository.
    urls.filter(|url| url.contains(':') && !url.starts_with("file:")).map(normalized).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_repository_has_one_name() {
        for url in [
            "https://git.example/Team/ops.git",
            "https://robot:hunter2@git.example:8443/team/ops/",
            "git@git.example:team/ops.git",
            "ssh://git@git.example:2222/team/ops",
        ] {
            assert_eq!(normalized(url), "git.example/team/ops", "{url}");
        }
    }
}
