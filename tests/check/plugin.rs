//! The binary under the name that kubectl looks for, and its completions under both names.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use storage_gate::rules;

use crate::support::{CLASS, Folder, gate};
use rig::command::{Output, Run, assert_contains};

fn plugin(folder: &Folder, args: &[&str]) -> Output {
    let link = folder.0.path().join(".bin/kubectl-storage_gate");
    if !link.exists() {
        fs::create_dir(link.parent().unwrap()).unwrap();
        symlink(gate().get_program(), &link).unwrap();
    }
    Command::new(link).env_clear().current_dir(folder.0.path()).args(args).run()
}

/// The subcommands that the help lists.
fn subcommands() -> Vec<String> {
    let help = gate().arg("--help").run().succeeds().stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    listed.map_while(|line| line.split_whitespace().next()).map(str::to_owned).collect()
}

#[test]
fn no_help_or_explanation_suggests_the_other_name() {
    let (folder, subcommands) = (Folder::with(&[]), subcommands());
    assert!(subcommands.contains(&"doctor".into()));
    let mut pages = vec![vec!["--help"], vec!["rules"]];
    pages.extend(subcommands.iter().map(|name| vec!["help", name]));
    let names_us =
        |rule: &&rules::Rule| format!("{}{}", rule.explanation, rule.example.diff()).contains("storage-gate ");
    pages.extend(rules::all().filter(names_us).map(|rule| vec!["rules", rule.id]));
    for page in pages {
        let text = plugin(&folder, &page).succeeds().stdout;
        for command in subcommands.iter().map(|name| format!("storage-gate {name} ")) {
            let text = text.replace(['\n', '`'], " ");
            assert_eq!(text.matches(&command).count(), text.matches(&format!("kubectl {command}")).count(), "{text}");
        }
    }
    plugin(&folder, &["check", "--help"]).succeeds_with(&[
        "Usage: kubectl storage-gate check",
        "| kubectl storage-gate check -",
        "> storage-gate.sarif",
    ]);
    assert!(!gate().args(["check", "--help"]).run().succeeds().stdout.contains("kubectl storage-gate"));
}

#[test]
fn errors_and_advice_have_its_name_and_users_text_stays() {
    let class = CLASS.replace("gp3}", "gp3, annotations: {storage-gate.dev/ignore: '| storage-gate check'}}");
    let entry = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n\
        spec: {interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: fleet}}\n";
    let folder = Folder::with(&[("class.yaml", &class), ("prod/apps.yaml", entry)]);
    plugin(&folder, &["doctor", "--nope"]).fails_with(&["Usage: kubectl storage-gate doctor"]);
    plugin(&folder, &["rules", "nope"]).fails_with(&["`kubectl storage-gate rules` lists them"]);
    plugin(&folder, &["check", "."]).succeeds_with(&[
        "There is no rule \"| storage-gate check\"",
        "`kubectl storage-gate rules` lists them",
        "run: kubectl storage-gate check --flux prod",
    ]);
}

#[test]
fn bash_completes_a_subcommands_flags_under_both_names() {
    let folder = Folder::with(&[]);
    let own = gate().args(["completions", "bash"]).run();
    for (name, script) in [("storage-gate", own), ("kubectl-storage_gate", plugin(&folder, &["completions", "bash"]))] {
        let tab = r#"COMP_WORDS=("$0" check --whole); COMP_CWORD=2
            "$(complete -p "$0" | sed 's/.*-F //; s/ .*//')" "$0" --whole check; echo "${COMPREPLY[@]}""#;
        let offered = Command::new("bash").args(["-c", &(script.succeeds().stdout + tab), name]).run().succeeds();
        assert_contains(&offered.stdout, &["--whole-cluster"]);
    }
}
