//! kustomize runs without its Kubernetes schema only where the result is the same.

use super::spied::Spied;

const RELEASE: &str = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  \
    chartRef: {kind: OCIRepository, name: a}\n";
const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}";
/// With the schema, this adds a container. Without it, this replaces the list.
const SIDECAR: &str = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: b, image: b}]}}";
const OTHERS: &str = "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}}";

/// How the app was built, after checking that its output equals that of a kustomize that keeps its schema.
fn builds(release: &str, patches: &str) -> Vec<String> {
    let kustomization = format!("namespace: a\nresources: [all.yaml]\npatches: {patches}\n");
    let all = format!("{release}---\n{POD}\n---\n{OTHERS}\n");
    let [(quick, builds), (whole, _)] = ["v5.7.1", "v4.0.5"].map(|version| {
        let spied = Spied::with(&["app"], &[("app/kustomization.yaml", &kustomization), ("app/all.yaml", &all)]);
        spied.home.write("version", version);
        let (_, mut builds) = spied.check(&[]);
        assert!(version.starts_with("v5") || builds == ["plain"; 2], "{builds:?}");
        // The entry folder's.
        builds.remove(0);
        let output = std::fs::read_to_string(spied.home.0.path().join("last-output")).unwrap();
        assert!(output.contains("kind: HelmRelease"), "{output}");
        (output, builds)
    });
    assert_eq!(quick, whole);
    builds
}

#[test]
fn only_patches_of_custom_resources_do_without_it() {
    let merge = |values: &str| {
        format!(
            "'{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {{name: a}}, spec: {{values: {values}}}}}'"
        )
    };
    let (own, json) = (merge("{a: [b]}"), r#"'[{"op": "add", "path": "/spec/hostname", "value": "a"}]'"#);
    for quick in [
        format!("[{{patch: {own}}}]"),
        format!("[{{patch: {own}, target: {{kind: HelmRelease}}}}, {{patch: {json}, target: {{kind: Pod}}}}]"),
        format!("[{{patch: {own}, target: {{group: helm.toolkit.fluxcd.io}}}}]"),
    ] {
        assert_eq!(builds(RELEASE, &quick), ["without-schema"], "{quick}");
    }
    let disguised = SIDECAR.replace("v1, kind: Pod", "example.com/v1, kind: HelmRelease");
    for whole in [
        format!("[{{patch: {own}}}, {{patch: '{SIDECAR}'}}]"),
        format!("[{{patch: '{disguised}', target: {{kind: Pod}}}}]"),
        format!("[{{patch: '{disguised}', target: {{group: 'example.com|'}}}}]"),
    ] {
        assert_eq!(builds(RELEASE, &whole), ["plain"], "{whole}");
    }
    let (embedding, patch) = (format!("{RELEASE}  values: {{pod: {POD}}}\n"), merge(&format!("{{pod: {SIDECAR}}}")));
    assert_eq!(builds(&embedding, &format!("[{{patch: {patch}}}]")), ["plain", "without-schema"]);
}
