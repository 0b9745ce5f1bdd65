//! `--chart -f`, `-k` and `--argocd --pull`, beside Helm and kustomize alone.

use std::fs;
use std::path::Path;

use super::measure::in_turns;
use super::{fresh_folder, shapes, shell};
use rig::{ChartRepository, Run, repository};

pub fn run() {
    let (server, chart) = (ChartRepository::start(), repository("tests/fixtures/charts/wiki"));
    server.add(&chart, "1.0.0");
    let helm = format!("helm template wiki {}", server.folder.path("wiki-1.0.0.tgz"));
    for size in [10, 100] {
        let root = repository_of(size, &server.url);
        let theirs = format!(
            "for file in values/*; do {helm} -f \"$file\"; done; for app in apps/*; do kubectl kustomize \"$app\"; done"
        );
        compare(
            &format!("--argocd --pull, {size} Applications"),
            "--argocd --no-cache --root . --pull cluster",
            &theirs,
            &root,
        );
    }
    let root = repository_of(2, &server.url);
    let values = format!("{chart} -f values/0.yaml");
    compare("--chart -f", &format!("--chart {values}"), &format!("helm template {values}"), &root);
    compare("-k", "-k apps/1 --root .", "kubectl kustomize apps/1", &root);
}

/// Half of the Applications have the chart, and half a kustomization of ten objects.
fn repository_of(size: usize, url: &str) -> std::path::PathBuf {
    let root = fresh_folder(&format!("argocd-{size}"));
    let write = |name: String, text: String| {
        fs::create_dir_all(root.join(&name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    };
    for app in 0..size {
        let values = format!("{{server: {{persistence: {{size: {}Gi}}}}}}", app + 1);
        let source = if app % 2 == 0 {
            write(format!("values/{app}.yaml"), values.clone());
            format!("{{repoURL: '{url}', chart: wiki, targetRevision: 1.0.0, helm: {{valuesObject: {values}}}}}")
        } else {
            write(
                format!("apps/{app}/all.yaml"),
                (app * 10..app * 10 + 10).map(|at| shapes::claim_or_deployment(at, 0)).collect(),
            );
            write(format!("apps/{app}/kustomization.yaml"), "resources: [all.yaml]\n".into());
            format!("{{repoURL: 'https://git.example/ops', path: apps/{app}}}")
        };
        let head = format!("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: app-{app}}}\n");
        write(
            format!("cluster/{app}.yaml"),
            format!("{head}spec: {{destination: {{namespace: app-{app}}}, source: {source}}}\n"),
        );
    }
    root
}

/// The first run fills the cache of charts, and is not timed.
fn compare(name: &str, flags: &str, theirs: &str, root: &Path) {
    let ours = format!("\"$0\" check {flags}");
    let first = shell(&ours, root).run().succeeds();
    assert!(!first.text().contains("Not "), "{}", first.text());
    let costs = in_turns(&[shell(&ours, root), shell(theirs, root)], 5);
    let (ours, theirs) = (costs[0].seconds, costs[1].seconds);
    println!("{name}: {ours:.2} s, against {theirs:.2} s in turn: {:.2} x", ours / theirs);
}
