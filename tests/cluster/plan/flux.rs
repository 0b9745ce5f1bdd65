//! Flux's rules for deleting. No Flux runs here.

use super::{CLASS, Planned, Repo, app, claim, marked_claim, stateful_set};

pub const FLAGS: &str = "--flux cluster";
const NO_PRUNE: &str = ", annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}";

/// `spec` has more fields.
pub fn kustomization(name: &str, path: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\n\
        spec: {{sourceRef: {{kind: GitRepository, name: flux-system}}, path: {path}, {spec}}}\n"
    )
}

/// For a chart in the repository.
pub fn release(name: &str, chart: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}, namespace: shop}}\nspec:\n  \
        interval: 5m\n  chart: {{spec: {{chart: charts/{chart}, sourceRef: {{kind: GitRepository, name: flux-system, namespace: flux-system}}}}}}\n  \
        {spec}\n"
    )
}

/// The Kustomization "shop" has this spec, and applies the objects.
fn cluster(spec: &str, objects: &str) -> Repo {
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}";
    Repo::with(&[
        ("cluster/base.yaml", &format!("{namespace}\n{CLASS}")),
        ("cluster/shop.yaml", &kustomization("shop", "shop", spec)),
        ("shop/all.yaml", objects),
    ])
}

fn rename(spec: &str, metadata: &str) -> Planned {
    let repo = cluster(spec, &(marked_claim("data", metadata) + &app("web", "data")));
    repo.change(&[("shop/all.yaml", &(claim("files") + &app("web", "files")))], FLAGS)
}

#[test]
fn pruning_deletes_a_renamed_claim_unless_it_is_marked() {
    let (deleted, abandoned) = (["!delete data", "create files"], ["!abandon data", "create files"]);
    rename("prune: true", "")
        .is(&deleted)
        .has("by", "Kustomization \"flux-system/shop\"")
        .has("protectedBy", "nothing")
        .has("file", "shop/all.yaml")
        .has("line", 5)
        .says(&["so Flux prunes it", "kustomize.toolkit.fluxcd.io/prune: disabled"]);
    rename("prune: false", "").is(&abandoned).says(&["does not prune"]);
    rename("prune: true", NO_PRUNE).is(&abandoned).has("protectedBy", "keep mark");
    rename("prune: true", ", labels: {kustomize.toolkit.fluxcd.io/reconcile: Disabled}").is(&abandoned);
    rename("prune: true", ", annotations: {helm.sh/resource-policy: keep}").is(&deleted);
    rename("prune: true, suspend: true", "").is(&deleted).says(&["once it is resumed"]);
}

#[test]
fn a_removed_kustomization_follows_its_deletion_policy() {
    for (spec, row, words) in [
        ("prune: true", "delete data", "That deletes the PVC."),
        ("prune: false", "abandon data", "does not prune"),
        ("prune: false, deletionPolicy: Delete", "delete data", "That deletes the PVC."),
        ("prune: true, deletionPolicy: Orphan", "abandon data", "deletionPolicy: Orphan"),
        ("prune: true, suspend: true", "abandon data", "is suspended"),
    ] {
        let repo = cluster(spec, &(claim("data") + &app("web", "data")));
        repo.change(&[("cluster/shop.yaml", "")], FLAGS).is(&[row]).says(&[words]);
    }
    let repo = cluster("prune: true", &(claim("data") + &app("web", "data")));
    repo.change(&[("cluster/shop.yaml", "")], "--flux cluster --strict").is(&["!delete data"]);
}

#[test]
fn a_move_is_safe_only_once_the_advice_is_applied() {
    let repo = cluster("prune: true", &(claim("data") + &app("web", "data")));
    let (old, new) = (kustomization("shop", "shop", "prune: true"), kustomization("disks", "disks", "prune: true"));
    let moved = |old: &str, claim: &str| {
        let files = [
            ("cluster/shop.yaml", &*(old.to_owned() + &new)),
            ("shop/all.yaml", &app("web", "data")),
            ("disks/all.yaml", claim),
        ];
        repo.change(&files, FLAGS)
    };
    moved(&old, &claim("data"))
        .is(&["!move data"])
        .says(&["unless the Kustomization \"flux-system/disks\" takes it over first"]);
    // In the same commit, either step can come too late.
    moved(&old, &marked_claim("data", NO_PRUNE)).is(&["!move data"]);
    moved(&old.replace("true", "false"), &claim("data")).is(&["!move data"]).says(&["can come too late"]);
    let renamed = [("cluster/shop.yaml", &*kustomization("store", "shop", "prune: true"))];
    repo.change(&renamed, FLAGS).is(&["!move data"]).says(&["deletionPolicy: Orphan"]);

    repo.write(&[("shop/all.yaml", &(marked_claim("data", NO_PRUNE) + &app("web", "data")))]).commit("advice");
    moved(&old, &marked_claim("data", NO_PRUNE)).is(&["move data"]).says(&["That is safe"]);
    repo.change(&renamed, FLAGS).is(&["move data"]);
}

#[test]
fn a_kustomization_that_moves_puts_its_claims_at_risk() {
    let (shop, parent) = (kustomization("shop", "shop", "prune: true"), kustomization("apps", "apps", "prune: true"));
    let repo = cluster("prune: true", &claim("data"));
    let files = [("cluster/shop.yaml", &*parent), ("apps/shop.yaml", &shop)];
    repo.change(&files, FLAGS).is(&["!move data"]).says(&["prune: disabled to the Kustomization \"flux-system/shop\""]);
    repo.write(&[(
        "cluster/shop.yaml",
        &shop.replace("flux-system}\nspec", &format!("flux-system{NO_PRUNE}}}\nspec")),
    )])
    .commit("advice");
    repo.change(&files, FLAGS).is(&[]);
}

#[test]
fn force_turns_a_refusal_into_a_deletion() {
    let shrunk = |spec: &str, objects: &str| {
        cluster(spec, objects).change(&[("shop/all.yaml", &objects.replace("10Gi", "5Gi"))], FLAGS)
    };
    shrunk("prune: true", &claim("data")).is(&["!refuse data"]);
    shrunk("force: true", &marked_claim("data", NO_PRUNE)).is(&["!delete data"]).says(&["With force", "created again"]);
    shrunk("force: true", &marked_claim("data", ", labels: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}"))
        .is(&[])
        .notes(&["keep their size and class"]);
    shrunk("force: true", &stateful_set("db", 1, "")).is(&[]);
    let deleting = stateful_set("db", 1, "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}");
    shrunk("force: true", &deleting).is(&["!delete data-db-0"]).says(&["With force, the StatefulSet"]);
}

#[test]
fn a_helmrelease_is_upgraded_or_installed_anew() {
    let notes = |spec: &str| release("notes", "notes", spec);
    let repo = cluster("prune: true", &notes(""));
    repo.add_chart("notes");
    let change = |text: &str| repo.change(&[("shop/all.yaml", text)], FLAGS);
    change(&notes("values: {size: 2Gi}")).is(&["grow notes"]).has("file", "shop/all.yaml").has("line", 8);
    change(&notes("values: {fullnameOverride: pad}"))
        .is(&["!delete notes", "create pad"])
        .says(&["so Helm deletes it"]);
    change(&notes("releaseName: pad\n  values: {fullnameOverride: notes}"))
        .is(&["!delete notes"])
        .says(&["release name of the HelmRelease \"shop/notes\" changes from \"notes\" to \"pad\"", "created again"]);
    change(&notes("targetNamespace: shop"))
        .is(&["!delete notes", "create shop-notes"])
        .says(&["uninstalls the release first"]);
    change(&notes("targetNamespace: shop\n  releaseName: notes")).is(&[]);
    change(&release("pad", "notes", "releaseName: notes"))
        .is(&["!move notes"])
        .says(&["even if the HelmRelease \"shop/pad\""]);
    change(&notes("values: {size: 500Mi}")).is(&["!refuse notes"]);
    change(&notes("values: {size: 500Mi}\n  upgrade: {remediation: {strategy: uninstall, retries: 1}}"))
        .is(&["!delete notes"])
        .says(&["then uninstalls the release"]);
    change(&claim("other")).is(&["delete notes", "create other"]).says(&["The uninstall deletes the PVC"]);
    repo.change(&[("charts/notes/values.yaml", "size: 500Mi")], FLAGS)
        .is(&["!refuse notes"])
        .has("file", "charts/notes/values.yaml");

    let renamed = [("charts/notes/Chart.yaml", "{apiVersion: v2, name: pad, version: 1.0.0}")];
    repo.change(&renamed, FLAGS).is(&["!delete notes"]).says(&["chart name of the HelmRelease"]);

    repo.write(&[("shop/all.yaml", &notes("suspend: true"))]).commit("suspend");
    change(&claim("other")).is(&["abandon notes", "create other"]).says(&["is suspended"]);
}

#[test]
fn a_release_that_is_not_rendered_is_named_and_its_values_stand_for_its_pods() {
    let mounting =
        |claim: &str| release("web", "elsewhere", &format!("values: {{persistence: {{existingClaim: {claim}}}}}"));
    let repo = cluster("prune: true", &(claim("data") + &mounting("data")));
    repo.change(&[("shop/all.yaml", &(claim("data") + &claim("files") + &mounting("files")))], FLAGS)
        .is(&["!abandon data", "create files"])
        .notes(&["were not rendered: HelmRelease \"shop/web\""]);

    let renamed = [("cluster/shop.yaml", &*kustomization("store", "shop", "prune: true"))];
    repo.change(&renamed, FLAGS).notes(&["may be uninstalled and installed again", "shop/web"]);

    let without_namespace = repo.change(&[("cluster/base.yaml", CLASS)], FLAGS);
    without_namespace
        .notes(&["The namespace of these releases may be deleted"])
        .says(&["both the Namespace \"shop\" and the PVC"]);

    // The cluster shows which PVCs the release has created.
    let stored = marked_claim("web-cache", ", annotations: {meta.helm.sh/release-name: web}")
        + &claim("data")
        + &mounting("data");
    let flags = format!("{FLAGS} --stored {}", repo.0.write("stored.yaml", stored));
    let renamed =
        repo.change(&[("shop/all.yaml", &(claim("data") + &mounting("data") + "  releaseName: site\n"))], &flags);
    assert!(!renamed.is(&["!delete web-cache"]).rules().contains(&"release-reinstalled"), "the row says that");
}

#[test]
fn a_side_that_does_not_build_is_named_and_loses_nothing() {
    let repo = cluster("prune: true", &(claim("data") + &app("web", "data")));
    let broken = [("shop/kustomization.yaml", "resources: [absent.yaml]")];
    let after = repo.change(&broken, FLAGS);
    after.notes(&["Not planned: the Kustomization \"flux-system/shop\", as after the change it does not build"]);
    assert_eq!((after.rows().len(), after.rules(), after.output.code), (0, vec!["build-failed"], Some(1)));
    let lost = repo.change(&[("cluster/shop.yaml", &kustomization("shop", "store", "prune: true"))], FLAGS);
    assert_eq!((lost.notes(&["its path is not in its source"]).rows().len(), lost.rules()), (0, vec!["missing-path"]));
    let remote = [("shop/kustomization.yaml", "resources: ['https://git.example/shop']")];
    repo.change(&remote, FLAGS).is(&[]).notes(&["without the remote base"]);

    repo.write(&[("cluster/kustomization.yaml", "resources: [absent.yaml]")]).commit("break the entry");
    repo.change(&[("shop/all.yaml", &claim("files"))], FLAGS).output.fails_with(&["cluster: nothing was planned"]);
    repo.git("reset -q --hard HEAD~1");

    repo.write(&broken).commit("break");
    repo.change(&[("shop/kustomization.yaml", "")], FLAGS).is(&[]).notes(&["as before the change it does not build"]);
}
