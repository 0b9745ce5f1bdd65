//! Argo CD's rules for deleting. No Argo CD runs here.

use super::{Repo, app, claim, marked_claim};

const FLAGS: &str = "--argocd root.yaml";
const PRUNES: &str = "syncPolicy: {automated: {prune: true}}";
const FINALIZER: &str = ", finalizers: [resources-finalizer.argocd.argoproj.io]";

fn application(name: &str, path: &str, metadata: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}, namespace: argocd{metadata}}}\n\
        spec: {{destination: {{name: in-cluster, namespace: shop}}, source: {{repoURL: 'https://git.example/ops', path: {path}}}, {spec}}}\n"
    )
}

fn options(list: &str) -> String {
    format!(", annotations: {{argocd.argoproj.io/sync-options: '{list}'}}")
}

/// The root applies `shop`, which has the PVC "data" with this metadata.
fn cluster(shop: &str, metadata: &str) -> Repo {
    Repo::with(&[
        ("root.yaml", &application("root", "apps", "", PRUNES)),
        ("apps/keep.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: keep}}"),
        ("apps/shop.yaml", shop),
        ("shop/all.yaml", &(marked_claim("data", metadata) + &app("web", "data"))),
    ])
}

#[test]
fn a_sync_prunes_unless_argo_cds_own_mark_says_no() {
    let helm_keep = ", annotations: {helm.sh/resource-policy: keep}";
    for (spec, metadata, row, words) in [
        (PRUNES, "", "!delete data", "so Argo CD prunes it"),
        (PRUNES, helm_keep, "!delete data", "Prune=false,Delete=false"),
        (PRUNES, &options("Delete=false"), "!delete data", "so Argo CD prunes it"),
        (PRUNES, &options("Prune=false"), "!abandon data", "it has Prune=false"),
        ("syncPolicy: {automated: {}}", "", "!abandon data", "only when someone syncs it with pruning"),
    ] {
        let repo = cluster(&application("shop", "shop", "", spec), metadata);
        let renamed = claim("files") + &app("web", "files");
        repo.change(&[("shop/all.yaml", &renamed)], FLAGS).is(&[row, "create files"]).says(&[words]);
    }
}

#[test]
fn a_removed_application_takes_its_claims_only_with_the_finalizer() {
    for (finalizer, metadata, row) in [
        (FINALIZER, "", "delete data"),
        ("", "", "abandon data"),
        (FINALIZER, &*options("Prune=false"), "delete data"),
        (FINALIZER, &options("Delete=false"), "abandon data"),
        (FINALIZER, ", annotations: {helm.sh/resource-policy: keep}", "abandon data"),
    ] {
        let repo = cluster(&application("shop", "shop", finalizer, PRUNES), metadata);
        repo.change(&[("apps/shop.yaml", "")], FLAGS).is(&[row]);
        let renamed = repo.change(&[("apps/shop.yaml", &application("store", "shop", finalizer, PRUNES))], FLAGS);
        renamed.is(&[if row == "delete data" { "!move data" } else { "move data" }]);
    }
}

#[test]
fn an_applicationset_deletes_what_it_no_longer_generates() {
    let set = |name: &str, policy: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: apps, namespace: argocd}}\nspec:\n  \
            syncPolicy: {{{policy}}}\n  generators: [{{list: {{elements: [{{name: {name}}}]}}}}]\n  template:\n    \
            metadata: {{name: '{{{{name}}}}'}}\n    spec: {{destination: {{name: in-cluster, namespace: shop}}, \
            source: {{repoURL: 'https://git.example/ops', path: shop}}}}\n"
        )
    };
    for (policy, row) in [
        ("", "!move data"),
        ("preserveResourcesOnDeletion: true", "move data"),
        ("applicationsSync: create-update", "move data"),
    ] {
        cluster(&set("shop", policy), "").change(&[("apps/shop.yaml", &set("store", policy))], FLAGS).is(&[row]);
    }
    let repo = cluster(&set("shop", ""), "");
    repo.change(&[("apps/shop.yaml", "")], FLAGS).is(&["delete data"]).says(&["ApplicationSet \"argocd/apps\""]);
    let unknown = set("shop", "").replace("list: {elements: [{name: shop}]}", "plugin: {configMapRef: {name: apps}}");
    let planned = repo.change(&[("apps/shop.yaml", &unknown)], FLAGS);
    planned.is(&[]).notes(&["one of its generators cannot be run"]);
}

#[test]
fn replace_and_force_delete_the_claim() {
    let repo = cluster(&application("shop", "shop", "", PRUNES), "");
    let change = |claim: String| repo.change(&[("shop/all.yaml", &(claim + &app("web", "data")))], FLAGS);
    change(marked_claim("data", &options("Replace=true,Force=true")))
        .is(&["!delete data"])
        .says(&["each sync or upgrade deletes it"]);
    change(marked_claim("data", &options("Force=true"))).is(&[]);
    change(marked_claim("data", &options("Force=true")).replace("10Gi", "1Gi"))
        .is(&["!delete data"])
        .says(&["With force"]);
    change(marked_claim("data", &options("Force=true,ServerSideApply=true")).replace("10Gi", "1Gi"))
        .is(&["!refuse data"]);
}

#[test]
fn an_application_that_does_not_build_or_goes_elsewhere_deletes_nothing() {
    let shop = application("shop", "shop", FINALIZER, PRUNES);
    let repo = cluster(&shop, "");
    let lost = repo.change(&[("apps/shop.yaml", &shop.replace("path: shop", "path: store"))], FLAGS);
    assert_eq!((lost.notes(&["Argo CD cannot build it"]).rows().len(), lost.rules()), (0, vec!["missing-path"]));
    let broken = repo.change(&[("apps/shop.yaml", &format!("a: [\n{shop}"))], FLAGS);
    assert_eq!((broken.rows().len(), broken.output.code), (0, Some(2)), "{broken:#?}");
    repo.change(&[("apps/shop.yaml", &shop.replace("in-cluster", "staging"))], FLAGS)
        .is(&["!abandon data", "create data"])
        .says(&["now deploys to another cluster"]);
    repo.change(&[("shop/all.yaml", "# nothing")], FLAGS).is(&["abandon data"]).says(&["allowEmpty"]);
}

#[test]
fn applications_that_are_applied_by_hand_are_taken_to_follow_their_files() {
    let (shop, blog) = (application("shop", "shop", FINALIZER, PRUNES), application("blog", "blog", FINALIZER, PRUNES));
    let repo = Repo::with(&[
        ("argo/shop.yaml", &shop),
        ("argo/blog.yaml", &blog),
        ("shop/a.yaml", &claim("data")),
        ("blog/a.yaml", &claim("posts")),
    ]);
    repo.write(&[("argo/README", "Applications")]).commit("readme");
    repo.change(&[("argo/shop.yaml", "")], "--argocd argo")
        .is(&["delete data"])
        .says(&["The Application \"argocd/shop\" is removed"]);
    repo.change(&[("argo/shop.yaml", ""), ("argo/blog.yaml", "")], "--argocd argo")
        .is(&["delete data", "delete posts"]);
    repo.change(&[("argo/shop.yaml", &shop.replace("spec: {", "spec: {{["))], "--argocd argo")
        .is(&[])
        .notes(&["does not parse"]);
}
