//! `check --argocd` on ApplicationSets.

use serde_json::json;

use super::Checked;
use super::argocd::with_storage;
use super::checkout::{Checkout, URL, claim};
use rig::{Cluster, Kubernetes, Run, assert_contains, objects};

/// Its Applications deploy the folder `PATH` to the namespace `NAME`. The generators start on line 6.
fn set(generators: &str, name: &str, path: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: shops, namespace: argocd}}\nspec:\n  \
        generators:\n    {}\n  template:\n    metadata: {{name: '{name}'}}\n    spec:\n      \
        destination: {{name: in-cluster, namespace: '{name}'}}\n      source: {{repoURL: '{URL}', path: '{path}'}}\n",
        generators.replace("HERE", URL).replace('\n', "\n    ")
    )
}

/// Each shop has one PVC of a class that is missing.
fn with_shops() -> Checkout {
    let ops = with_storage();
    for shop in ["north", "south", "West_1"] {
        ops.write(&format!("shops/{shop}/claim.yaml"), &claim("data", &format!("of-{}", &shop.to_lowercase()[..4])));
        ops.write(&format!("config/{shop}.json"), &json!({"shop": {"folder": shop}}).to_string());
    }
    ops
}

fn namespaces(checked: &Checked) -> Vec<&str> {
    assert!(checked.rules().iter().all(|rule| *rule == "class-not-found"), "{}", checked.output.text());
    checked.findings.iter().map(|finding| finding["namespace"].as_str().unwrap()).collect()
}

#[test]
fn each_generator_gives_its_applications() {
    let ops = with_shops();
    let list = |elements: &str| format!("list: {{elements: [{elements}]}}");
    let directories = "git: {repoURL: 'HERE', directories: [{path: shops/*}, {path: shops/south, exclude: true}]}";
    let files = "git: {repoURL: 'HERE', files: [{path: 'config/{{shop}}*.json'}]}";
    let north_and_south = list("{shop: north, folder: north}, {shop: south, folder: south}");
    let merged = format!(
        "merge: {{mergeKeys: [shop], generators: [{{{north_and_south}}}, {{{}}}]}}",
        list("{shop: south, folder: West_1}")
    );
    for (generator, name, path, expected) in [
        (north_and_south.clone(), "{{shop}}", "shops/{{ folder }}", &["north", "south"][..]),
        (
            format!("{north_and_south}\n  selector: {{matchLabels: {{shop: south}}}}"),
            "{{shop}}",
            "shops/{{shop}}",
            &["south"],
        ),
        (directories.into(), "{{path.basenameNormalized}}", "{{path}}", &["west-1", "north"]),
        (files.replace("{{shop}}", "s"), "{{path[0]}}", "shops/{{shop.folder}}", &["config"]),
        (
            format!("matrix: {{generators: [{{{}}}, {{{files}}}]}}", list("{shop: north}")),
            "{{shop}}",
            "shops/{{shop}}",
            &["north"],
        ),
        (merged, "{{shop}}", "shops/{{folder}}", &["south", "north"]),
        ("clusters: {values: {shop: north}}".into(), "{{name}}", "shops/{{values.shop}}", &["in-cluster"]),
    ] {
        let checked = ops.write("apps/shops.yaml", &set(&format!("- {generator}"), name, path)).check("--argocd apps");
        assert_eq!(namespaces(&checked), expected, "{generator}: {}", checked.output.stderr);
    }
}

#[test]
fn go_templates_have_sprigs_functions_and_a_patch() {
    let ops = with_shops();
    let generator = "- list: {elements: [{shop: West_1}, {shop: north, moved: true}]}";
    let patch = "  goTemplate: true\n  templatePatch: |\n    {{- if .moved }}\n    spec: {source: {path: shops/south}}\n    {{- end }}\n";
    let written = set(generator, "{{ .shop | normalize }}", "{{ printf \"shops/%s\" .shop }}") + patch;
    let checked = ops.write("apps/shops.yaml", &written).check("--argocd apps");
    assert_eq!(namespaces(&checked), ["west-1", "north"]);
    assert_eq!(checked.findings[1]["file"], "shops/south/claim.yaml");
    let checked = ops.write("apps/shops.yaml", &written.replace("normalize", "slugify")).check("--argocd apps");
    assert_contains(&checked.is_clean().stderr, &["Not built: the ApplicationSet \"shops\", as its Go template fails"]);
}

#[test]
fn a_value_is_traced_to_the_element_that_gives_it() {
    let ops = with_storage();
    let generator =
        "- list:\n    elements:\n      - shop: north\n        size: 1Gi\n      - shop: south\n        size: 5GB";
    let values = "path: 'charts/wiki', helm: {valuesObject: {server: {persistence: {size: '{{size}}'}}}}";
    ops.write("apps/shops.yaml", &set(generator, "{{shop}}", "PATH").replace("path: 'PATH'", values));
    ops.check("--argocd apps").finds_at("invalid-field apps/shops.yaml:11", "\"south-pages\"");
}

#[test]
fn a_generator_that_cannot_be_run_is_named_once() {
    let ops = with_shops();
    for (generator, path, note) in [
        (
            "plugin: {configMapRef: {name: made-up}}",
            "shops/{{shop}}",
            "Not built: the ApplicationSet \"shops\", as its generator is the plugin \"made-up\"",
        ),
        ("git: {repoURL: 'HERE', directories: [{path: shop/*}]}", "{{path}}", "\"shops\" generates no Application"),
        ("pullRequest: {github: {owner: team, repo: ops}}", "absent", "as its generator \"pullRequest\" is not run"),
        (
            "git: {repoURL: 'https://git.example/other', files: [{path: '*'}]}",
            "{{path}}",
            "give a checkout with --source",
        ),
        (
            "clusters: {selector: {matchLabels: {tier: shop}}}",
            "shops/{{name}}",
            "give --destination, --cluster or --stored",
        ),
    ] {
        let checked =
            ops.write("apps/shops.yaml", &set(&format!("- {generator}"), "{{name}}", path)).check("--argocd apps");
        assert_eq!(checked.is_clean().stderr.matches(note).count(), 1, "{}", checked.output.stderr);
    }
    // What the template says by itself is still checked.
    let checked = ops.write("apps/shops.yaml", &set("- plugin: {}", "{{name}}", "shops/north")).check("--argocd apps");
    checked.finds_at("class-not-found shops/north/claim.yaml:6", "of-nort").notes(&["Checked without its parameters"]);
}

#[test]
fn clusters_come_from_a_flag_from_files_or_from_the_cluster() {
    let ops = with_shops();
    let generator = "- clusters: {selector: {matchLabels: {tier: shop}}}";
    let written = set(generator, "{{name}}", "shops/{{name}}").replace("name: in-cluster", "server: '{{server}}'");
    ops.write("apps/shops.yaml", &written);
    for shop in ["north", "south"] {
        ops.write(&format!("shops/{shop}/claim.yaml"), &claim("data", "fast").replace("1Gi", "1GB"));
    }
    ops.check("--argocd apps --destination south").finds_at("invalid-field shops/south/claim.yaml:8", "1GB");

    let secret = |name: &str, tier: &str| {
        let labels = json!({"argocd.argoproj.io/secret-type": "cluster", "tier": tier});
        let data = json!({"name": name, "server": format!("https://{name}.example"), "config": "{\"bearerToken\": \"canary\"}"});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": "default", "labels": labels}, "stringData": data})
    };
    let secrets = [secret("north", "shop"), secret("south", "office")];
    ops.write("stored.json", &format!("{}\n{}", secrets[0], secrets[1]));
    ops.check("--argocd apps --stored stored.json").finds_at("invalid-field shops/north/claim.yaml:8", "1GB");

    // The live cluster does not have the class. That matters for "north" only if --destination names it.
    let cluster = Cluster::start(Kubernetes::V1_34);
    secrets.iter().for_each(|secret| drop(cluster.api().create(secret).succeeds()));
    cluster.api().create(&objects::csi_driver("ebs.csi.aws.com")).succeeds();
    ops.write("shops/north/claim.yaml", &claim("data", "fast"));
    let live = |more: &[&str]| {
        let flags = ["check", "-o", "json", "--argocd", "apps", "--cluster", "--kubeconfig", cluster.kubeconfig()];
        Checked::read(ops.command().args(flags).args(more).run())
    };
    live(&[]).is_clean();
    let north = live(&["--destination", "north"]);
    assert!(!north.finds_at("class-not-found shops/north/claim.yaml:6", "\"fast\"").output.text().contains("canary"));
}
