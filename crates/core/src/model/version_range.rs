//! The versions of a chart that a release asks for.

use semver::{Prerelease, Version, VersionReq};

/// `sides_of` compares each term with every other, so we treat a longer range as unknown.
const MAX_BYTES: usize = 512;

pub struct VersionRange {
    alternatives: Vec<VersionReq>,
    /// In Flux, a range that names any pre-release admits all of them.
    has_pre_releases: bool,
}

/// A chart's version, with or without a leading `v`.
pub fn chart_version(text: &str) -> Option<Version> {
    Version::parse(text.trim_start_matches('v')).ok()
}

impl VersionRange {
    /// The range of a release that names no version.
    pub const ANY: &str = "*";

    pub fn parse(range: &str) -> Option<Self> {
        if range.len() > MAX_BYTES {
            return None;
        }
        let alternatives = range.split("||").map(requirement).collect::<Option<_>>()?;
        Some(Self { alternatives, has_pre_releases: range.contains('-') })
    }

    pub fn allows(&self, version: &Version) -> bool {
        let released = self.has_pre_releases.then(|| Version { pre: Prerelease::EMPTY, ..version.clone() });
        self.alternatives.iter().any(|wanted| std::iter::once(version).chain(&released).any(|one| wanted.matches(one)))
    }

    /// Whether the range allows a version older than `border`, and whether it allows `border` or a newer version.
    pub fn sides_of(&self, border: &Version) -> (bool, bool) {
        // Each stretch of allowed versions begins at zero, or at or just above a version that the range names.
        let named = self.alternatives.iter().flat_map(|wanted| &wanted.comparators).flat_map(|named| {
            let (major, minor, patch) = (named.major, named.minor.unwrap_or(0), named.patch.unwrap_or(0));
            [
                Version { pre: named.pre.clone(), ..Version::new(major, minor, patch) },
                Version::new(major, minor, patch.saturating_add(1)),
                Version::new(major, minor.saturating_add(1), 0),
                Version::new(major.saturating_add(1), 0, 0),
            ]
        });
        let allowed = named.chain([Version::new(0, 0, 0), border.clone()]).filter(|version| self.allows(version));
        allowed.fold((false, false), |(has_older, has_newer), version| {
            let is_older = Version::new(version.major, version.minor, version.patch) < *border;
            (has_older || is_older, has_newer || !is_older)
        })
    }
}

/// Flux's ranges differ from Cargo's. They join terms with spaces, accept `A - B` and a leading `v`, and treat a bare
/// version as an exact version.
fn requirement(range: &str) -> Option<VersionReq> {
    if ["*", "x", "*.*.*", "x.x.x"].contains(&range.trim()) {
        return Some(VersionReq::STAR);
    }
    let range = range.split_once(" - ").map_or(range.to_owned(), |(low, high)| format!(">={low} <={high}"));
    let (mut comparators, mut operator) = (Vec::new(), "");
    for word in range.split([' ', ',']).filter(|word| !word.is_empty()) {
        let (own, version) = word.split_at(word.find(|c| !"<>=~^!".contains(c)).unwrap_or(word.len()));
        operator = if own.is_empty() { operator } else { own };
        if !version.is_empty() {
            let operator = Some(std::mem::take(&mut operator)).filter(|operator| !operator.is_empty()).unwrap_or("=");
            comparators.push(format!("{operator}{}", version.trim_start_matches('v')));
        }
    }
    VersionReq::parse(&comparators.join(",")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(range: &str, version: &str) -> Option<bool> {
        Some(VersionRange::parse(range)?.allows(&chart_version(version)?))
    }

    #[test]
    fn ranges_read_as_in_flux() {
        for range in ["1.2.3", "v1.2.3", "1.x", "1.2", "~1.2.0", "^1", ">= 1.0.0 <2", "0.9 || 1.2.x", "1.0 - 1.2.3"] {
            assert_eq!(allows(range, "1.2.3"), Some(true), "{range}");
        }
        for range in ["1.2.0", "1.1.x", "~1.1", "^2", ">=1.0.0, <1.2.3", "0.9 || 2", "1.0 - 1.2.2"] {
            assert_eq!(allows(range, "v1.2.3"), Some(false), "{range}");
        }
        assert_eq!(allows(">=1.0.0-0", "1.2.3-rc.1"), Some(true));
        for range in ["${VERSION}", "latest", "sha256:0"] {
            assert_eq!(allows(range, "1.2.3"), None, "{range}");
        }
    }

    #[test]
    fn a_very_long_range_is_unknown() {
        assert_eq!(allows(&["1.2.3"; 50].join("||"), "1.2.3"), Some(true));
        assert_eq!(allows(&["1.2.3"; 500].join("||"), "1.2.3"), None);
    }
}
