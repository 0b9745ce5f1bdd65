//! Charts that try to make us read outside them, fetch, hang or fill the disk.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::symlink;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use super::checkout::{Checkout, application};
use rig::{ChartRepository, Helm, assert_contains};

const METADATA: &str = "apiVersion: v2\nname: hostile\nversion: 1.0.0\n";

/// An archive with `Chart.yaml` and these entries, each a name, a size in zeros, and the target if it is a link.
fn archive(entries: &[(String, u64, Option<&str>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    let mut add = |name: &str, size, link: Option<&str>, content: &mut dyn Read| {
        let mut header = tar::Header::new_gnu();
        // The library refuses to write `..`.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(size);
        header.set_entry_type(if link.is_some() { tar::EntryType::Symlink } else { tar::EntryType::Regular });
        link.into_iter().for_each(|target| header.set_link_name(target).unwrap());
        header.set_cksum();
        tar.append(&header, content).unwrap();
    };
    add("hostile/Chart.yaml", METADATA.len() as u64, None, &mut METADATA.as_bytes());
    entries.iter().for_each(|(name, size, link)| add(name, *size, *link, &mut io::repeat(0).take(*size)));
    tar.into_inner().unwrap().finish().unwrap()
}

#[test]
fn a_pulled_archive_cannot_leave_its_folder_or_fill_the_disk() {
    let (ops, server) = (Checkout::new(), ChartRepository::start());
    let outside = ops.home.write("outside.yaml", "{{ fail \"canary\" }}");
    let many: Vec<_> = (0..20_001).map(|index| (format!("hostile/files/{index}"), 0, None)).collect();
    let cases = [
        (archive(&[("hostile/../../escaped".into(), 1, None)]), "its archive has a path that leaves the chart"),
        (archive(&[("hostile/zeros".into(), 101 << 20, None)]), "over the limit of 100 MiB"),
        (archive(&many), "more than the limit of 20000 files"),
        (b"not an archive".to_vec(), "nor a usable .tgz"),
        (archive(&[("hostile/templates/linked.yaml".into(), 0, Some(&outside))]), ""),
    ];
    let mut versions = Vec::new();
    for (index, (bytes, _)) in cases.iter().enumerate() {
        server.folder.write(&format!("{index}.tgz"), bytes);
        versions.push(json!({"apiVersion": "v2", "name": "hostile", "version": format!("1.0.{index}"), "urls": [format!("{index}.tgz")]}));
        let source = format!("source: {{repoURL: '{}', chart: hostile, targetRevision: 1.0.{index}}}", server.url);
        ops.write(&format!("apps/{index}.yaml"), &application(&format!("app-{index}"), &source));
    }
    server.folder.write("index.yaml", json!({"apiVersion": "v1", "entries": {"hostile": versions}}).to_string());
    let checked = ops.check("--argocd apps --pull");
    assert_contains(&checked.is_clean().stderr, &cases.map(|(_, cause)| cause));
    assert_eq!(checked.output.stderr.matches("Not checked").count(), 4, "{}", checked.output.stderr);
    assert_eq!(fs::read_dir(ops.home.path(".cache/storage-gate/charts")).unwrap().count(), 1);
}

#[test]
fn a_chart_in_the_repository_reads_nothing_outside_it() {
    let ops = Checkout::new();
    ops.home.write("outside/Chart.yaml", METADATA.replace("hostile", "outside"));
    let fails_with = |cause: &str| assert_eq!(ops.check("--chart charts/hostile").notes(&[cause]).output.code, Some(2));
    for target in [ops.home.path("outside"), ops.path(".git/config")] {
        ops.write("charts/hostile/Chart.yaml", METADATA);
        symlink(target, ops.path("charts/hostile/linked")).unwrap();
        fails_with("it has a link that leaves the repository");
        fs::remove_file(ops.path("charts/hostile/linked")).unwrap();
    }
    let needs = |name: &str, path: &str| {
        format!("{METADATA}dependencies: [{{name: {name}, version: 1.0.0, repository: 'file://{path}'}}]\n")
    };
    ops.write("charts/hostile/Chart.yaml", &needs("outside", "../../../outside"));
    fails_with("its folder is not in the repository");
    ops.write("charts/hostile/Chart.yaml", &needs("hostile", "."));
    fails_with("nested deeper than the limit of 10");
}

#[test]
fn a_schema_makes_helm_fetch_nothing() {
    let server = ChartRepository::start();
    for helm in [Helm::V3_9, Helm::V4] {
        let ops = Checkout::with(helm);
        let url = format!("{}/schema.json", server.url);
        ops.write("charts/wiki/values.schema.json", &json!({"properties": {"server": {"$ref": url}}}).to_string());
        let checked = ops.check("--chart charts/wiki --set server.persistence.size=1GB");
        checked.finds_at("invalid-field <--set>:1", "1GB").notes(&["it refers to another file or a URL"]);
    }
    assert_eq!(server.take_requests(), [""; 0]);
}

#[test]
fn a_template_that_does_not_end_is_stopped() {
    let ops = Checkout::new();
    ops.write("charts/wiki/templates/endless.yaml", "{{ range until 400000000 }}{{ end }}");
    ops.write("apps/wiki.yaml", &application("wiki", "source: {repoURL: \"HERE\", path: charts/wiki}"));
    assert_contains(&ops.check("--argocd apps").is_clean().stderr, &["chart \"charts/wiki\"", "the limit of"]);
}

#[test]
fn a_chart_that_installs_itself_without_end_is_stopped() {
    let ops = Checkout::new();
    let next = application("{{ .Release.Name }}-x", "source: {repoURL: \"HERE\", path: root}");
    ops.write("root/Chart.yaml", METADATA)
        .write("root/templates/next.yaml", &next.replace("{{ .Release.Name }}-x", "a{{ .Release.Name }}"));
    assert_eq!(ops.check("--argocd root").notes(&["nested more than 20 deep"]).output.code, Some(2));
}

#[test]
fn a_forged_source_comment_shows_no_other_file() {
    let ops = Checkout::new();
    ops.home.write("outside/templates/claim.yaml", "storage: canary\n");
    symlink(ops.home.path("outside"), ops.path("charts/wiki/.hidden")).unwrap();
    let claim = super::checkout::claim("forged", "gp3").replace("1Gi", "1GB");
    ops.write("charts/wiki/templates/forged.yaml", &format!("# Source: wiki/.hidden/templates/claim.yaml\n{claim}"));
    ops.check("--chart charts/wiki").finds_at("invalid-field charts/wiki/Chart.yaml:2", "PersistentVolumeClaim");
}
