//! Checks each file of tests/cases as a whole cluster.

use std::fs;

use crate::support::{Finding, check, check_over, repository};

fn header<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim)
}

/// `deny`, `warn`, `stuck`, or `None` for a case that must have no finding.
fn expected(text: &str) -> Option<&str> {
    match header(text, "# expect:").or(header(text, "# outcome:")) {
        Some("allow" | "fine") => None,
        verdict @ Some("deny" | "warn" | "stuck") => verdict,
        other => panic!("{other:?} is no verdict, in:\n{text}"),
    }
}

fn is_of_the_named_rule(text: &str, finding: &Finding) -> bool {
    header(text, "# rule:") == Some(&finding.rule)
}

fn mentions(text: &str) -> impl Iterator<Item = &str> {
    header(text, "# mention:").unwrap_or_default().split('|')
}

/// Returns the wrong result, if any. The case's finding may be on any object, and may be a warning.
fn oversight(text: &str) -> Option<String> {
    let flags = ["--kube-version", header(text, "# kubernetes:").unwrap_or("1.34")];
    let checked = match text.rsplit_once("\n---\n").filter(|_| header(text, "# update:").is_some()) {
        Some((stored, change)) => check_over(stored, &flags, change),
        None => check(&[&flags[..], &["--whole-cluster"]].concat(), text),
    };
    let is_found = checked.findings.iter().filter(|finding| is_of_the_named_rule(text, finding)).any(|finding| {
        let said = [&finding.message, &finding.fix, &finding.path].map(|part| part.to_lowercase());
        mentions(text).any(|word| said.iter().any(|part| part.contains(&word.to_lowercase())))
    });
    let is_right = match expected(text) {
        None => checked.findings.is_empty() && checked.output.success(),
        Some("deny") => is_found && checked.output.code != Some(2),
        Some(_) => is_found && checked.output.success(),
    };
    (!is_right).then(|| format!("{checked:#?}"))
}

/// Returns the wrong result, if any, for the last document of a case.
fn mistake(text: &str) -> Option<String> {
    let last_starts = text.rfind("\n---\n").map_or(0, |at| text[..at].lines().count());
    let checked = check(&["--whole-cluster", "--kube-version", header(text, "# kubernetes:").unwrap_or("1.34")], text);
    let findings: Vec<_> = checked.findings.iter().filter(|finding| finding.line > last_starts).collect();

    let verdict = findings.iter().map(|finding| finding.severity.as_str()).min();
    let gives_the_verdict = |finding: &&Finding| {
        verdict == Some(&finding.severity)
            && is_of_the_named_rule(text, finding)
            && mentions(text).any(|word| finding.says(word))
    };
    let is_explained = verdict.is_none() || findings.iter().any(gives_the_verdict);
    let is_right = verdict == expected(text) && is_explained && checked.output.code != Some(2);
    (!is_right).then(|| format!("{findings:#?}\n{}", checked.output.stderr))
}

fn wrong_headers(text: &str) -> Option<String> {
    match (expected(text), header(text, "# rule:")) {
        (Some(_), None) => Some("it expects a finding, and has no `# rule:`".into()),
        (None, Some(_)) => Some("it expects no finding, and has a `# rule:`".into()),
        _ => None,
    }
}

fn assert_all_right(folder: &str, mistake: impl Fn(&str) -> Option<String>) {
    let files = fs::read_dir(repository(folder)).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|ending| ending == "yaml")).collect();
    let wrong = files.iter().filter_map(|file| {
        let text = fs::read_to_string(file).unwrap();
        Some(format!("{}: {}\n", file.display(), wrong_headers(&text).or_else(|| mistake(&text))?))
    });
    let wrong: String = wrong.collect();
    assert!(!files.is_empty() && wrong.is_empty(), "{wrong}");
}

#[test]
fn a_case_fails_without_its_rule_or_with_another() {
    let case = include_str!("../cases/no-default-class.yaml");
    assert!(wrong_headers(&case.replace("# rule:", "# why:")).is_some());
    let other = case.replace("# rule: no-default-class", "# rule: class-not-found");
    for judge in [mistake, oversight] {
        assert!(judge(case).is_none() && judge(&other).is_some());
    }
}

#[test]
fn mistakes_that_people_make() {
    assert_all_right("tests/cases", mistake);
}

#[test]
fn what_the_drivers_source_says() {
    assert_all_right("tests/cases/drivers", mistake);
}

#[test]
fn where_the_catalogue_differed_from_its_sources() {
    let judge = |text: &str| if header(text, "# report:").is_some() { oversight(text) } else { mistake(text) };
    assert_all_right("tests/cases/catalogue", judge);
}

#[test]
fn what_people_reported() {
    assert_all_right("tests/cases/reports", oversight);
}

#[test]
fn what_went_wrong_after_the_mount() {
    assert_all_right("tests/cases/running", oversight);
}

#[test]
fn what_the_csi_sidecars_did() {
    assert_all_right("tests/cases/provisioning", oversight);
}

#[test]
fn what_the_scheduler_did() {
    let nodes = include_str!("../fixtures/placement-nodes.yaml");
    assert_all_right("tests/cases/placement", |text| oversight(&format!("{text}---\n{nodes}")));
}
