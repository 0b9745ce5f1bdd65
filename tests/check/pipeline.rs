//! The guarantees that each stage of `check` gives to the next.

use std::ffi::OsString;

use rig::tools;
use storage_gate::check::{self, Options, Repository};
use storage_gate::rules::Finding;

use crate::memory::{CONFIG, source};
use crate::support::claim;

const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app, namespace: shop}\n\
    spec: {chartRef: {kind: OCIRepository, name: app}, valuesFrom: [{kind: ConfigMap, name: values}]}\n";

fn places<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Vec<String> {
    let place = |it: &Finding| it.location.as_ref().map(|at| format!("{} {}:{}", it.rule.id, at.file, at.line));
    findings.into_iter().map(|finding| place(finding).unwrap()).collect()
}

#[test]
fn the_plain_build_reads_only_through_its_source() {
    let kustomization =
        "resources: [release.yaml, gone.yaml]\nconfigMapGenerator: [{name: values, files: [values.yaml]}]\n";
    let files = [
        ("app/kustomization.yaml", kustomization),
        ("app/release.yaml", RELEASE),
        ("app/values.yaml", "podAnnotations:\n  port: 8080\n"),
    ];
    let options = Options { source: source(&files), paths: vec!["app".into()], ..Options::default() };
    let (report, _) = check::run(&options, &CONFIG).unwrap();
    assert_eq!(places(&report.findings), ["value-not-text app/values.yaml:2", "build-failed app/kustomization.yaml:1"]);
    assert_eq!(report.findings[0].subject_name(), "HelmRelease \"shop/app\"");
}

#[test]
fn the_flux_build_reads_only_through_its_source() {
    let apps = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: flux-system}\n\
        spec:\n  sourceRef: {kind: GitRepository, name: flux-system}\n  path: ./apps\n";
    let files = [(".git/HEAD", ""), ("cluster/apps.yaml", apps), ("apps/data.yaml", &claim("data", "ReadWriteOnce"))];
    let path = OsString::from(tools::kubectl().parent().unwrap());
    let clusters = storage_gate::check::build_flux(
        &Repository::default(),
        &source(&files),
        &["cluster".into()],
        &path,
        &CONFIG.catalogue,
    )
    .unwrap();
    let findings = clusters.builds.iter().flat_map(|build| &build.findings).map(|it| &it.finding);
    assert_eq!(places(findings), ["namespace-not-given apps/data.yaml:3"]);
}
