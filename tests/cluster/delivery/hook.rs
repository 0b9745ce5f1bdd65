//! The hook under real pre-commit and git. `make test-hook` tries the variant that builds the binary.

use std::fs;

use super::path_with;
use rig::{Output, Run, Scratch, binary, repository, tools};

struct Repositories(Scratch);

impl Repositories {
    /// The hook's repository, and the user's with the hook installed.
    fn new() -> Self {
        let both = Self(Scratch::default());
        both.0.write(".gitconfig", "[user]\nname = test\nemail = test@example.com\n");
        both.0.write("hook/.pre-commit-hooks.yaml", fs::read(repository(".pre-commit-hooks.yaml")).unwrap());
        both.sh("cd hook && git init && git add . && git commit -m hook && git tag v1").succeeds();
        both.0.write("user/.pre-commit-config.yaml", both.config("[]"));
        both.sh("cd user && git init && pre-commit install").succeeds();
        both
    }

    fn config(&self, args: &str) -> String {
        let url = format!("file://{}", self.0.path("hook"));
        format!("repos: [{{repo: {url:?}, rev: v1, hooks: [{{id: storage-gate-system, args: {args}}}]}}]")
    }

    fn sh(&self, script: &str) -> Output {
        let path = path_with(&[binary().into(), tools::pre_commit()]);
        self.0.command("sh").args(["-c", script]).env("PATH", path).current_dir(self.0.root()).run()
    }

    fn commit(&self, flags: &str, files: &[(&str, &str)]) -> Output {
        for (name, text) in files {
            self.0.write(&format!("user/{name}"), text);
        }
        self.sh(&format!("cd user && git add . && git commit -m change {flags}"))
    }
}

#[test]
fn stops_only_a_commit_whose_own_manifests_are_wrong() {
    let user = Repositories::new();
    let broken = fs::read_to_string(repository("tests/fixtures/one-indent/class-indented.yaml")).unwrap();
    let no_manifests = [
        ("compose.yaml", "services: {db: {image: postgres}}\n"),
        ("playbook.yml", "{% if db %}\n- hosts: [a\n"),
        ("tsconfig.json", "{\n// a comment\n\"a\": [1,]\n"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("chart/templates/claim.yaml", "apiVersion: v1\nkind: PersistentVolumeClaim\n{{- include \"spec\" . }}\n"),
    ];
    let passed = user.commit("", &no_manifests).succeeds_with(&["Passed"]);
    assert!(!passed.text().contains("Skipped"), "{}", passed.text());
    user.commit("", &[("notes.txt", "")]).succeeds_with(&["no files to check"]);

    user.commit("", &[("my apps/class.yaml", &broken)]).fails_with(&["[misplaced-field]", "my apps/class.yaml:9"]);
    user.commit("--no-verify", &[]).succeeds();

    // What is wrong with the PVC shows only beside its class, which is not in the commit.
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec:\n  storageClassName: gp3\n  \
        resources: {requests: {storage: 1Gi}}\n  accessModes: [ReadWriteMany]\n";
    let class =
        "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: gp3}\nprovisioner: ebs.csi.aws.com\n";
    user.commit("", &[("gp3.yaml", class)]).succeeds_with(&["Passed"]);
    user.commit("", &[("claim.yaml", claim)]).succeeds_with(&["warning[driver-refuses-claim]", "ReadWriteMany"]);
    user.commit("", &[("claim.yaml", &claim.replace(']', ""))]).fails_with(&["exit code: 2", "claim.yaml:"]);
    let strict = (".pre-commit-config.yaml", &*user.config("[--strict]"));
    user.commit("", &[strict, ("claim.yaml", &claim.replace("1Gi", "2Gi"))])
        .fails_with(&["exit code: 1", "warning[driver-refuses-claim]"]);
}
