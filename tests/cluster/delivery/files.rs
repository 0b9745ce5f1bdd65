//! `release/package.sh`, on the binary under test.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};

use super::{action, path_with};
use rig::{Helm, Run, Scratch, assert_contains, binary, objects, repository, tools};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const ARCH: &str = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };

fn target() -> String {
    Command::new("rustc").args(["--print", "host-tuple"]).run().succeeds().stdout.trim().into()
}

/// Packages into the folder `out`. It keeps the environment, for cargo.
fn package(folder: &Scratch, out: &str) -> Command {
    let binaries = folder.path(&format!("my binaries/{}", target()));
    fs::create_dir_all(&binaries).unwrap();
    symlink(binary(), format!("{binaries}/storage-gate")).unwrap();
    let mut script = Command::new(repository("release/package.sh"));
    script.env("PATH", path_with(&[tools::helm(Helm::V4), tools::syft()]));
    script.env_remove("REPOSITORY").env_remove("IMAGE_REPOSITORY");
    script.args([folder.path("my binaries"), folder.path(out)]);
    script
}

/// One test, as packing takes some seconds.
#[test]
fn a_release_is_whole_and_the_action_installs_it() {
    let (site, home) = (Scratch::default(), "https://git.example/team/gate");
    let release = format!("team/gate/releases/download/v{VERSION}");
    let settings = [("REPOSITORY", &*format!("{home}/")), ("IMAGE_REPOSITORY", "images.example:5000/gate")];
    let notices = site.path(&format!("my binaries/{}/notices", target()));
    Command::new(repository("release/notices.sh")).args([target(), notices]).run().succeeds();
    package(&site, &release).envs(settings).run().succeeds();
    let run = |program: &str, args: &[&str]| {
        site.command(program).args(args).current_dir(site.path(&release)).run().succeeds().stdout
    };

    let (stem, chart) = (format!("storage-gate_{VERSION}_linux_{ARCH}"), format!("storage-gate-{VERSION}.tgz"));
    let archive = format!("{stem}.tar.gz");
    let checked = run("sha256sum", &["--check", "SHA256SUMS"]);
    let mut checked: Vec<_> = checked.lines().filter_map(|line| line.strip_suffix(": OK")).collect();
    checked.sort_unstable();
    assert_eq!(checked, [&chart, "storage-gate.yaml", &format!("{stem}.cdx.json"), &archive]);

    let completions =
        "completions/ completions/_storage-gate completions/storage-gate.bash completions/storage-gate.fish";
    let mut packed: Vec<_> =
        run("tar", &["-xvzf", &archive, "-C", &site.path("")]).lines().map(str::to_owned).collect();
    packed.sort_unstable();
    let notices = "notices/ notices/crates.txt notices/glibc.txt notices/rust-standard-library.html";
    assert_eq!(packed.join(" "), format!("LICENSE README.md {completions} {notices} sbom.cdx.json storage-gate"));

    let sbom: Value = serde_json::from_slice(&fs::read(site.path("sbom.cdx.json")).unwrap()).unwrap();
    let lists = |name: &str| sbom["components"].as_array().unwrap().iter().any(|part| part["name"] == name);
    assert_eq!(sbom["bomFormat"], "CycloneDX");
    assert!(lists("rustls") && lists("ring") && !lists("proptest") && !lists("windows-sys"));
    assert!(lists("storage-gate-core") && !lists("storage-gate-rig") && !lists("ureq"));

    let notice = |name: &str| fs::read_to_string(site.path(&format!("notices/{name}.txt"))).unwrap();
    let (crates, parts) = (notice("crates"), sbom["components"].as_array().unwrap());
    for name in parts.iter().filter_map(|part| part["name"].as_str()).filter(|name| !name.starts_with("storage-gate")) {
        assert!(crates.contains(&format!("\n======== {name} ")), "{name} has no notice");
    }
    assert!(!crates.contains("storage-gate"), "our own crates are no third party");
    // The second is from the C code in a crate.
    assert_contains(&crates, &["Apache License", "Microsoft Corporation, Daan Leijen"]);
    assert_contains(&notice("glibc"), &["GNU LESSER GENERAL PUBLIC LICENSE"]);

    let krew = &objects::from_yaml(&run("cat", &["storage-gate.yaml"]))[0]["spec"];
    let platform = json!({
        "selector": {"matchLabels": {"os": "linux", "arch": ARCH}},
        "uri": format!("https://git.example/{release}/{archive}"),
        "sha256": run("sha256sum", &[&archive]).split(' ').next(),
        "bin": "storage-gate",
    });
    assert_eq!(krew["platforms"], json!([platform]));
    assert_eq!([&krew["version"], &krew["homepage"]], [&format!("v{VERSION}"), home]);

    // The link that krew makes.
    let link = site.root().join("kubectl-storage_gate");
    symlink(site.path(platform["bin"].as_str().unwrap()), &link).unwrap();
    let mut kubectl = site.command(tools::kubectl());
    kubectl.env("PATH", path_with(&[link])).args(["storage-gate", "doctor", "--help"]);
    kubectl.run().succeeds_with(&["Usage: kubectl storage-gate doctor", "  kubectl storage-gate doctor -n shop"]);

    let rendered = run(tools::helm(Helm::V4).to_str().unwrap(), &["template", &chart]);
    assert!(rendered.contains(&format!("image: \"images.example:5000/gate:{VERSION}\"")), "{rendered}");

    action::installs_and_checks(&site, &format!("{release}/{archive}"));
}

#[test]
fn a_setting_that_would_spoil_a_release_is_refused() {
    for (name, value, message) in [
        ("REPOSITORY", "git.example/team/gate", "must start with https://"),
        ("REPOSITORY", "https://git.example/a\nb: c", "has a character that is not"),
        ("IMAGE_REPOSITORY", "images.example/gate:1.0", "takes no tag"),
        ("IMAGE_REPOSITORY", "images.example/Team/gate", "in lower case"),
    ] {
        let folder = Scratch::default();
        package(&folder, "out").env(name, value).run().fails_with(&[name, message]);
        assert!(!folder.root().join("out").exists());
    }
}
