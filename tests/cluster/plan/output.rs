//! The formats, and what must not get into them.

use super::flux::{FLAGS, kustomization, release};
use super::{CLASS, Repo, app, claim};

fn renamed() -> Repo {
    let repo = Repo::with(&[
        ("class.yaml", CLASS),
        ("a.yaml", &(claim("data") + &app("web", "data"))),
        ("b.yaml", &claim("logs")),
    ]);
    repo.write(&[
        ("a.yaml", &(claim("files") + &app("web", "files"))),
        ("b.yaml", &claim("logs").replace("10Gi", "20Gi")),
    ]);
    repo.commit("rename");
    repo
}

#[test]
fn the_text_has_the_worst_first_and_a_count_at_the_end() {
    let text = renamed().run("--base HEAD~1").stdout;
    let (rows, count) = text.trim_end().rsplit_once('\n').unwrap();
    insta::assert_snapshot!(rows);
    assert!(count.ends_with("): 3 PVCs (1 deleted, 1 grown, 1 created), 1 failing row."), "{count}");
}

#[test]
fn a_name_stays_text_in_markdown_and_in_annotations() {
    let name = "\"a|b<img>`[x](y)@team\\n::error::x ##[error]\"";
    let repo = Repo::with(&[("a.yaml", &(claim(name) + &app("web", name)))]);
    repo.write(&[("a.yaml", &app("web", name))]);
    let markdown = repo
        .run("--base HEAD -o markdown")
        .fails_with(&["## Storage plan: fails", "a\\|b&lt;img>'\\[x\\](y)@\u{200b}team"])
        .stdout;
    let row = markdown.lines().find(|line| line.contains("**fails**")).unwrap();
    assert!(row.replace("\\|", "").matches('|').count() == 6 && !markdown.contains("<img"), "{markdown}");

    let log = repo.run("--base HEAD -o github").stdout;
    let commands = Vec::from_iter(log.lines().filter(|line| line.trim_start().starts_with("::")));
    assert!(matches!(commands[..], [own] if own.starts_with("::error title=delete::PVC shop/a|b")), "{log}");
    assert!(log.lines().skip(1).all(|line| !line.contains("##[")), "{log}");
}

#[test]
fn a_name_from_a_secret_is_not_shown() {
    let objects = |name: &str| {
        let secret = format!(
            "---\n{{apiVersion: v1, kind: Secret, metadata: {{name: values, namespace: shop}}, stringData: {{values.yaml: 'fullnameOverride: {name}'}}}}\n"
        );
        secret + &release("notes", "notes", "valuesFrom: [{kind: Secret, name: values}]")
    };
    let repo = Repo::with(&[
        ("cluster/shop.yaml", &kustomization("shop", "shop", "prune: true")),
        ("shop/all.yaml", &objects("canary-one")),
    ]);
    repo.add_chart("notes").write(&[("shop/all.yaml", &objects("canary-two"))]);
    for format in ["text", "json", "markdown", "github"] {
        let text = repo.run(&format!("--base HEAD {FLAGS} -o {format}")).fails_with(&["so Helm deletes it"]).text();
        assert!(!text.contains("canary"), "{text}");
    }
}
