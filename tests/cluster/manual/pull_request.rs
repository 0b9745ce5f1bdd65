use super::reader::Reader;
use rig::{repository, tools};

/// The page's workflow needs GitHub, so it is only linted. `delivery::action` runs the Action's script.
#[test]
fn the_page_can_be_followed() {
    let mut reader = Reader::of_task("pull-request").with_program(tools::pre_commit());
    reader.shell("git init -b main").succeeds();

    // git takes the hook from a local repository, in place of the address on the page.
    let tag = reader.page.split_once("rev: ").unwrap().1.lines().next().unwrap();
    let (hook, hooks_file) = (reader.home.path("hook"), repository(".pre-commit-hooks.yaml"));
    let script = format!(
        "git init '{hook}' && cd '{hook}' && cp '{hooks_file}' . && git add . && git commit -m hook && git tag {tag} &&
        git config --global 'url.{hook}.insteadOf' https://github.com/OWNER/storage-gate &&
        git config --global protocol.file.allow always"
    );
    reader.shell(&script).succeeds();

    reader.finish();
    reader.shell(&format!("'{}' .github/workflows/storage.yaml", tools::actionlint().display())).succeeds();
}
