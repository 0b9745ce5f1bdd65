//! A release has one name and one set of values, whichever rule or check asks.

use rig::tools;

use crate::support::{CLASS, Checked, Folder, check, check_over};

fn release(metadata: &str, spec: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{{metadata}}}\n\
        spec: {{interval: 1h, chart: {{spec: {{chart: notes, sourceRef: {{kind: HelmRepository, name: charts}}}}}}, {spec}}}\n"
    )
}

#[test]
fn a_name_that_flux_shortens_still_finds_its_claims() {
    let with = |enabled: bool| {
        let spec =
            format!("targetNamespace: observability-production, values: {{persistence: {{enabled: {enabled}}}}}");
        release("name: victoria-metrics-single-server, namespace: flux-system", &spec)
    };
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n  namespace: observability-production\n  \
        annotations: {meta.helm.sh/release-name: observability-production-victoria-metric-2b9b3846fd0b}\n\
        spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\nstatus: {phase: Bound}\n";
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: charts, namespace: flux-system}\n\
        spec: {url: 'https://charts.example.com'}\n";
    check_over(&[CLASS, claim, source, &with(true)].join("---\n"), &[], &with(false))
        .finds("values-drop-claim", "\"data\"");
}

#[test]
fn values_from_a_generator_reach_both_the_rules_and_the_chart() {
    let folder = Folder::with(&[
        (
            "app/kustomization.yaml",
            "resources: [release.yaml]\nconfigMapGenerator: [{name: own, namespace: shop, files: [values.yaml]}]\n",
        ),
        ("app/release.yaml", &release("name: app, namespace: shop", "valuesFrom: [{kind: ConfigMap, name: own}]")),
        ("app/values.yaml", "persistence: {sise: 5Gi}\npodLabels: {tier: 1}\n"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: notes\nversion: 1.0.0\n"),
        ("chart/values.yaml", "persistence: {size: 1Gi}\npodLabels: {}\n"),
        ("chart/templates/a.yaml", "# {{ .Values.persistence.size }} {{ toJson .Values.podLabels }}\n"),
    ]);
    let mut command = folder.command(&["app", "--chart", "chart"]);
    let checked = Checked::of(command.env("PATH", tools::helm(rig::Helm::V4).parent().unwrap()), "");
    assert_eq!(checked.rules(), ["chart-unknown-value", "value-not-text"], "{checked:#?}");
    assert!(checked.findings[0].says("no value persistence.sise") && checked.findings[0].says("Write size."));
    assert_eq!(checked.findings[1].file, "app/values.yaml");
}

#[test]
fn null_in_an_argo_cd_parameter_is_no_class() {
    let with = |parameter: &str| {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: app, namespace: argocd}}\nspec:\n  \
            destination: {{name: in-cluster, namespace: shop}}\n  source: {{chart: notes, helm: {{parameters: [{{{parameter}}}]}}}}\n"
        );
        check(&["--whole-cluster"], &application)
    };
    with("name: persistence.storageClass, value: 'null'").is_clean();
    with("name: persistence.storageClass, value: 'null', forceString: true")
        .finds("values-class-not-found", "\"null\"");
    with("name: podAnnotations.port, value: '8080'").finds("value-not-text", "Add forceString: true");
}
