//! `--base`: which commit it is, and what the checkout may be like.

use std::fs;

use super::flux::kustomization;
use super::{Repo, app, claim};
use rig::{Run, binary};

fn shop() -> Repo {
    Repo::with(&[("apps/data.yaml", &claim("data")), ("apps/web.yaml", &app("web", "data"))])
}

#[test]
fn the_base_is_the_commit_that_both_branches_share() {
    let repo = shop();
    repo.git("checkout -qb feature");
    repo.git("checkout -q main");
    repo.write(&[("apps/later.yaml", &claim("later"))]).commit("later");
    repo.git("checkout -q feature");
    repo.write(&[("apps/data.yaml", &claim("data").replace("10Gi", "20Gi"))]).commit("grow");
    repo.plan("--base main").is(&["grow data"]);
    let in_folder =
        repo.command(binary()).current_dir(repo.0.path("ops/apps")).args(["plan", "--base=main", "data.yaml"]).run();
    in_folder.succeeds_with(&["grow", "Compared with main ("]);
}

#[test]
fn a_base_that_cannot_be_had_is_explained() {
    let repo = shop();
    repo.commit("second").commit("third");
    let cannot = |output: rig::Output, words: &[&str]| assert_eq!(output.fails_with(words).code, Some(2));
    cannot(repo.run("--base mian"), &["git has no revision \"mian\""]);
    cannot(repo.run("--base=--output=x"), &["git has no revision"]);
    cannot(repo.run("--base main -"), &["cannot read standard input"]);
    cannot(repo.run("--base main apsp"), &[]);

    let clone = |name: &str, flags: &str, then: &str, base: &str| {
        repo.git(&format!("clone -q {flags} file://{} ../{name}", repo.0.path("ops")));
        repo.shell(&format!("cd ../{name}; {then}"));
        repo.command(binary()).current_dir(repo.0.path(name)).args(["plan", "--base", base]).run()
    };
    cannot(clone("shallow", "--depth 1", ":", "HEAD~1"), &["shallow clone", "fetch-depth: 0"]);
    repo.git("branch old HEAD~2");
    cannot(
        clone("cut", "--depth 1 --no-single-branch", ":", "origin/old"),
        &["no commit that", "git fetch --unshallow"],
    );
    cannot(clone("whole", "", ":", "old"), &["Did you mean \"origin/old\"?"]);

    repo.write(&[("apps/data.yaml", ""), ("more/data.yaml", &claim("data"))]).commit("move");
    cannot(clone("sparse", "", "git sparse-checkout set apps", "HEAD~1"), &["more/data.yaml", "sparse checkout"]);
    repo.write(&[("more/data.yaml", &claim("files"))]).commit("rename");
    repo.git("config uploadpack.allowFilter true");
    cannot(clone("partial", "--filter=blob:none", ":", "HEAD~1"), &["partial clone"]);
    // This clone is missing only a file that the change does not touch.
    let thin = clone(
        "thin",
        "--filter=blob:none --sparse",
        "git sparse-checkout set more && git diff --stat HEAD~1",
        "HEAD~1",
    );
    rig::assert_contains(&thin.stdout, &["2 PVCs"]);
    fs::remove_dir_all(repo.0.path("ops/.git")).unwrap();
    cannot(repo.run("--base main"), &["needs a git checkout"]);
}

#[test]
fn uncommitted_changes_are_planned_and_named_and_nothing_is_written() {
    let repo = shop();
    repo.write(&[("apps/data.yaml", ""), ("other/data.yaml", &claim("data").replace('\n', "\r\n"))]);
    let state = || repo.shell("find . -type f -printf '%p %s %T@\\n' | sort").stdout;
    let before = state();
    repo.plan("--base HEAD").is(&[]).notes(&["not committed: \"apps/data.yaml\", \"other/\""]);
    repo.plan("--base HEAD apps").is(&["!delete data"]);
    repo.plan("--base HEAD other").is(&["create data"]);
    assert_eq!(state(), before);
    fs::remove_dir_all(repo.0.path("ops/apps")).unwrap();
    repo.plan("--base HEAD apps").is(&["delete data"]);
}

#[test]
fn links_and_ignored_files_are_as_they_were() {
    let repo =
        Repo::with(&[("small/data.yaml", &claim("data")), ("large/data.yaml", &claim("data").replace("10Gi", "20Gi"))]);
    repo.shell("ln -s small current; echo local.yaml >.gitignore");
    repo.commit("link").write(&[("small/local.yaml", &claim("local")), ("large/local.yaml", &claim("local"))]);
    repo.shell("ln -sfn large current");
    repo.plan("--base HEAD current").is(&["grow data"]);
}

#[test]
fn charts_and_overlays_are_built_on_both_sides() {
    let repo = Repo::with(&[
        ("base/all.yaml", &(claim("data") + &app("web", "data"))),
        ("base/kustomization.yaml", "resources: [all.yaml]"),
        ("prod/kustomization.yaml", "resources: [../base]"),
        ("values.yaml", "size: 2Gi"),
    ]);
    repo.add_chart("notes");
    let prefixed = [("prod/kustomization.yaml", "resources: [../base]\nnamePrefix: prod-")];
    repo.change(&prefixed, "-k prod").is(&["!delete data", "create prod-data"]).has("file", "base/all.yaml");
    let broken = repo.change(&[("prod/kustomization.yaml", "resources: [../absent]")], "-k prod");
    assert_eq!((broken.notes(&["it does not build"]).rows().len(), broken.rules()), (0, vec!["build-failed"]));
    repo.change(&prefixed, ".").is(&[]).notes(&["-k builds them"]);

    let chart = "--chart charts/notes -f values.yaml --release-name notes -n shop";
    repo.change(&[("values.yaml", "size: 2Gi\nfullnameOverride: pad")], chart).is(&["!delete notes", "create pad"]);
    let failing = repo.change(&[("charts/notes/templates/fail.yaml", "{{ fail \"no\" }}")], chart);
    assert_eq!((failing.rows().len(), failing.rules()), (0, vec!["chart-render"]));
}

#[test]
fn a_flag_or_a_trailer_accepts_a_row() {
    let repo = shop();
    repo.write(&[("apps/data.yaml", "")]).commit("drop");
    repo.plan("--base HEAD~1 --accept shop/dtaa").is(&["!delete data"]).notes(&["--accept shop/dtaa matches no row"]);
    repo.plan("--base HEAD~1 --accept shop/data --strict").is(&["delete data"]).has("accepted", true);
    repo.commit("Say so\n\nStorage-Gate-Accept: shop/cache, shop/data").commit("more");
    repo.plan("--base HEAD~3").is(&["delete data"]).has("accepted", true);

    // A trailer that is merged already accepts nothing.
    repo.write(&[("apps/data.yaml", &claim("data"))]).commit("again");
    repo.change(&[("apps/data.yaml", "")], "apps").is(&["!delete data"]);
}

#[test]
fn a_path_that_was_renamed_is_followed_and_a_new_one_is_named() {
    let repo = Repo::with(&[
        ("prod/shop.yaml", &kustomization("shop", "shop", "prune: true")),
        ("shop/data.yaml", &claim("data")),
        ("shop/web.yaml", &app("web", "data")),
        ("old.yaml", "fullnameOverride: pad"),
    ]);
    repo.add_chart("notes").shell("git mv prod live; git mv old.yaml new.yaml; git rm -q shop/data.yaml");
    repo.write(&[("more/logs.yaml", &claim("logs"))]);
    assert_eq!(repo.plan("--base HEAD --flux live").rows(), ["!delete data"]);
    repo.plan("--base HEAD --chart charts/notes -f new.yaml").is(&[]);
    repo.plan("--base HEAD more").is(&["create logs"]).notes(&["without these paths, which are new: \"more\""]);
}

#[test]
fn a_submodule_at_another_commit_is_named() {
    let (repo, inner) = (Repo::with(&[]), shop());
    repo.git(&format!("-c protocol.file.allow=always submodule -q add {} shop", inner.0.path("ops")));
    repo.commit("add").plan("--base HEAD .").is(&[]);
    repo.git("-C shop rm -q apps/data.yaml");
    repo.git("-C shop commit -qm drop");
    repo.plan("--base HEAD .").is(&[]).notes(&["these submodules, which were at another commit: \"shop\""]);
}
