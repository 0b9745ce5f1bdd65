//! Each file of tests/cases, as a whole cluster.

use std::fs;

use crate::support::{check, check_over, repository};

fn header<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim)
}

/// For a case whose finding may be on any object, and may be a warning.
fn oversight(text: &str) -> Option<String> {
    let flags = ["--kube-version", header(text, "# kubernetes:").unwrap_or("1.34")];
    let checked = match text.rsplit_once("\n---\n").filter(|_| header(text, "# update:").is_some()) {
        Some((stored, change)) => check_over(stored, &flags, change),
        None => check(&[&flags[..], &["--whole-cluster"]].concat(), text),
    };
    let expected = header(text, "# expect:").or(header(text, "# outcome:")).unwrap();
    let is_mentioned = header(text, "# mention:").unwrap_or_default().split('|').any(|word| {
        let says = |text: &String| text.to_lowercase().contains(&word.to_lowercase());
        checked.findings.iter().any(|finding| [&finding.message, &finding.fix, &finding.path].into_iter().any(says))
    });
    let is_right = match expected {
        "allow" | "fine" => checked.findings.is_empty() && checked.output.success(),
        "deny" => is_mentioned && checked.output.code != Some(2),
        _ => is_mentioned && checked.output.success(),
    };
    (!is_right).then(|| format!("{checked:#?}"))
}

/// What is wrong with the verdict on a case's last document.
fn mistake(text: &str) -> Option<String> {
    let header = |key: &str| header(text, key);
    let last_starts = text.rfind("\n---\n").map_or(0, |at| text[..at].lines().count());
    let checked = check(&["--whole-cluster", "--kube-version", header("# kubernetes:").unwrap_or("1.34")], text);
    let findings: Vec<_> = checked.findings.iter().filter(|finding| finding.line > last_starts).collect();

    let verdict = findings.iter().map(|finding| finding.severity.as_str()).min().unwrap_or("allow");
    let mention = header("# mention:").unwrap_or_default();
    let mut of_verdict = findings.iter().filter(|finding| finding.severity == verdict);
    let is_mentioned =
        verdict == "allow" || of_verdict.any(|finding| mention.split('|').any(|word| finding.says(word)));
    let is_right = Some(verdict) == header("# expect:") && is_mentioned && checked.output.code != Some(2);
    (!is_right).then(|| format!("{findings:#?}\n{}", checked.output.stderr))
}

fn assert_all_right(folder: &str, mistake: impl Fn(&str) -> Option<String>) {
    let files = fs::read_dir(repository(folder)).unwrap().map(|file| file.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|ending| ending == "yaml")).collect();
    let wrong = files
        .iter()
        .filter_map(|file| Some(format!("{}: {}\n", file.display(), mistake(&fs::read_to_string(file).unwrap())?)));
    let wrong: String = wrong.collect();
    assert!(!files.is_empty() && wrong.is_empty(), "{wrong}");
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
fn what_the_csi_sidecars_did() {
    assert_all_right("tests/cases/provisioning", oversight);
}

#[test]
fn what_the_scheduler_did() {
    let nodes = include_str!("../fixtures/placement-nodes.yaml");
    assert_all_right("tests/cases/placement", |text| oversight(&format!("{text}---\n{nodes}")));
}
