//! How `--fix` writes files and reports its changes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use super::{FILE, read, release};
use crate::support::{CLASS, Folder, INDENTED, claim};
use rig::command::Run;

fn before_and_after() -> [String; 2] {
    [INDENTED, "parameters:\n  type: gp3\nreclaimPolicy: Retain\n"].map(|fields| format!("# é💾\n{CLASS}{fields}"))
}

#[test]
fn line_ends_and_encodings_stay() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for saved in forms {
        let (folder, [before, after]) = (Folder::with(&[]), before_and_after());
        folder.write(FILE, saved(&before));
        folder.check(&["--fix", FILE]).is_clean();
        assert_eq!(fs::read(folder.0.path().join(FILE)).unwrap(), saved(&after));
    }
}

#[test]
fn bytes_that_cannot_be_kept_leave_the_file_alone() {
    let (folder, latin) = (Folder::with(&[]), [b"# caf\xe9\n", CLASS.as_bytes(), INDENTED.as_bytes()].concat());
    folder.write(FILE, &latin);
    folder
        .check(&["--fix", FILE])
        .notes(&["Not fixed: input.yaml", "save it as UTF-8"])
        .finds("misplaced-field", "Move");
    assert_eq!(fs::read(folder.0.path().join(FILE)).unwrap(), latin);
}

#[test]
fn a_link_and_a_mode_stay_and_a_read_only_file_is_left_alone() {
    let [before, after] = before_and_after();
    let folder = Folder::with(&[("real/class.yaml", &before)]);
    let (real, link) = (folder.0.path().join("real/class.yaml"), folder.0.path().join(FILE));
    symlink("real/class.yaml", &link).unwrap();

    fs::set_permissions(&real, Permissions::from_mode(0o444)).unwrap();
    assert_eq!(folder.check(&["--fix", FILE]).notes(&["input.yaml: it is read-only"]).output.code, Some(1));
    assert_eq!(read(&folder, FILE), before);

    fs::set_permissions(&real, Permissions::from_mode(0o750)).unwrap();
    let inode = real.metadata().unwrap().ino();
    folder.check(&["--fix", FILE]).is_clean();
    assert_eq!(read(&folder, "real/class.yaml"), after);
    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().ino(), inode, "the owner, the ACL and other attributes are the inode's");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(real.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn no_file_outside_the_named_folders_changes() {
    let [before, after] = before_and_after();
    let folder = Folder::with(&[("base/class.yaml", &before), ("apps/README", "")]);
    let path = |name: &str| folder.0.path().join(name);
    for (target, link, named) in
        [("../base/class.yaml", "apps/a.yaml", "apps/a.yaml"), ("../base", "apps/base", "apps")]
    {
        symlink(target, path(link)).unwrap();
        folder.check(&["--fix", named]).notes(&["a link leads out of the folder"]).finds("misplaced-field", "Move");
        fs::remove_file(path(link)).unwrap();
    }
    fs::hard_link(path("base/class.yaml"), path("apps/a.yaml")).unwrap();
    folder.check(&["--fix", "apps"]).notes(&["it has a hard link"]).finds("misplaced-field", "Move");
    assert_eq!(read(&folder, "base/class.yaml"), before);

    fs::remove_file(path("apps/a.yaml")).unwrap();
    symlink("../base", path("apps/base")).unwrap();
    folder.check(&["--fix", "apps", "base"]).is_clean();
    assert_eq!(read(&folder, "base/class.yaml"), after);
}

#[test]
fn the_changes_come_before_the_findings_of_the_fixed_file() {
    let text = format!("{CLASS}parameters:\n  reclaimPolicy: Retain\n---\n{}", claim("data", "RWO"));
    let folder = Folder::with(&[(FILE, &text)]);
    folder.command(&[FILE]).run().fails_with(&["--fix would fix 1 finding."]);
    assert_eq!(read(&folder, FILE), text);

    let output = folder.command(&["--fix", FILE]).run().fails_with(&["input.yaml:11:", "Fixed 1 finding in 1 file."]);
    let diff = "fixed input.yaml:6: misplaced-field: StorageClass \"gp3\"\n- parameters.reclaimPolicy: Retain\n\
        + reclaimPolicy: Retain\n\nerror[invalid-field]";
    assert!(output.stdout.starts_with(diff) && output.code == Some(1), "{output:#?}");
    assert!(!folder.command(&[FILE]).run().stdout.contains("--fix"));
}

#[test]
fn output_for_programs_is_that_of_the_fixed_file() {
    for format in ["--format=json", "--format=sarif", "--format=github"] {
        let folder = Folder::with(&[(FILE, &format!("{CLASS}{INDENTED}---\n{}", claim("data", "RWO")))]);
        let output = folder.command(&["--fix", format, FILE]).run();
        let plain = folder.command(&[format, FILE]).run().stdout;
        if format.ends_with("sarif") {
            // SARIF also has the notes, as notifications, so compare only the results.
            let results =
                |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap()["runs"][0]["results"].take();
            assert_eq!(results(&output.stdout).as_array().unwrap(), results(&plain).as_array().unwrap());
        } else {
            assert_eq!(output.stdout, plain);
        }
        assert!(output.stderr.contains("+ reclaimPolicy: Retain"), "{output:#?}");
    }
}

#[test]
fn the_changes_show_no_more_than_findings_do() {
    let class = "parameters: {kmsKeyID_: hunter2, reclaimPolicy: Retain, mountOptions: [password=hunter2]} # hunter2\n";
    let text = format!("{CLASS}{class}---\n{}    env: [{{name: PIN, value: 424242}}]\n", release("app"));
    let output = Folder::with(&[(FILE, &text)]).command(&["--fix", FILE]).run();
    let output = output.succeeds_with(&[
        "Fixed 4 findings",
        "+ parameters.kmsKeyId: ***",
        "+ mountOptions: ***",
        "value: \"***\"",
    ]);
    assert!(!["hunter2", "424242"].iter().any(|secret| format!("{output:?}").contains(secret)), "{output:#?}");
}
