//! Seeded property tests.

use std::fs;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config as Runs, RngSeed};
use storage_gate::model::{Size, Version};
use storage_gate::output::Format;

use crate::memory::report;
use crate::support::repository;

static CASES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut files: Vec<_> = fs::read_dir(repository("tests/cases")).unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|ending| ending == "yaml"));
    files.sort();
    files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
});

const FRAGMENTS: &[&str] = &[
    "\n",
    "\r",
    "\t",
    " ",
    "  ",
    "- ",
    ": ",
    "? ",
    "{",
    "}",
    "[",
    "]",
    ",",
    "\"",
    "'",
    "#",
    "|\n",
    ">-\n",
    "&a ",
    "*a",
    "<<: ",
    "!!int ",
    "---\n",
    "...\n",
    "items:\n",
    "null",
    "~",
    "-1",
    "1e999",
    "é",
    "💾",
    "\u{feff}",
    "\u{85}",
    "\u{1b}",
    "\\",
    "${A}",
    "{{",
    "$patch: x\n",
    "/",
    ".",
];

pub fn runs(cases: u32) -> Runs {
    Runs { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Runs::default() }
}

pub fn damaged_case() -> impl Strategy<Value = String> {
    damaged(select(&**CASES))
}

pub fn damaged(texts: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..12_usize, select(FRAGMENTS)), 1..4);
    (texts, edits).prop_map(|(mut text, edits)| {
        for (at, removed, fragment) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + removed), fragment);
        }
        text
    })
}

/// The documents of a few cases, in two orders. Some of the documents have the same name.
fn documents_in_two_orders() -> impl Strategy<Value = (Vec<String>, Vec<String>)> {
    prop::collection::vec(select(&**CASES), 1..4).prop_flat_map(|cases| {
        let documents: Vec<_> = cases.iter().flat_map(|case| case.split("\n---\n")).map(String::from).collect();
        (Just(documents.clone()), Just(documents).prop_shuffle())
    })
}

fn verdicts(documents: &[String]) -> Vec<String> {
    let findings = report(&documents.join("\n---\n"), Version::CURRENT).findings.into_iter();
    let mut verdicts: Vec<_> = findings
        .map(|r| format!("{} {:?} {} {} {} {}", r.rule.id, r.severity, r.subject_name(), r.path, r.message, r.fix))
        .collect();
    verdicts.sort();
    verdicts
}

proptest! {
    #![proptest_config(runs(1500))]

    #[test]
    fn no_input_panics(text in prop_oneof![
        3 => damaged_case(),
        1 => prop::collection::vec(select(FRAGMENTS), 0..30).prop_map(|fragments| fragments.concat()),
    ]) {
        let lines = text.split(['\n', '\r']).count();
        let report = report(&text, Version::CURRENT);
        prop_assert!(report.findings.iter().all(|it| it.location.as_ref().is_some_and(|at| at.line <= lines)));
        report.write_findings(Format::Text, &mut Vec::new()).unwrap();
    }

    #[test]
    fn sizes_are_exact(
        whole in 0..1_000_000_i128,
        fraction in "[0-9]{0,7}",
        (suffix, twos, tens) in select(&[
            ("", 0, 0), ("n", 0, -9), ("u", 0, -6), ("m", 0, -3), ("k", 0, 3), ("M", 0, 6), ("G", 0, 9), ("T", 0, 12),
            ("Ki", 10, 0), ("Mi", 20, 0), ("Gi", 30, 0), ("Ti", 40, 0), ("Pi", 50, 0), ("e4", 0, 4), ("E-11", 0, -11),
        ][..]),
    ) {
        let digits: i128 = format!("{whole}{fraction}").parse().unwrap();
        let power: i32 = tens + 9 - i32::try_from(fraction.len()).unwrap();
        let (scaled, scale) = (digits << twos, 10_i128.pow(power.unsigned_abs()));
        let nanos = if power >= 0 { scaled * scale } else { (scaled + scale - 1) / scale };
        let cap = i128::from(i64::MAX) * 1_000_000_000;
        prop_assert_eq!(Size::new(format!("{whole}.{fraction}{suffix}")).nanos(), Some(nanos.min(cap)));
    }

    #[test]
    fn only_quantities_are_sizes(text in "[-+0-9.eEKkMmGiB]{0,6}") {
        static GRAMMAR: LazyLock<regex_lite::Regex> = LazyLock::new(|| {
            regex_lite::Regex::new(r"^[-+]?(\d+\.?\d*|\.\d+)([KMGE]i|[mkMGE]|[eE][-+]?\d+)?$").unwrap()
        });
        prop_assert_eq!(Size::new(&*text).nanos().is_some(), GRAMMAR.is_match(&text));
    }
}

proptest! {
    #![proptest_config(runs(300))]

    #[test]
    fn the_order_of_documents_changes_no_verdict((documents, shuffled) in documents_in_two_orders()) {
        prop_assert_eq!(verdicts(&documents), verdicts(&shuffled));
    }
}
