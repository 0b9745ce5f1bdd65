use std::sync::LazyLock;

use regex_lite::Regex;

use crate::rules::prelude::*;
use crate::rules::shared::chart_source::repository;

pub static RULE: Rule = Rule {
    id: "invalid-chart-version",
    summary: "The chart's `version` is not a SemVer version or range",
    severities: Severities::Warn,
    effect: Effect::SourceNotReady,
    traits: &[],
    explanation: "Flux finds no chart in a HelmRepository if the version is `latest`, a digest or four numbers. Flux \
        before 2.7 also finds no chart in an OCI registry if the version has a leading zero. Flux ignores the version \
        of a chart from Git or a bucket.",
    example: Example(&[
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts, namespace: shop}}\n",
        CHART_RELEASE,
        "      version: latest # bad\n      version: 1.x # good\n",
    ]),
};

pub(super) const CHECKS: &[Check] = &[Check::Release(check)];

/// The constraints that Masterminds/semver accepts. Flux uses that library.
static RANGE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let version = r"v?[0-9xX*]+(\.[0-9xX*]+){0,2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?";
    let term = format!(r"(=|!=|>=?|<=?|=>|=<|~>?|\^)?\s*{version}(\s+-\s+{version})?");
    let all_of = format!(r"\s*{term}((\s+|\s*,\s*){term})*\s*");
    Regex::new(&format!(r"^{all_of}(\|\|{all_of})*$")).ok()
});

/// No real range is longer, and the time to match grows with the length.
const LONGEST: usize = 256;

fn check(release: &Release, cx: &Context<'_>, out: &mut Findings<'_>) {
    let is_used = release.source().is_some_and(|(_, source)| source.kind == Kind::HelmRepository.name());
    let version = release.chart_version().and_then(|version| cx.value(version).present());
    let Some(version) = version.filter(|it| is_used && it.len() <= LONGEST) else {
        return;
    };
    let numbers = || version.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default().split('.');
    let has_leading_zero = numbers().all(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
        && numbers().any(|number| number.len() > 1 && number.starts_with('0'));
    let (problem, fix) = if RANGE.as_ref().is_some_and(|range| !range.is_match(version)) {
        (
            "is not a SemVer version or range, so Flux finds no chart",
            "Write a version such as 1.2.3 or 1.x, or \"*\" for the newest.",
        )
    } else if has_leading_zero && repository(release, cx).is_some_and(|(_, repository)| repository.has_oci_type()) {
        (
            "has a leading zero, which SemVer forbids, so Flux before 2.7 finds no such tag",
            "Use a version without a leading zero, or name the tag in an OCIRepository and refer to it in chartRef.",
        )
    } else {
        return;
    };
    let message = format!("The version {} {problem}.", text::quoted(version));
    out.warn(path!["spec", "chart", "spec", "version"], message, fix).variant(version);
}
