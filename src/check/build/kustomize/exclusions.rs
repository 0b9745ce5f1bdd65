//! What source-controller leaves out of an artifact.

use glob::{MatchOptions, Pattern};

const ALWAYS: &str = ".git/\n.gitignore\n.gitmodules\n.gitattributes";
/// These apply only while there is no pattern of the user's own.
const BY_DEFAULT: &str = "*.jpg\n*.jpeg\n*.gif\n*.png\n*.wmv\n*.flv\n*.tar.gz\n*.zip\n.github/\n.circleci/\n.travis.yml
.gitlab-ci.yml\nappveyor.yml\n.drone.yml\ncloudbuild.yaml\ncodeship-services.yml\ncodeship-steps.yml\n.goreleaser.yml
.sops.yaml\n.flux.yaml";

pub const PATH_RULES: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: false };

pub struct Exclusions(Vec<Line>);

struct Line {
    pattern: Pattern,
    is_for_folders: bool,
    includes: bool,
}

impl Exclusions {
    /// Each text has gitignore's syntax, and applies below its folder.
    pub fn new<'t>(texts: impl Iterator<Item = (&'t str, &'t str)>) -> Self {
        let own: Vec<_> = texts.flat_map(|(folder, text)| lines(folder, text)).collect();
        let defaults = lines("", if own.is_empty() { BY_DEFAULT } else { "" });
        Self(lines("", ALWAYS).chain(defaults).chain(own).collect())
    }

    /// The last line that matches the file or a folder above it decides, so unlike in git a file in an excluded
    /// folder can be included again.
    pub fn excludes(&self, file: &str) -> bool {
        let folders = file.match_indices('/').filter_map(|(end, _)| file.get(..end));
        let matches = |line: &&Line| {
            let mut paths = folders.clone().chain((!line.is_for_folders).then_some(file));
            paths.any(|path| line.pattern.matches_with(path, PATH_RULES))
        };
        self.0.iter().rev().find(matches).is_some_and(|line| !line.includes)
    }
}

fn lines<'t>(folder: &'t str, text: &'t str) -> impl Iterator<Item = Line> + 't {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(move |line| {
        let (includes, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
        let (is_for_folders, line) = line.strip_suffix('/').map_or((false, line), |rest| (true, rest));
        let anywhere = if line.contains('/') { "" } else { "**/" };
        let pattern = format!("{}/{anywhere}{}", Pattern::escape(folder), line.trim_start_matches('/'));
        Some(Line { pattern: Pattern::new(pattern.trim_start_matches('/')).ok()?, is_for_folders, includes })
    })
}
