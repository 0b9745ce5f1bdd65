//! If the input exceeds a limit, the error names the limit. Large input below the limits works.

use std::fs::File;

use crate::support::{CLASS, Folder, INDENTED, check, gate};
use rig::command::Run;

#[test]
fn a_file_over_the_size_limit_is_refused() {
    let folder = Folder::with(&[]);
    File::create(folder.0.path().join("huge.yaml")).unwrap().set_len(129 << 20).unwrap();
    folder.check(&["."]).cannot_read(&["huge.yaml", "limit of 128 MiB"]);
}

#[test]
fn nesting_is_limited_in_every_style() {
    let flow = |depth: usize| format!("{CLASS}---\na: {}{}", "[".repeat(depth), "]".repeat(depth));
    check(&[], &flow(95)).is_clean();
    let through_aliases: String = (0..200).map(|n| format!("a{}: &a{} [*a{n}]\n", n + 1, n + 1)).collect();
    let json = format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000));
    for deep in [flow(100_000), "- ".repeat(100_000), format!("a0: &a0 1\n{through_aliases}"), json] {
        check(&[], &deep).cannot_read(&["limit of 100 levels"]);
    }
}

#[test]
fn alias_expansion_is_limited() {
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9));
    let bomb = format!("a0: &a0 lol\n{}", (0..30).map(level).collect::<String>());
    check(&[], &bomb).cannot_read(&["aliases expand past the limit"]);
    check(&[], "a: &a [*a]\n").cannot_read(&["<stdin>:1:", "inside its own anchor"]);
}

#[test]
fn a_one_line_dump_is_checked_and_not_printed_whole() {
    let class = r#"{"apiVersion":"storage.k8s.io/v1","kind":"StorageClass","metadata":{"name":"gp3"},
        "provisioner":"ebs.csi.aws.com","parameters":{"reclaimPolicy":"Retain"}},
        {"apiVersion":"v1","kind":"Secret","metadata":{"name":"login"},"stringData":{"password":"hunter2"}}"#;
    let items: Vec<_> = (0..2000).map(|n| class.replace('\n', "").replace("gp3", &format!("gp3-{n}"))).collect();
    let dump = format!(r#"{{"apiVersion":"v1","items":[{}],"kind":"List"}}"#, items.join(","));
    let column = dump.rfind("\"reclaimPolicy\"").unwrap() + 1;
    let output = gate().args(["check", "-"]).run_with_input(&dump);
    let output = output.fails_with(&["4000 objects in 1 file: 2000 errors", &format!("<stdin>:1:{column}\n")]);
    assert!(output.stdout.lines().all(|line| line.len() < 300) && !output.stdout.contains("hunter2"));
}

#[test]
fn thousands_of_documents_may_share_a_name() {
    let copies: String = (0..3000).map(|n| format!("{CLASS}parameters: {{iops: \"{n}\"}}\n---\n")).collect();
    check(&[], &format!("{copies}{CLASS}{INDENTED}")).finds("misplaced-field", "reclaimPolicy");
}

#[test]
fn a_large_file_has_each_finding_at_its_line_whatever_separates_its_documents() {
    let note = format!("kind: Note\ntext: |\n  ---\n  {}\n---x: é\n", "é".repeat(500));
    let aliases = format!("---\na: &a {}\nb: [{}]\n---\n", "x".repeat(1000), "*a,".repeat(10));
    for separator in ["---\n", "--- # next\n", "...\n%YAML 1.1\n---\n", "---\n---\n", &aliases] {
        let class = |n: usize| format!("{}{INDENTED}", CLASS.replace("gp3", &format!("gp3-{n}")));
        let text: String = (0..300).map(|n| format!("{}{separator}{note}{separator}", class(n))).collect();
        let expected: Vec<_> = (1..).zip(text.lines()).filter(|(_, line)| line.contains("reclaimPolicy")).collect();
        for text in [text.clone(), text.replace('\n', "\r\n")] {
            let found = check(&[], &text).findings;
            assert_eq!(found.len(), 300, "{separator}");
            for (n, (finding, (line, _))) in found.iter().zip(&expected).enumerate() {
                assert_eq!(
                    (&*finding.rule, &finding.name, finding.line),
                    ("misplaced-field", &format!("gp3-{n}"), *line)
                );
            }
        }
        let place = format!("<stdin>:{}:", text.lines().count() + 1);
        check(&[], &format!("{text}a: b: c\n")).cannot_read(&[&place]);
    }
}

#[test]
fn the_allowance_for_aliases_is_for_the_whole_file() {
    let document = format!("a: &a {}\nb: [{}]\n---\n", "x".repeat(70_000), "*a,".repeat(100));
    check(&[], &format!("{}{CLASS}", document.repeat(2))).is_clean();
    check(&[], &format!("{}{CLASS}", document.repeat(4))).cannot_read(&["aliases expand past the limit"]);
}
