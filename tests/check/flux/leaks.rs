//! Every secret value of tests/fixtures/secrets is a marker. The tests break the repository in many ways, and assert
//! that `check` never prints a marker or leaves one in a temporary file.

use std::collections::BTreeMap;
use std::{env, fs};

use fastrand::Rng;

use super::{check, command, kustomization};
use crate::support::{Folder, repository};
use rig::command::Run;
use rig::markers::MARKER;

const FORMATS: [&str; 4] = ["text", "json", "sarif", "github"];
const BREAKAGES_PER_RUN: usize = 12;
/// The marker in base64, and as Go prints bytes.
const ENCODED: [&str; 2] = ["y2fuyxj5", "99 97 110 97 114 121"];

const FLUX: &str = "flux.yaml";
const KUSTOMIZATION: &str = "app/kustomization.yaml";

/// The contents of each file, by its path in the fixture.
type Files = BTreeMap<String, Vec<u8>>;

fn fixture() -> Files {
    let root = repository("tests/fixtures/secrets/");
    let files =
        walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()).filter(|it| it.is_file());
    files.map(|file| (file.to_str().unwrap().replace(&root, ""), fs::read(&file).unwrap())).collect()
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn break_bytes(rng: &mut Rng, text: &mut Vec<u8>) {
    let at = rng.usize(..text.len());
    let inserted = rng.choice(b"\"'`:=-#*&!|>{}[],$%@\\\t\n \0\xe9".iter().copied()).filter(|_| rng.u8(..4) > 0);
    text.splice(at..at + usize::from(inserted.is_none() || rng.bool()), inserted);
}

fn break_lines(rng: &mut Rng, text: &mut Vec<u8>) {
    let mut lines: Vec<_> = String::from_utf8_lossy(text).lines().map(String::from).collect();
    let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    match rng.u8(..7) {
        0 | 1 => lines[at].clear(),
        2 => lines.insert(at, lines[at].clone()),
        3 => lines.swap(at, other),
        4 => lines[at].insert_str(0, "  "),
        5 => lines[at] = lines[at].replacen("  ", "", rng.usize(1..4)),
        _ => lines.truncate(at + 1),
    }
    *text = (lines.join("\n") + "\n").into();
}

/// Gives one secret value another type, or characters that mean something to YAML or to Flux.
fn break_value(rng: &mut Rng, text: &mut Vec<u8>) {
    #[rustfmt::skip]
    let forms = [
        "*@", "&@", "!@", "!!int @", "[@]", "{@}", "{{@}}", "@: @", "\"@", "@\n@", "%@", "<<: @",
        "x${@!9", "x${@}", "${@}", "${@.x}", "${@:-@", "$(@)", "${TOKEN/@", "${TOKEN}: @",
    ];
    let old = String::from_utf8_lossy(text).into_owned();
    let Some((at, _)) = rng.choice(old.match_indices(MARKER).collect::<Vec<_>>()) else { return };
    let form = pick(rng, &forms);
    // In a ConfigMap, a whole `${NAME}` is a variable, and its name is not secret.
    if !(old[..at].ends_with("token=") && form.contains("${@") && form.ends_with('}')) {
        *text = [&old[..at], &form.replace('@', MARKER), &old[at + MARKER.len()..]].concat().into();
    }
}

fn replacement(rng: &mut Rng) -> String {
    let source = pick(
        rng,
        &[
            "kind: Secret, name: login, fieldPath: stringData.password",
            "kind: Secret, name: login, fieldPath: stringData.file",
            "kind: Secret, name: login, fieldPath: stringData",
            "name: login, fieldPath: data.encoded",
            "Kind: Secret, name: generated, FIELDPATH: data.password",
            "kind: Secret, name: local, fieldPath: stringData.pair, options: {delimiter: /, index: 1}",
            "kind: Secret, name: local, fieldPath: stringData.pair, options: {delimiter: /, index: 5}",
        ],
    );
    let (kind, field) = pick(
        rng,
        &[
            "PersistentVolumeClaim spec.resources.requests.storage",
            "PersistentVolumeClaim spec.accessModes.0",
            "PersistentVolumeClaim spec.volumeMode",
            "PersistentVolumeClaim metadata.name",
            "StorageClass parameters.type",
            "StorageClass metadata.name",
            "Deployment spec.template.spec.volumes.0.persistentVolumeClaim.claimName",
            "Secret metadata.name",
        ],
    )
    .split_once(' ')
    .unwrap();
    format!(
        "{{source: {{{source}}}, targets: [{{select: {{kind: {kind}}}, fieldPaths: [{field}], options: {{create: true}}}}]}}"
    )
}

fn patch(rng: &mut Rng) -> String {
    let operation = pick(rng, &["add", "replace", "remove", "test", "move", "set"]);
    let path = pick(rng, &["/stringData/password", "/stringData/a/b", "/stringData", "/metadata/labels", "/data/0"]);
    let value = pick(rng, &["@", "[@]", "{a: @}"]).replace('@', MARKER);
    match rng.bool() {
        true => format!(
            "  - target: {{kind: Secret}}\n    patch: |\n      - {{op: {operation}, path: {path}, value: {value}}}\n"
        ),
        false => {
            let head = pick(rng, &["", "kind: Secret, ", "apiVersion: v1, kind: Secret, metadata: {name: other}, "]);
            format!("  - patch: '{{{head}stringData: {value}}}'\n")
        }
    }
}

fn broken(rng: &mut Rng) -> Files {
    let mut files = fixture();
    let own = files.get_mut(KUSTOMIZATION).unwrap();
    let damages = match rng.u8(..8) {
        0 => {
            own.extend(patch(rng).bytes());
            0
        }
        1 => {
            own.extend(format!("replacements:\n  - {}\n", replacement(rng)).bytes());
            0
        }
        2 => {
            own.extend(b"replacements: [{path: replacement.yaml}]\n");
            files.insert("app/replacement.yaml".into(), replacement(rng).into());
            0
        }
        _ => rng.u8(1..3),
    };
    for _ in 0..damages {
        let mut files: Vec<_> = files.values_mut().collect();
        // A file with more secrets is broken more often.
        let weighted: Vec<_> = (0..files.len()).flat_map(|at| vec![at; 1 + secrets_in(files[at])]).collect();
        let damage = [break_bytes, break_lines, break_value][rng.usize(..3)];
        let file = rng.choice(weighted).unwrap();
        damage(rng, files[file]);
    }
    files
}

fn secrets_in(file: &[u8]) -> usize {
    String::from_utf8_lossy(file).matches(MARKER).count()
}

/// A repository for one cluster, with one app for each set of files.
fn repository_of(apps: &[Files]) -> Folder {
    let folder = Folder::with(&[]);
    for (number, files) in apps.iter().enumerate() {
        for (name, content) in files {
            let content = content
                .utf8_chunks()
                .flat_map(|it| [it.valid().replace("NUMBER", &number.to_string()).as_bytes(), it.invalid()].concat());
            let content: Vec<_> = content.collect();
            match name.as_str() {
                FLUX if files[FLUX] == fixture()[FLUX] => folder.write(&format!("cluster/{number}.yaml"), content),
                // A broken file in the entry folder would stop the build of the other apps.
                FLUX => {
                    let path = format!("{number}/flux");
                    folder.write(&format!("{path}/{FLUX}"), content);
                    let parent = kustomization(&format!("parent-{number}"), "flux-system", &path);
                    folder.write(&format!("cluster/{number}.yaml"), parent + "  postBuild: {substitute: {A: b}}\n");
                }
                _ => folder.write(&format!("{number}/{name}"), content),
            }
        }
    }
    folder
}

fn leaking_lines(output: &str) -> Vec<String> {
    let leaks = |line: &&str| ENCODED.iter().chain([&MARKER]).any(|marker| line.to_lowercase().contains(marker));
    output.lines().filter(leaks).map(String::from).collect()
}

#[test]
fn no_generated_breakage_shows_a_secret() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect("it is not a number"));
    let (first, mut leaks) = (number("STORAGE_GATE_SEED", 0), Vec::new());
    for (seed, format) in (first..).take(number("STORAGE_GATE_RUNS", 4) as usize).zip(FORMATS.iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let folder = repository_of(&Vec::from_iter((0..BREAKAGES_PER_RUN).map(|_| broken(&mut rng))));
        let (root, temporary) = (folder.0.path(), Folder::with(&[]));
        let mut flux = command(root);
        let built =
            flux.current_dir(root).env("TMPDIR", temporary.0.path()).args(["cluster", "--format", format]).run();
        assert!(built.code == Some(1) && built.stdout.contains("misplaced-field"), "seed {seed}: {built:#?}");
        assert_eq!(fs::read_dir(temporary.0.path()).unwrap().count(), 0, "seed {seed}");

        let files = || walkdir::WalkDir::new(root).into_iter().count();
        let (before, mut output) = (files(), built.text());
        for flags in FORMATS.map(|format| ["--format", format]).into_iter().chain([["--fix", "--whole-cluster"]]) {
            output += &folder.command(&["."]).args(flags).run().text();
        }
        assert!(output.contains("+ reclaimPolicy: Retain") && files() == before, "seed {seed}: {output}");
        leaks.extend(leaking_lines(&output).into_iter().map(|line| format!("seed {seed}: {line}")));
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn the_cause_and_its_line_are_still_told() {
    let copy = "replacements: [{source: {kind: Secret, name: login, fieldPath: stringData.file},\n  \
        targets: [{select: {kind: StorageClass}, fieldPaths: [parameters.type]}]}]\npatches:";
    let var = "vars: [{name: V, objref: {apiVersion: v1, kind: Secret, name: login}, fieldref: {fieldpath: stringData.password}}]\n\
        commonAnnotations: {storageclass.kubernetes.io/is-default-class: $(V)}\npatches:";
    let secrets = "app/secrets.yaml";
    #[rustfmt::skip]
    let cases = [
        (secrets, "password: canary\n", "password: *canary\n", "build-failed", "unknown anchor", "secrets.yaml", 6),
        (secrets, "password: canary\n", "password: x${canary!9\n", "build-failed", "a \"${\" in stringData.password", "secrets.yaml", 6),
        (secrets, "password: canary\n", "password: x${canary}\n", "undefined-variable", "in stringData.password", "secrets.yaml", 6),
        (secrets, "${TOKEN}", "${TOKNE}", "undefined-variable", "Did you mean \"TOKEN\"?", "secrets.yaml", 8),
        (secrets, "---\n", "", "build-failed", "a line with --- is probably missing", "secrets.yaml", 13),
        (KUSTOMIZATION, "password=canary", "canary", "build-failed", "key=value", "kustomization.yaml", 12),
        (KUSTOMIZATION, "key=key.txt", "password=canary", "build-failed", "\"***\" is not in the source", "kustomization.yaml", 10),
        (KUSTOMIZATION, "/stringData/added", "/spec/added", "build-failed", "missing path: \"/spec/added\"", "kustomization.yaml", 1),
        ("app/patch.yaml", "login", "logon", "build-failed", "Secret.v1.[noGrp]/logon", "kustomization.yaml", 1),
        ("app/app.env", "# canary", "canary\0", "build-failed", "has invalid utf8 bytes", "app.env", 1),
        (KUSTOMIZATION, "patches:", copy, "misplaced-field", "reclaimPolicy", "storage.yaml", 8),
        (KUSTOMIZATION, "patches:", var, "misplaced-field", "reclaimPolicy", "storage.yaml", 8),
    ];
    let apps = cases.map(|(file, old, new, ..)| {
        let mut files = fixture();
        let text = str::from_utf8(&files[file]).unwrap().replacen(old, new, 1);
        files.insert(file.into(), text.bytes().map(|byte| if byte == 0 { 0xe9 } else { byte }).collect());
        files
    });
    let folder = repository_of(&apps);
    let (root, checked) = (folder.0.path(), check(folder.0.path(), &[]));
    for (number, (.., rule, words, file, line)) in cases.into_iter().enumerate() {
        let mut own = checked.findings.iter().filter(|it| it.file == format!("{number}/app/{file}"));
        assert!(
            own.any(|it| (&*it.rule, it.line) == (rule, line) && it.says(words)),
            "{number}: {:#?}",
            checked.findings
        );
    }
    let text = command(root).current_dir(root).arg("cluster").run().text() + &checked.output.text();
    assert_eq!(leaking_lines(&text), [""; 0]);
}
