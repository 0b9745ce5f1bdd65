//! The ExternalArtifacts that source-watcher creates from an ArtifactGenerator.

use glob::Pattern;
use regex_lite::Regex;

use super::document::Document;
use super::tree::Tree;
use crate::check::build::kustomize::artifact::{Artifact, join};
use crate::check::build::kustomize::exclusions::PATH_RULES;
use crate::prelude::*;

/// Each `{name}` of a `pathPattern`, with its text in one folder's path.
pub type Captures = Vec<(String, String)>;

pub fn all(tree: &Tree) -> impl Iterator<Item = &Document> {
    tree.documents().filter(|document| document.kind == "ArtifactGenerator")
}

/// The generator's entries, each with the ExternalArtifact that it creates.
pub fn artifacts<'g>(
    generator: &'g Document,
    captures: &'g [(String, String)],
) -> impl Iterator<Item = (ObjectRef, &'g Value)> {
    items(&generator.content["spec"]["artifacts"]).iter().filter_map(move |artifact| {
        let field = |key: &str| Some(filled(artifact[key].as_str()?, captures).to_lowercase());
        let namespace = field("namespace").filter(|it| !it.is_empty()).unwrap_or_else(|| generator.namespace.clone());
        Some((ObjectRef::new(Kind::ExternalArtifact, &namespace, &field("name")?), artifact))
    })
}

/// The ExternalArtifacts whose names have no `{capture}`.
pub fn named_artifacts(tree: &Tree) -> impl Iterator<Item = ObjectRef> {
    all(tree).flat_map(|generator| artifacts(generator, &[])).map(|(id, _)| id).filter(|id| !id.name.contains('{'))
}

pub fn filled(text: &str, captures: &[(String, String)]) -> String {
    captures.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
}

/// The captures of each folder that a pattern such as `apps/{app}` matches.
pub fn matches(pattern: &str, source: &Artifact) -> Option<Vec<Captures>> {
    let capture = Regex::new(r"\{\w+\}").ok()?;
    let literals: Vec<_> = capture.split(pattern).map(regex_lite::escape).collect();
    let matcher = Regex::new(&format!("^{}$", literals.join("([^/]+)"))).ok()?;
    let depth = pattern.matches('/').count();
    let folders = source.below("").filter_map(|(path, _)| path.get(..path.match_indices('/').nth(depth)?.0));
    let of_folder = |folder| {
        let found = matcher.captures(folder)?;
        let pairs = capture.find_iter(pattern).zip(found.iter().skip(1).flatten());
        Some(pairs.map(|(name, value)| (name.as_str().to_owned(), value.as_str().to_owned())).collect())
    };
    Some(BTreeSet::from_iter(folders).into_iter().filter_map(of_folder).collect())
}

/// One entry of `copy`, with its paths from the roots of the source and of the artifact.
pub struct CopyStep<'g> {
    pub from: String,
    pub to: String,
    pub entry: &'g Value,
}

impl CopyStep<'_> {
    pub fn apply(&self, source: &Artifact, made: &mut Artifact) {
        if self.try_apply(source, made).is_none() {
            made.set_unknown(join("", &self.to).unwrap_or_default());
        }
    }

    /// `None` where we cannot tell what is copied.
    fn try_apply(&self, source: &Artifact, made: &mut Artifact) -> Option<()> {
        let (from, strategy) = (join("", &self.from)?, &self.entry["strategy"]);
        let is_glob = |text: &str| text.contains(['*', '?', '[', ']']);
        let base = from.split('/').take_while(|name| !is_glob(name)).collect::<Vec<_>>().join("/");
        // `glob` does not read `{a,b}`.
        let excluded = items(&self.entry["exclude"]).iter().map(|it| it.as_str().filter(|it| !it.contains('{')));
        let excluded = excluded.map(|it| Pattern::new(it?).ok()).collect::<Option<Vec<_>>>()?;
        (strategy != "Extract" && !source.is_unknown(&base)).then_some(())?;
        let name = from.rsplit('/').next().unwrap_or_default();
        let mut put = |at: String, file: Option<_>| match file {
            Some(file) if strategy != "Merge" || made.file(&at).is_none() => made.insert(at, file),
            _ => made.set_unknown(at),
        };
        if let Some(file) = source.file(&from) {
            let at = join(&self.to, if self.to.is_empty() || self.to.ends_with('/') { name } else { "" })?;
            if !is_excluded(&from, &excluded) {
                put(at, Some(file));
            }
            return Some(());
        }
        // To Go's `fs.Glob`, `**` is `*`, and a folder that matches is copied whole.
        let (pattern, depth) = (Pattern::new(&from.replace("**", "*")).ok()?, from.matches('/').count());
        let files = source.below(&base).map(|(path, file)| (path, Some(file)));
        for (path, file) in files.chain(source.unknown_below(&base).map(|path| (path, None))) {
            let whole = join(&base, path)?;
            let matched = whole.match_indices('/').nth(depth).map_or(&*whole, |(end, _)| &whole[..end]);
            let inside = match from.strip_suffix("/**") {
                _ if !is_glob(&from) => join(name, path)?,
                _ if !pattern.matches_with(matched, PATH_RULES) => continue,
                Some(folder) if folder == base => path.to_owned(),
                _ => whole.clone(),
            };
            let mut paths = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
            if !paths.any(|it| is_excluded(it, &excluded) || is_excluded(&format!("{base}/{it}"), &excluded)) {
                put(join(&self.to, &inside)?, file);
            }
        }
        Some(())
    }
}

/// A pattern without a slash matches a name at any depth.
fn is_excluded(path: &str, patterns: &[Pattern]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    patterns.iter().any(|it| it.matches_with(if it.as_str().contains('/') { path } else { name }, PATH_RULES))
}
