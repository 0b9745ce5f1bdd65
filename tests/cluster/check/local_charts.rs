//! Several charts, and charts inside the repository. No cluster runs here.

use std::fs;
use std::path::Path;

use super::Checked;
use super::user::User;
use rig::{Helm, assert_contains};

fn write(root: &Path, name: &str, text: &str) {
    let file = root.join(name);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// Each chart has one value, named after the chart. Its release also sets the other chart's value.
fn repository() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, other) in [("web", "mail"), ("mail", "web")] {
        let release = format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}, namespace: shop}}\n\
            spec:\n  chart: {{spec: {{chart: ./charts/{name}, sourceRef: {{kind: GitRepository, name: fleet}}}}}}\n  \
            values: {{{name}: 2, {other}: 2}}\n"
        );
        write(root.path(), &format!("apps/{name}.yaml"), &release);
        write(
            root.path(),
            &format!("charts/{name}/Chart.yaml"),
            &format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n"),
        );
        write(root.path(), &format!("charts/{name}/values.yaml"), &format!("{name}: 1\n"));
    }
    fs::create_dir(root.path().join(".git")).unwrap();
    root
}

#[test]
fn each_release_is_checked_against_its_own_chart() {
    let (user, root) = (User::with(Helm::V4), repository());
    let check = |args: &[&str], path: Option<&str>| {
        let mut command = user.command();
        command.current_dir(root.path()).envs(path.map(|path| ("PATH", path)));
        Checked::of(command, &[&["apps"], args].concat(), SERVICE)
    };
    for args in [&[][..], &["--chart=charts/web"], &["--chart=charts/web", "--chart=charts/mail"]] {
        assert_eq!(check(args, None).rules(), ["chart-unknown-value"; 2], "{args:?}");
    }
    assert_contains(&check(&[], Some("/nowhere")).is_clean().stderr, &["chart \"charts/web\": it needs `helm`"]);

    let unvendored = "apiVersion: v2\nname: web\nversion: 1.0.0\ndependencies: [{name: redis, version: 1.0.0}]\n";
    write(root.path(), "charts/web/Chart.yaml", unvendored);
    write(root.path(), "charts/mail/values.schema.json", r#"{"$ref": "../other.json"}"#);
    let checked = check(&[], None);
    checked
        .finds_at("chart-unknown-value apps/mail.yaml:6", "no value web")
        .notes(&["\"redis\" is not in charts/", "refers to another file"]);

    let outside = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(outside.path(), root.path().join("charts/mail/files")).unwrap();
    assert_contains(&check(&[], None).is_clean().stderr, &["a link that leaves the repository"]);
}

const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: web}}";
