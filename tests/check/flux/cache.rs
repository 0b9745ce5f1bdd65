//! The cache of kustomize's output.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::SystemTime;

use super::spied::Spied;
use crate::support::{CLASS, INDENTED};

fn two_classes() -> Spied {
    let other = CLASS.replace("gp3", "other");
    Spied::with(&["a", "b"], &[("a/class.yaml", &format!("{CLASS}{INDENTED}")), ("b/class.yaml", &other)])
}

#[test]
fn only_an_edited_folder_is_built_again() {
    let spied = two_classes();
    let (first, builds) = spied.check(&[]);
    assert_eq!((first.finds("misplaced-field", "reclaimPolicy").line, builds.len()), (7, 3));
    let (second, builds) = spied.check(&[]);
    assert_eq!((second.output.text(), builds.len()), (first.output.text(), 0));

    spied.repository.write("a/class.yaml", CLASS);
    let (fixed, builds) = spied.check(&[]);
    fixed.is_clean();
    assert_eq!(builds.len(), 1);

    // The staged files have no names, so the build is reused. The finding must still be in the new file.
    fs::remove_file(spied.repository.0.path().join("a/class.yaml")).unwrap();
    spied.repository.write("a/moved.yaml", format!("{CLASS}{INDENTED}"));
    let (moved, builds) = spied.check(&[]);
    assert_eq!((&*moved.finds("misplaced-field", "reclaimPolicy").file, builds.len()), ("a/moved.yaml", 0));
}

#[test]
fn it_is_not_used_after_damage_with_another_kustomize_or_if_others_can_write_to_it() {
    let spied = two_classes();
    let builds = |flags: &[&str]| {
        let (checked, builds) = spied.check(flags);
        checked.finds("misplaced-field", "reclaimPolicy");
        builds.len()
    };
    assert_eq!((builds(&["--no-cache"]), spied.cached_files().len()), (3, 0));
    assert_eq!([builds(&[]), builds(&[]), builds(&["--no-cache"])], [3, 0, 3]);
    for path in spied.cached_files().into_iter().chain([spied.cache()]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o77, 0, "{path:?}");
    }

    for file in spied.cached_files() {
        let mut bytes = fs::read(&file).unwrap();
        bytes[40] ^= 1;
        fs::write(&file, bytes).unwrap();
    }
    assert_eq!([builds(&[]), builds(&[])], [3, 0]);

    spied.home.write("version", "Kustomize Version: v5.99.0\n");
    assert_eq!([builds(&[]), builds(&[])], [3, 0]);

    fs::set_permissions(spied.cache(), Permissions::from_mode(0o777)).unwrap();
    assert_eq!(builds(&[]), 3);
}

#[test]
fn it_drops_the_oldest_files_at_its_limit() {
    let spied = two_classes();
    spied.check(&[]);
    let old = File::create(spied.cache().join("old")).unwrap();
    old.set_len(128 << 20).unwrap();
    old.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    spied.repository.write("a/class.yaml", CLASS);
    spied.check(&[]);
    assert!(!spied.cache().join("old").exists());
    assert_eq!(spied.cached_files().len(), 4);
}

#[test]
fn it_has_no_build_with_a_secret_and_no_readable_value() {
    let object =
        |kind: &str, rest: &str| format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: a, namespace: a}}\n{rest}\n");
    let inner = "{apiVersion: v1, kind: Secret, data: {a: CANARY}}";
    let patch = "{target: {kind: Secret}, patch: '[{op: add, path: /data/a, value: CANARY}]'}";
    let local = object("Secret", "stringData: {a: CANARY}")
        .replace("name: a,", "name: a, annotations: {config.kubernetes.io/local-config: 'true'},");
    let copies = "resources: [secret.yaml, map.yaml]\nreplacements:\n- source: {kind: Secret, fieldPath: stringData.a}\n  \
        targets: [{select: {kind: ConfigMap}, fieldPaths: [data.a]}]\n";
    let files = [
        ("plain/a.yaml", object("Secret", "data: {a: CANARY}")),
        ("generated/kustomization.yaml", "namespace: a\nsecretGenerator: [{name: a, literals: [CANARY=b]}]".into()),
        ("embedded/a.yaml", object("Widget", &format!("spec: {{resources: [{inner}]}}"))),
        ("quoted/a.yaml", object("ConfigMap", &format!("data: {{a: '{inner}'}}"))),
        ("patched/a.yaml", object("Widget", &format!("spec: {{patches: [{patch}]}}"))),
        ("copied/kustomization.yaml", copies.into()),
        ("copied/secret.yaml", local),
        ("copied/map.yaml", object("ConfigMap", "data: {a: b}")),
        ("half/a.yaml", object("Secret", "data: {a: 'ENC[AES256_GCM,data:a,type:str]', b: CANARY}")),
        ("encrypted/a.yaml", object("Secret", "data: {a: 'ENC[AES256_GCM,data:a,type:str]'}")),
        ("named/a.yaml", object("Widget", "spec: {valuesFrom: [{kind: Secret, name: a}], values: {password: CANARY}}")),
    ];
    let files = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_str())));
    let apps = ["plain", "generated", "embedded", "quoted", "patched", "copied", "half", "encrypted", "named"];
    let spied = Spied::with(&apps, &files);
    spied.check(&[]).0.is_clean();

    // The entry folder, and the last two apps.
    let cached = Vec::from_iter(spied.cached_files().iter().map(|file| fs::read(file).unwrap()));
    assert_eq!(cached.len(), 3);
    assert!(!String::from_utf8_lossy(&cached.concat()).contains("CANARY"));
}
