//! How the rules for running apps work with the configuration and kustomize, and that they show no private text.

use rig::command::Run;

use crate::support::{Checked, Folder, check, check_over};

fn deployment(container: &str) -> String {
    format!(
        "apiVersion: apps/v1
kind: Deployment
metadata: {{name: db}}
spec:
  selector: {{matchLabels: {{app: db}}}}
  template:
    metadata: {{labels: {{app: db}}}}
    spec:
      containers: [{{name: db, {container}}}]
"
    )
}

fn with_config(config: &str, image: &str) -> Checked {
    let folder = Folder::with(&[("config.yaml", config), ("db.yaml", &deployment(&format!("image: {image}")))]);
    folder.check(&["--config", "config.yaml", "db.yaml"])
}

#[test]
fn the_entry_in_the_docs_adds_an_image() {
    let page = include_str!("../../docs/images.md");
    let config = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    with_config("{}", "acme/ledger:2").is_clean();
    with_config(config, "acme/ledger:2").finds("database-without-volume", "Ledger in the container");
}

#[test]
fn an_entry_replaces_the_built_in_one_of_its_name() {
    with_config("{}", "postgres:17").finds("database-without-volume", "PostgreSQL");
    with_config("images: [{name: postgres, app: PG, repositories: [acme/pg], holds: database}]", "postgres:17")
        .is_clean();
}

#[test]
fn a_faulty_entry_is_refused() {
    for (fields, words) in [
        ("repositories: [acme/db], dataPath: /db", "unknown field `dataPath`"),
        ("repositories: [acme/db], versions: [{until: '2'}]", "unknown field `until`"),
        ("repositories: [quay.io/acme/db]", "without a registry"),
        ("repositories: [acme/db], data: {path: db}", "does not start with a slash"),
        ("repositories: [acme/db], versions: [{since: latest}]", "does not start with a number"),
    ] {
        let config = format!("images: [{{name: db, app: DB, holds: database, {fields}}}]");
        let folder = Folder::with(&[("config.yaml", &config), ("db.yaml", &deployment("image: db"))]);
        folder.command(&["--config", "config.yaml", "db.yaml"]).run().fails_with(&[words]);
    }
}

#[test]
fn a_base_is_not_judged_where_an_overlay_changes_its_pod() {
    let check_with = |overlay: &str| {
        let patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: db}\n\
            spec: {template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}}\n";
        let folder = Folder::with(&[
            ("base/db.yaml", &deployment("image: postgres:17")),
            ("base/kustomization.yaml", "resources: [db.yaml]"),
            ("prod/kustomization.yaml", &format!("resources: [../base]\n{overlay}")),
        ]);
        overlay.contains("disk.yaml").then(|| folder.write("prod/disk.yaml", patch));
        folder.check(&["."])
    };
    let inline =
        |path: &str| format!("patches: [{{target: {{name: db}}, patch: '[{{op: add, path: {path}, value: []}}]'}}]");
    check_with(&inline("/spec/template/spec/tolerations")).finds("database-without-volume", "on no volume");
    check_with(&inline("/spec/template/spec/volumes")).is_clean();
    check_with("patchesStrategicMerge: [disk.yaml]").is_clean();
}

#[test]
fn no_variable_or_argument_is_shown() {
    let container =
        "image: postgres:17, args: [-c, ssl_passphrase=hunter2], env: [{name: POSTGRES_PASSWORD, value: /hunter2}]";
    let checked = check(&[], &deployment(container));
    checked.finds("database-without-volume", "on no volume");
    assert!(!checked.output.stdout.contains("hunter2"));
    let as_text = Folder::with(&[("db.yaml", &deployment(container))]).command(&["db.yaml"]).run();
    assert!(as_text.stdout.contains("database-without-volume") && !as_text.stdout.contains("hunter2"), "{as_text:#?}");
}

#[test]
fn a_database_for_tests_may_lose_its_data() {
    let named = |name: &str| check(&[], &deployment("image: postgres:17").replace("{name: db}", name));
    named("{name: db, namespace: shop-e2e}").is_clean();
    named("{name: test-db}").is_clean();
    named("{name: contest-db}").finds("database-without-volume", "on no volume");
}

#[test]
fn a_password_is_new_only_in_a_new_install_of_a_chart() {
    let case = include_str!("../cases/running/reinstall-old-password-postgres.yaml");
    let (stored, new) = case.rsplit_once("\n---\n").unwrap();
    check_over(stored, &[], new).finds("old-claim-new-password", "password of the earlier install");
    check_over(case, &[], new).is_clean();
    for mark in ["creationTimestamp: '2026-11-01T09:00:01Z'", "ownerReferences: [{kind: ExternalSecret, name: db}]"] {
        let secret = format!("kind: Secret\nmetadata: {{{mark}, ");
        check_over(&stored.replace("kind: Secret\nmetadata: {", &secret), &[], new).is_clean();
    }
}

#[test]
fn a_folder_that_the_entrypoint_changes_must_be_writable() {
    let config = "images: [{name: a, app: A, repositories: [acme/a], holds: state, chowns: [/config]}]";
    let mounted = |path: &str| {
        let container = format!("image: acme/a, volumeMounts: [{{name: files, mountPath: {path}}}]");
        let input = deployment(&container) + "      volumes: [{name: files, configMap: {name: a}}]\n";
        Folder::with(&[("config.yaml", config), ("a.yaml", &input)]).check(&["--config", "config.yaml", "a.yaml"])
    };
    mounted("/config").finds("read-only-mount-written", "the image must change files");
    mounted("/etc/a").is_clean();
}

#[test]
fn files_for_openshift_need_no_fs_group() {
    let case = include_str!("../cases/running/jenkins-no-fsgroup.yaml");
    check(&[], case).finds("volume-not-writable", "no fsGroup");
    check(&[], &format!("{case}---\n{{apiVersion: route.openshift.io/v1, kind: Route, metadata: {{name: a}}}}"))
        .is_clean();
}
