//! The GitHub workflows, which cannot be run here.

use rig::{Run, Scratch, repository, tools};

#[test]
fn pass_actionlint() {
    // actionlint reads action.yml only inside a git checkout, which this tree need not be.
    let copy = Scratch::default();
    copy.write(".git/HEAD", "");
    copy.command("cp").arg("-R").args([".github", "action.yml"].map(repository)).arg(copy.root()).run().succeeds();
    let mut actionlint = copy.command(tools::actionlint());
    actionlint.arg("-shellcheck").arg(tools::everyday("shellcheck"));
    actionlint.arg("-verbose").current_dir(copy.root()).run().succeeds_with(&["ci.yml", "release.yml"]);
}
