//! The limits of plain `check` apply before a build, and to substitution.

use super::{check, command, kustomization};
use crate::support::Folder;
use rig::command::Run;

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\n";

#[test]
fn kustomize_is_not_given_aliases_that_expand_too_far() {
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(10));
    let bomb = format!("{CONFIG_MAP}a0: &a0 x\n{}", (0..9).map(level).collect::<String>());
    let inline = serde_json::to_string(&bomb).unwrap();
    let folder = Folder::with(&[]);
    for (name, own, line) in [
        ("resource", "resources: [bomb.yaml]".to_owned(), 10),
        ("patch", "patches: [{path: bomb.yaml}]".to_owned(), 10),
        ("inline", format!("\npatches: [{{patch: {inline}}}]"), 2),
    ] {
        folder.write("cluster/app.yaml", kustomization("app", "flux-system", name));
        folder.write(&format!("{name}/bomb.yaml"), &bomb);
        folder.write(&format!("{name}/kustomization.yaml"), own);
        assert_eq!(
            check(folder.0.path(), &[]).finds("build-failed", "aliases expand past the limit").line,
            line,
            "{name}"
        );
    }
    // A generator does not parse its files.
    folder
        .write("inline/kustomization.yaml", "configMapGenerator: [{name: a, namespace: default, files: [bomb.yaml]}]");
    check(folder.0.path(), &[]).is_clean();
}

#[test]
fn variables_expand_only_so_far() {
    let large = format!("  postBuild: {{substitute: {{LARGE: {}}}}}\n", "x".repeat(100_000));
    let folder = Folder::with(&[("cluster/app.yaml", &(kustomization("app", "flux-system", "app") + &large))]);
    let using = |name: usize, times| {
        format!(
            "{}data: {{a: '{}'}}\n---\n",
            CONFIG_MAP.replace("name: a", &format!("name: a{name}")),
            "${LARGE}".repeat(times)
        )
    };
    folder.write("app/all.yaml", using(0, 2000));
    check(folder.0.path(), &[]).finds("build-failed", "more than the limit of 4 MiB to one object");

    folder.write("app/all.yaml", (0..200).map(|name| using(name, 10)).collect::<String>());
    let output = command(folder.0.path()).arg(folder.0.path().join("cluster")).run();
    assert_eq!(
        output.fails_with(&["Kustomization \"flux-system/app\": variables expand past the limit of 16 MiB"]).code,
        Some(2)
    );
}
