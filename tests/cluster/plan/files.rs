//! Plain manifests: each outcome, and what protects the data.

use std::fs;

use super::{CLASS, Planned, Repo, app, claim, marked_claim, stateful_set};
use rig::{Run, Scratch, binary, repository};

/// `--from`, with the stored objects if there are any.
fn compare(before: &str, after: &str, stored: &str) -> Planned {
    let folder = Scratch::default();
    let mut command = folder.command(binary());
    command.args(["plan", "-o", "json", "--from", &folder.write("old.yaml", before), &folder.write("new.yaml", after)]);
    command.args(["--stored", &folder.write("stored.yaml", stored)].into_iter().filter(|_| !stored.is_empty()));
    Planned::read(command.run())
}

fn with_class(before: &str, after: &str) -> Planned {
    compare(&format!("{CLASS}{before}"), &format!("{CLASS}{after}"), "")
}

#[test]
fn reported_losses_are_planned() {
    for (case, rows, protection, words) in [
        ("claim-deleted-by-hand", &["delete records"][..], "nothing", "a prune or `kubectl delete` deletes it"),
        (
            "uninstall-deletes-claim",
            &["delete wiki"],
            "Retain",
            "An uninstall ignores the annotation if kubectl added it",
        ),
        (
            "upgrade-renames-everything",
            &["!delete mail-storage", "create mail-v2-storage"],
            "nothing",
            "so Helm deletes it",
        ),
    ] {
        let read =
            |name: &str| fs::read_to_string(repository(&format!("tests/cases/changes/{case}/{name}.yaml"))).unwrap();
        compare(&read("before/app"), &read("after/app"), &read("cluster"))
            .is(rows)
            .has("protectedBy", protection)
            .says(&[words]);
    }
}

#[test]
fn a_deletion_fails_only_if_the_app_stays() {
    let old = claim("data") + &app("web", "data");
    with_class(&old, &old).is(&[]);
    with_class(&old, "").is(&["delete data"]).says(&["Its app is removed too", "The data is lost"]);
    with_class(&old, &app("web", "data")).is(&["!delete data"]).says(&["still mounts it"]);
    let renamed = claim("files") + &app("web", "files");
    with_class(&old, &renamed)
        .is(&["!delete data", "create files"])
        .says(&["starts on the new PVC \"shop/files\"", "pv-migrate"]);
    // The image shows that it is the same app.
    with_class(&old, &renamed.replace("name: web", "name: site")).is(&["!delete data", "create files"]);
    with_class(&old, &(claim("files") + &app("blog", "files"))).is(&["delete data", "create files"]);
    // So does a similar name, though the image changes too.
    let pair = |name: &str, data: &str| claim(data) + &app(name, data);
    with_class(&pair("wikinotes", "data"), &pair("notes", "files")).is(&["!delete data", "create files"]);
    with_class(&pair("notes-1", "data"), &pair("notes-12", "files")).is(&["delete data", "create files"]);
    with_class(&old, "").says(&["If you still need the data, keep the PVC in the files."]);
    with_class(&(claim("spare") + &old), &old)
        .is(&["!delete spare"])
        .says(&["Nothing in the files mounts it", "accept"]);
    let resource = "---\n{apiVersion: example.com/v1, kind: Wiki, metadata: {name: w, namespace: shop}, spec: {existingClaim: data}}\n";
    with_class(&(claim("data") + resource), resource)
        .is(&["!delete data"])
        .says(&["The Wiki \"shop/w\" still mounts it"]);
    with_class(&old, &(claim("data") + resource)).is(&[]);
    with_class(&old, &old.replace("shop", "store")).is(&["!delete data", "create data"]).says(&["the new namespace"]);
}

#[test]
fn a_claim_that_stays_and_is_no_longer_mounted_is_abandoned() {
    let old = claim("data") + &app("web", "data");
    let moved_on = claim("data") + &claim("files") + &app("web", "files");
    with_class(&old, &moved_on).is(&["!abandon data", "create files"]).says(&["make the app mount the old PVC"]);
    with_class(&old, &claim("data")).is(&["abandon data"]).says(&["Its app is removed too"]);
    // The PVC is shared, and the app does not start on a new PVC.
    let other = claim("files") + &app("blog", "data");
    with_class(&(old.clone() + &other), &(claim("data") + &other + &app("web", "files"))).is(&[]);
    // The PVC was created by hand.
    with_class(&app("web", "photos"), &app("web", "videos")).is(&["!abandon photos"]);
    with_class(&app("web", "photso"), &app("web", "photos")).is(&[]);
    let kept = marked_claim("data", ", annotations: {helm.sh/resource-policy: keep}") + &app("web", "data");
    with_class(&kept, &(claim("files") + &app("web", "files")))
        .is(&["!abandon data", "create files"])
        .has("protectedBy", "keep mark");
    with_class(&kept, &app("web", "data")).is(&[]).notes(&["stay in the cluster", "shop/data"]);
}

#[test]
fn updates_grow_or_are_refused() {
    let old = claim("data");
    with_class(&old, &old.replace("10Gi", "20Gi")).is(&["grow data"]).says(&["from 10Gi to 20Gi."]);
    compare(&old, &old.replace("10Gi", "20Gi"), "").is(&["grow data"]).says(&["if its class has allowVolumeExpansion"]);
    with_class(&old, &old.replace("10Gi", "10240Mi")).is(&[]);
    with_class(&old, &old.replace("10Gi", "5Gi"))
        .is(&["!refuse data"])
        .says(&["A volume cannot shrink"])
        .has("line", 15);
    with_class(&old, &(old.clone() + "  storageClassName: fast\n"))
        .is(&["!refuse data"])
        .says(&["from \"disks\" to \"fast\""]);
    with_class(&old, &(old.replace("10Gi", "5Gi") + "  storageClassName: fast\n")).says(&["\"fast\"", "\"5Gi\""]);
    with_class(&old, &(old.clone() + "  storageClassName: disks\n")).is(&[]);
    compare(&old, &(old.clone() + "  storageClassName: fast\n"), "").is(&[]).notes(&["unless it is the default"]);

    let fixed = CLASS.replace("allowVolumeExpansion: true\n", "");
    let grown = old.replace("10Gi", "20Gi");
    compare(&(fixed.clone() + &old), &(fixed.clone() + &grown), "")
        .is(&["!refuse data"])
        .says(&["does not set allowVolumeExpansion: true"]);
    compare(&(fixed + &old), &(CLASS.to_owned() + &grown), "").is(&["grow data"]);
    let retained = compare(CLASS, &format!("{CLASS}reclaimPolicy: Retain\n"), "");
    assert_eq!((retained.rules(), retained.output.code), (vec!["class-change-refused"], Some(1)));
}

#[test]
fn a_statefulsets_claims_follow_its_retention_policy() {
    let deleting = |when: &str| format!("persistentVolumeClaimRetentionPolicy: {{{when}: Delete}}");
    let (old, with_set, when_scaled) = (stateful_set("db", 2, ""), deleting("whenDeleted"), deleting("whenScaled"));
    with_class(&old, &stateful_set("db", 3, "")).is(&["create data-db-2"]);
    with_class(&old, &stateful_set("db", 1, ""))
        .is(&["abandon data-db-1"])
        .says(&["mounts it again when it is scaled up"]);
    with_class(&old, &stateful_set("db", 1, &when_scaled)).is(&["!delete data-db-1"]).says(&["whenScaled: Delete"]);
    with_class(&stateful_set("db", 2, &when_scaled), &stateful_set("db", 1, "")).is(&["abandon data-db-1"]);
    with_class(&old, &old.replace("10Gi", "20Gi"))
        .is(&["!refuse data-db-0", "!refuse data-db-1"])
        .says(&["grow statefulset/db 20Gi"]);
    with_class(&old, &old.replace("replicas: 2", "replicas: ${REPLICAS}")).is(&[]);

    let (old, renamed) = (stateful_set("db", 1, ""), stateful_set("store", 1, ""));
    with_class(&old, &renamed).is(&["!abandon data-db-0", "create data-store-0"]);
    with_class(&old, "").is(&["abandon data-db-0"]);
    with_class(&stateful_set("db", 1, &with_set), &renamed)
        .is(&["!delete data-db-0", "create data-store-0"])
        .says(&["whenDeleted to Retain"]);
}

#[test]
fn the_row_says_what_is_left_of_the_data() {
    let protection = |before: &str, stored: &str| compare(before, "", stored).json["claims"][0]["protectedBy"].clone();
    let volume = "---\napiVersion: v1\nkind: PersistentVolume\nmetadata: {name: share}\nspec:\n  accessModes: [ReadWriteOnce]\n  \
        capacity: {storage: 10Gi}\n  nfs: {server: files.example.com, path: /shop}\n";
    let (plain, pinned) = (claim("data"), claim("data") + "  volumeName: share\n");
    assert_eq!(protection(&plain, ""), "unknown");
    assert_eq!(protection(&format!("{CLASS}{plain}"), ""), "nothing");
    assert_eq!(protection(&format!("{CLASS}reclaimPolicy: Retain\n{plain}"), ""), "Retain");
    assert_eq!(protection(&format!("{volume}{pinned}"), ""), "static volume");
    assert_eq!(
        protection(&format!("{CLASS}{plain}  dataSourceRef: {{kind: Backup, name: nightly}}\n"), ""),
        "restore source"
    );
    // The class says Retain, but the PV was created before that setting.
    let stored = format!("{volume}  persistentVolumeReclaimPolicy: Delete\n{pinned}");
    assert_eq!(protection(&format!("{CLASS}reclaimPolicy: Retain\n{plain}"), &stored), "nothing");
    compare(&plain, "", &claim("other")).is(&[]).notes(&["the cluster does not have them: \"shop/data\""]);
}

#[test]
fn a_namespace_and_an_owner_take_their_claims_with_them() {
    let namespace = |name: &str| format!("---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}}}}}\n");
    let kept = marked_claim("data", ", annotations: {helm.sh/resource-policy: keep}");
    with_class(&(namespace("shop") + &kept), &kept)
        .is(&["!delete data"])
        .has("by", "Namespace \"shop\"")
        .says(&["even a PVC that is marked to be kept"]);
    let in_default = kept.replace("shop", "default");
    with_class(&(namespace("default") + &in_default), &in_default).is(&[]);
    compare(&namespace("shop"), "", &claim("by-hand")).is(&["!delete by-hand"]);

    let database = "---\napiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {name: db, namespace: shop}\n\
        spec: {instances: 2, storage: {size: 5Gi}}\n";
    with_class(database, "")
        .is(&["delete db-1", "delete db-2"])
        .says(&["The PVCs that its operator created are deleted with it"]);
    with_class(database, &database.replace("name: db", "name: pg")).is(&[
        "!delete db-1",
        "!delete db-2",
        "create pg-1",
        "create pg-2",
    ]);
    with_class(database, &database.replace("5Gi", "9Gi")).is(&["grow db-1", "grow db-2"]);
    with_class(database, &database.replace("5Gi", "1Gi")).is(&["!refuse db-1", "!refuse db-2"]);
    with_class(database, &database.replace("instances: 2", "instances: 1")).is(&[]);
    let owned = marked_claim("db-7", ", ownerReferences: [{kind: Cluster, name: db}]");
    compare(database, "", &owned).is(&["delete db-7"]).says(&["It owns the PVC"]);
}

#[test]
fn operators_name_their_claims_as_the_catalogue_says() {
    let template = "volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}";
    let nodes =
        "nodeSets: [{name: hot, count: 1, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {}}]}]";
    for (kind, spec, row) in [
        (
            "monitoring.coreos.com/v1, kind: Prometheus",
            &*format!("storage: {{{template}}}"),
            "abandon prometheus-x-db-prometheus-x-0",
        ),
        (
            "monitoring.coreos.com/v1, kind: Alertmanager",
            &format!("persistentVolumeClaimRetentionPolicy: {{whenDeleted: Delete}}, storage: {{{template}}}"),
            "delete alertmanager-x-db-alertmanager-x-0",
        ),
        ("elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch", nodes, "delete elasticsearch-data-x-es-hot-0"),
        (
            "elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch",
            &format!("volumeClaimDeletePolicy: DeleteOnScaledownOnly, {nodes}"),
            "abandon elasticsearch-data-x-es-hot-0",
        ),
        ("acid.zalan.do/v1, kind: postgresql", "numberOfInstances: 1, volume: {size: 1Gi}", "delete pgdata-x-0"),
        ("grafana.integreatly.org/v1beta1, kind: Grafana", "persistentVolumeClaim: {spec: {}}", "delete x-pvc"),
    ] {
        with_class(
            &format!("---\n{{apiVersion: {kind}, metadata: {{name: x, namespace: shop}}, spec: {{{spec}}}}}\n"),
            "",
        )
        .is(&[row]);
    }
    let cluster = |class: &str| {
        format!(
            "{{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {{name: db, namespace: shop}}, \
            spec: {{instances: 1, storage: {{size: 1Gi, storageClass: {class}}}}}}}\n"
        )
    };
    compare(&cluster("slow"), &cluster("fast"), "").is(&[]).notes(&["keep their class", "shop/db-1"]);
}

#[test]
fn what_is_not_certain_is_never_called_deleted() {
    let old = claim("data") + &app("web", "data");
    with_class(&old.replace(", namespace: shop", ""), &old).is(&[]);
    assert!(
        !with_class(&old, &old.replace("name: data, namespace", "name: '${NAME}', namespace"))
            .notes(&["once its variables are filled in"])
            .output
            .stdout
            .contains("\"delete\"")
    );
    let broken = with_class(&old, &old.replace("accessModes: [", "accessModes: [["));
    assert_eq!((broken.rows().len(), broken.output.code), (0, Some(2)), "{broken:#?}");

    let repo = Repo::with(&[
        ("a/data.yaml", &claim("data")),
        ("b/data.yaml", &claim("data")),
        ("b/web.yaml", &app("web", "data")),
    ]);
    repo.change(&[("a/data.yaml", &claim("data").replace("10Gi", "{{ .size }}"))], ".").is(&[]);
    // Each folder is for a cluster of its own.
    repo.change(&[("b/data.yaml", &claim("data").replace("10Gi", "1Gi"))], ".")
        .is(&["!refuse data"])
        .has("file", "b/data.yaml");
}

#[test]
fn only_the_findings_that_a_change_adds_are_listed() {
    let faulty = |name: &str| {
        CLASS.replace("name: disks, annotations", &format!("name: {name}, labels"))
            + "parameters: {reclaimPolicy: Retain}\n"
    };
    assert_eq!(compare(&faulty("old"), &faulty("old"), "").is(&[]).rules(), [""; 0]);
    let added = compare(&faulty("old"), &(faulty("old") + &faulty("new")), "");
    let names =
        Vec::from_iter(added.json["findings"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()));
    assert!(
        added.rules().contains(&"misplaced-field") && !names.contains(&"old") && added.output.code == Some(1),
        "{added:#?}"
    );

    let (old, web) = (claim("data") + &app("web", "data"), app("web", "data"));
    assert_eq!(compare(&old, &web, &format!("{CLASS}{old}")).is(&["!delete data"]).rules(), ["claim-not-found"]);
}

#[test]
fn any_kind_that_mounts_a_claim_is_an_app() {
    let rollout =
        |claim: &str| app("web", claim).replace("apps/v1\nkind: Deployment", "argoproj.io/v1alpha1\nkind: Rollout");
    let old = claim("data") + &rollout("data");
    with_class(&old, &rollout("data")).is(&["!delete data"]).says(&["The Rollout \"shop/web\" still mounts it"]);
    with_class(&old, &(claim("data") + &claim("files") + &rollout("files"))).is(&["!abandon data", "create files"]);
    with_class(&(claim("data") + &app("web", "data")), &old).is(&[]);

    let backup = "---\napiVersion: batch/v1\nkind: CronJob\nmetadata: {name: backup, namespace: shop}\nspec:\n  schedule: '@daily'\n  \
        jobTemplate: {spec: {template: {spec: {restartPolicy: Never, volumes: [{name: d, persistentVolumeClaim: {claimName: data}}], \
        containers: [{name: c, image: c, volumeMounts: [{name: d, mountPath: /d}]}]}}}}\n";
    let old = claim("data") + backup + &app("web", "data");
    let unmounted = old.replace(", volumeMounts: [{name: data, mountPath: /data}]", "");
    with_class(&old, &unmounted)
        .is(&["!abandon data"])
        .says(&["The Deployment \"shop/web\" stays, and no longer mounts it"]);
    // Many apps have the same image.
    let other = (claim("files") + &app("web", "files")).replace("shop", "crm").replace("name: web", "name: crm");
    with_class(&(claim("data") + &app("web", "data")), &other).is(&["delete data", "create files"]);
}

#[test]
fn a_name_with_a_variable_is_compared_as_far_as_it_is_known() {
    let named = |name: &str| claim(&format!("'{name}-${{ENV}}'")) + &app("web", &format!("'{name}-${{ENV}}'"));
    with_class(&named("data"), &named("files")).is(&["!delete data-${ENV}", "create files-${ENV}"]);
    with_class(&named("data"), &(claim("data-prod") + &app("web", "data-prod")))
        .is(&["create data-prod"])
        .notes(&["Not planned"]);
}

#[test]
fn folders_for_several_clusters_are_kept_apart() {
    let shop = claim("data") + &app("web", "data");
    let repo = Repo::with(&[("env/prod/a.yaml", &shop), ("env/stage/a.yaml", &shop)]);
    repo.change(&[("env/prod/a.yaml", ""), ("env/live/a.yaml", &shop)], "env").is(&[]);
    repo.change(&[("env/prod/a.yaml", &app("web", "data")), ("env/prod/disks/a.yaml", &claim("data"))], "env").is(&[]);
    repo.change(&[("env/stage/a.yaml", "")], "env").is(&["delete data"]).has("file", "env/stage/a.yaml");
    repo.change(&[("env/prod/a.yaml", &(claim("files") + &app("web", "files")))], "env")
        .is(&["!delete data", "create files"]);
    assert_eq!(repo.run("--from env/prdo env/stage").fails_with(&["env/prdo"]).code, Some(2));
}

#[test]
fn a_statefulset_without_a_number_has_the_clusters_replicas() {
    let unnumbered = |name: &str| stateful_set(name, 1, "").replace("  replicas: 1\n", "");
    let stored = stateful_set("db", 2, "") + &claim("data-db-0") + &claim("data-db-1");
    compare(&unnumbered("db"), &unnumbered("db"), &stored).is(&[]);
    compare(&unnumbered("db"), &unnumbered("pg"), &stored).is(&[
        "!abandon data-db-0",
        "!abandon data-db-1",
        "create data-pg-0",
    ]);
    // Leaving the number out sets it to one.
    compare(&stateful_set("db", 2, ""), &unnumbered("db"), &stored).is(&["abandon data-db-1"]);
}
