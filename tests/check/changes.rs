//! `check --stored`. tests/cluster/changes compares the refusals of 1.34 with a real API server.

use serde_json::{Value, json};

use crate::support::{Checked, Folder, check_over, gate};
use rig::command::Run;

const CLUSTER: &str = "
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: hostpath.csi.k8s.io}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: hostpath.csi.k8s.io, allowVolumeExpansion: true,
 metadata: {name: disks, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fixed}, provisioner: hostpath.csi.k8s.io}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: manual}, provisioner: kubernetes.io/no-provisioner, allowVolumeExpansion: true}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: locked}, provisioner: hostpath.csi.k8s.io, allowVolumeExpansion: true,
 parameters: {csi.storage.k8s.io/node-expand-secret-name: login, csi.storage.k8s.io/node-expand-secret-namespace: shop}}
---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: app, namespace: shop}}
";

const OF_RELEASE: &str = "metadata: {annotations: {meta.helm.sh/release-name: app}}";

/// Merges `patch` into `base`. In `patch`, `SIZE 1Gi` is a storage request, and `'~'` is a null that is kept.
fn with(mut base: Value, patch: &str) -> Value {
    let size = regex_lite::Regex::new(r"SIZE (\w+)").unwrap();
    let patch = size.replace_all(patch, "resources: {requests: {storage: $1}}");
    json_patch::merge(&mut base, &serde_saphyr::from_str(&format!("{{{patch}}}")).unwrap());
    base
}

fn claim(name: &str, patch: &str) -> Value {
    let base =
        json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"namespace": "shop", "name": name}});
    with(with(base, "spec: {accessModes: [ReadWriteOnce], SIZE 10Gi}"), patch)
}

fn bound(name: &str, patch: &str) -> Value {
    with(
        claim(
            name,
            "spec: {storageClassName: disks, volumeName: pv-1}, status: {phase: Bound, capacity: {storage: 10Gi}}",
        ),
        patch,
    )
}

/// `templates` has the name and the patch of each claim template.
fn stateful_set(name: &str, templates: &[(&str, &str)]) -> Value {
    let template = |(name, patch): &(&str, &str)| with(claim(name, patch), "metadata: {namespace: null}");
    json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"namespace": "shop", "name": name}, "spec": {
        "replicas": 2,
        "template": {"spec": {"containers": [{"name": "db", "image": "db"}]}},
        "volumeClaimTemplates": templates.iter().map(template).collect::<Vec<_>>(),
    }})
}

fn over(stored: &[Value], flags: &[&str], new: &Value) -> Checked {
    let stored: String = stored.iter().map(|object| format!("---\n{object}\n")).collect();
    check_over(&format!("{CLUSTER}{stored}"), flags, &new.to_string().replace("\"~\"", "null"))
}

/// Runs each row, whose last cell is empty or `deny|warn RULE WORDS`.
fn assert_table(table: &str, run: impl Fn(&[&str]) -> Checked) {
    let mut wrong = Vec::new();
    for row in table.trim().lines() {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let checked = run(&cells);
        let is_right = match (&checked.findings[..], &cells[cells.len() - 1].splitn(3, ' ').collect::<Vec<_>>()[..]) {
            ([], [""]) => checked.output.success(),
            ([found], [severity, rule, words]) => {
                (&*found.severity, &*found.rule) == (severity, rule)
                    && found.says(words)
                    && checked.output.code == Some(i32::from(*severity == "deny"))
            }
            _ => false,
        };
        wrong.extend((!is_right).then(|| format!("{row}\n{:#?}\n", checked.findings)));
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[test]
fn claims() {
    // The Kubernetes version, the patch for the bound PVC, and the patch for its manifest.
    let table = "
1.34 | | |
1.34 | | spec: {storageClassName: '~'} | deny claim-change-refused Write storageClassName: disks
1.34 | | spec: {resources: {requests: {storage: '${SIZE}'}}, storageClassName: '${CLASS}'} |
1.34 | spec: {volumeMode: Block} | | deny claim-change-refused from \"Block\" to \"Filesystem\"
1.34 | spec: {volumeMode: Block}, metadata: {managedFields: [{manager: kubectl-create, operation: Update, fieldsV1: {'f:spec': {'f:volumeMode': {}}}}]} | |
1.34 | metadata: {managedFields: [{manager: helm, operation: Update, fieldsV1: {'f:spec': {'f:storageClassName': {}}}}]} | | deny claim-change-refused removes storageClassName
1.34 | | metadata: {annotations: {argocd.argoproj.io/sync-options: Replace=true}}, spec: {storageClassName: disks} | deny claim-change-refused Write volumeName: pv-1
1.34 | metadata: {uid: a} | metadata: {uid: a}, spec: {storageClassName: disks} | warn claim-change-refused we assume that it replaces the stored object
1.34 | | metadata: {annotations: {kustomize.toolkit.fluxcd.io/force: Enabled}}, spec: {SIZE 1Gi} | warn claim-change-refused can lose data
1.34 | metadata: {labels: {kustomize.toolkit.fluxcd.io/force: enabled}} | spec: {SIZE 1Gi} | warn claim-change-refused can lose data
1.34 | | metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: ifnotpresent}}, spec: {SIZE 1Gi, storageClassName: gone} |
1.34 | | metadata: {labels: {kustomize.toolkit.fluxcd.io/ssa: Ignore}}, spec: {SIZE 1Gi} |
1.34 | metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}} | spec: {SIZE 1Gi} |
1.34 | metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}} | spec: {SIZE 1Gi} | deny claim-change-refused 10Gi
1.34 | | metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: Merge}}, spec: {SIZE 1Gi} | deny claim-change-refused 10Gi
1.34 | | metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}, spec: {SIZE 1GB} | deny invalid-field not a quantity
1.32 | spec: {SIZE 90Gi} | spec: {SIZE 20Gi} |
1.32 | spec: {SIZE 90Gi} | | deny claim-change-refused above its capacity, 10Gi
1.31 | spec: {SIZE 90Gi} | spec: {SIZE 20Gi} | deny claim-change-refused at 90Gi or more
1.26 | spec: {storageClassName: null} | spec: {storageClassName: disks} |
1.25 | spec: {storageClassName: null} | spec: {storageClassName: disks} | deny claim-change-refused sets storageClassName
1.25 | spec: {storageClassName: null}, metadata: {annotations: {volume.beta.kubernetes.io/storage-class: disks}} | spec: {storageClassName: disks} |
1.34 | spec: {volumeAttributesClassName: a} | |
1.34 | spec: {volumeAttributesClassName: a}, status: {currentVolumeAttributesClassName: a} | | deny claim-change-refused name another one
1.34 | spec: {storageClassName: fixed} | spec: {SIZE 20Gi} | deny expansion-not-allowed kubectl patch storageclass fixed
1.34 | spec: {storageClassName: gone} | spec: {SIZE 20Gi} | deny expansion-not-allowed \"gone\" does not exist
1.34 | spec: {storageClassName: null} | spec: {SIZE 20Gi} | deny expansion-not-allowed has no class
1.34 | spec: {storageClassName: null, volumeName: null}, status: null | spec: {SIZE 20Gi} |
1.34 | spec: {storageClassName: manual} | spec: {SIZE 20Gi} | warn resize-stalls cannot grow volumes
1.34 | spec: {storageClassName: manual, SIZE 1Gi} | spec: {SIZE 5Gi} |
1.34 | spec: {storageClassName: locked} | spec: {SIZE 20Gi} | warn resize-stalls shop/login
1.34 | | spec: {SIZE 2Ti} | warn resize-stalls Request 1Ti or less
1.34 | metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'} | | warn applied-while-deleting kubectl patch pv pv-1
1.34 | | metadata: {labels: {app.kubernetes.io/managed-by: Helm}} | warn not-owned-by-helm does not have Helm's
1.34 | | metadata: {labels: {app.kubernetes.io/managed-by: Helm, helm.toolkit.fluxcd.io/name: app}} |
1.34 | metadata: {annotations: {meta.helm.sh/release-name: a}} | metadata: {annotations: {meta.helm.sh/release-name: b}} | warn not-owned-by-helm another release
";
    assert_table(table, |row| over(&[bound("data", row[1])], &["--kube-version", row[0]], &claim("data", row[2])));
}

#[test]
fn an_empty_label_is_a_label_and_a_null_is_stored_as_one() {
    let set = |value: &str| stateful_set("db", &[("data", &format!("metadata: {{labels: {{version: {value}}}}}"))]);
    over(&[set("null")], &[], &set("''")).finds("statefulset-change-refused", "on the PVCs themselves");
    over(&[set("''")], &[], &set("'~'")).is_clean();
}

/// Flux sends the whole object as a dry run, and only then leaves out the ignored fields.
#[test]
fn a_field_that_a_kustomization_ignores_is_still_refused() {
    let kustomization = json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"namespace": "shop", "name": "app"},
        "spec": {"sourceRef": {"kind": "OCIRepository", "name": "app"}, "ignore": [{"paths": ["/spec/resources"]}]},
    });
    let input = format!("{kustomization}\n{}", claim("data", "spec: {SIZE 1Gi}"));
    check_over(&format!("{CLUSTER}---\n{}", bound("data", "")), &[], &input).finds("claim-change-refused", "10Gi");
}

#[test]
fn growing_names_each_template_and_the_claims_that_need_it() {
    let claims = [
        bound("data-db-0", "spec: {SIZE 20Gi}"),
        bound("data-db-1", "spec: {storageClassName: fixed}"),
        bound("data-db-10", ""),
        bound("data-db-2", "status: {phase: Pending}"),
        bound("data-db-backup-0", ""),
        stateful_set("db", &[("data", ""), ("wal", "")]),
    ];
    let grown = stateful_set("db", &[("data", "spec: {SIZE 20Gi}"), ("wal", "spec: {SIZE 30Gi}")]);
    let checked = over(&claims, &[], &grown);
    for words in [
        "kubectl patch storageclass fixed -p 'allowVolumeExpansion: true' \
        and then storage-gate grow statefulset/db 20Gi --template data -n shop \
        and then storage-gate grow statefulset/db 30Gi --template wal -n shop",
        "leave the template at 10Gi and grow only the PVCs: \
        kubectl patch pvc data-db-1 data-db-10 -p 'spec: {resources: {requests: {storage: 20Gi}}}' -n shop",
        "kubectl patch pvc wal-db-0 wal-db-1 -p 'spec: {resources: {requests: {storage: 30Gi}}}' -n shop",
    ] {
        checked.finds("statefulset-change-refused", words);
    }
}

#[test]
fn no_command_is_given_where_it_would_not_work_or_would_leave_the_data_behind() {
    let (two, manual) = ([("data", ""), ("wal", "")], "spec: {storageClassName: manual}");
    for (old, new, words) in [
        (&two[..], &[("data", "")][..], "removes the claim template \"wal\""),
        (&two, &[("data", "spec: {SIZE 20Gi}"), ("log", "")], "Keep the template and its name"),
        (&[("data", manual)], &[("data", "spec: {storageClassName: manual, SIZE 20Gi}")], "The PVCs cannot grow"),
    ] {
        let checked = over(&[stateful_set("db", old), bound("data-db-0", manual)], &[], &stateful_set("db", new));
        let found = checked.findings.iter().find(|found| found.rule == "statefulset-change-refused").unwrap();
        assert!(found.says(words) && !found.says("kubectl"), "{found:#?}");
    }
}

#[test]
fn releases() {
    // The release's stored objects, its old values, and its new values.
    let table = "
claim | persistence: {size: 10Gi} | persistence: {size: 20Gi} |
claim | persistence: {size: 10Gi} | persistence: {size: 5Gi} | warn claim-cannot-resize shrink the PVC \"app\"
claim | | persistence: {storageClass: disks} |
claim | | persistence: {storageClass: fixed} | warn values-change-refused class of the PVC \"app\"
claim | | redis: {enabled: true, persistence: {enabled: true, size: 1Gi}} |
claim | persistence: {size: 10Gi}, db: {storage: {size: 10Gi}} | persistence: {size: 10Gi}, db: {storage: {size: 5Gi}} |
claim | | persistence: {existingClaim: app} | warn values-drop-claim kubectl annotate pvc app helm.sh/resource-policy=keep
other | | persistence: {existingClaim: other} | warn values-drop-claim no longer renders the PVC \"app\"
bare  | | persistence: {existingClaim: other} | warn values-claim-not-found no PVC \"other\"
claim | | fullnameOverride: shop | warn values-drop-claim renames the PVC \"app\", so Helm deletes it
claim | fullnameOverride: app | image: b |
claim | | fullnameOverride: app |
claim | fullnameOverride: app | fullnameOverride: shop | warn values-drop-claim Undo the change to fullnameOverride
kept  | | fullnameOverride: shop | warn values-drop-claim starts on a new, empty one
kept  | | fullnameOverride: shop, persistence: {existingClaim: app} |
set   | | fullnameOverride: shop |
set   | fullnameOverride: app-redis | fullnameOverride: shop | warn values-drop-claim starts on new, empty PVCs
claim | | backup: {persistence: {existingClaim: app}} |
claim | persistence: {a: {size: 10Gi}} | persistence: {a: {size: 10Gi}, b: {existingClaim: app}} |
claim | persistence: {existingClaim: app} | persistence: {existingClaim: app}, image: b |
claim | persistence: {enabled: true} | persistence: {enabled: false} | warn values-drop-claim persistence turned off
claim | server: {persistence: {enabled: true}} | server: {persistence: {enabled: false}} | warn values-drop-claim Helm deletes it
claim | | persistence: {backup: {enabled: false}} |
kept  | persistence: {enabled: true} | persistence: {enabled: false} |
set   | primary: {persistence: {size: 10Gi}} | primary: {persistence: {size: 20Gi}} | warn values-change-refused patch pvc data-app-redis-0 data-app-redis-1
set   | persistence: {size: 10Gi} | persistence: {size: 10240Mi} |
set   | persistence: {size: 10Gi} | persistence: {size: 5Gi} | warn values-change-refused Undo the change
set   | volumeClaimTemplate: {SIZE 10Gi} | volumeClaimTemplate: {SIZE 20Gi} | warn values-change-refused storage: 20Gi
set   | | persistence: {storageClass: disks} | warn values-change-refused change the class
set   | persistence: {labels: {a: b}} | persistence: {} | warn values-change-refused change the volumeClaimTemplates
set   | | persistence: {annotations: {}} |
claim | | persistence: {annotations: {a: b}} |
local | persistence: {size: 10Gi} | persistence: {size: 20Gi} | warn claim-cannot-resize the disk keeps its size
set   | redis: {enabled: true} | redis: {enabled: true}, persistence: {size: 1Gi} |
set   | persistence: {enabled: true} | persistence: {enabled: false} | warn values-change-refused Keep the template
set   | redis: {persistence: {size: 10Gi}} | redis: {enabled: false, persistence: {enabled: false}} |
both  | | redis: {persistence: {size: 20Gi}} | warn values-change-refused app-redis
both  | | persistence: {size: 5Gi} | warn claim-cannot-resize the PVC \"app\"
both  | persistence: {size: 10Gi} | persistence: {size: 20Gi} |
bare  | persistence: {enabled: false} | persistence: {enabled: true, size: 1Gi} | warn values-change-refused add a second StatefulSet
bare  | | exporter: {persistence: {enabled: true}} |
";
    let set = |templates| with(stateful_set("app-redis", templates), OF_RELEASE);
    assert_table(table, |row| {
        let mut stored = match row[0] {
            "claim" => vec![bound("app", OF_RELEASE)],
            "other" => vec![bound("app", OF_RELEASE), bound("other", "")],
            "kept" => vec![with(bound("app", OF_RELEASE), "metadata: {annotations: {helm.sh/resource-policy: keep}}")],
            "local" => vec![with(bound("app", OF_RELEASE), "spec: {storageClassName: manual}")],
            "set" => vec![set(&[("data", "")])],
            "both" => vec![bound("app", OF_RELEASE), set(&[("data", "")])],
            _ => vec![set(&[])],
        };
        stored.push(release(&format!("values: {{{}}}", row[1])));
        over(&stored, &[], &release(&format!("values: {{{}}}", row[2])))
    });

    let forced = "
upgrade: {force: true} | warn force-replaces-claim without its volumeName
upgrade: {force: true, serverSideApply: enabled} |
upgrade: {force: true}, install: {serverSideApply: true} |
upgrade: {force: true}, values: {persistence: {volumeName: pv-1}} |
";
    assert_table(forced, |row| over(&[bound("app", OF_RELEASE)], &[], &release(row[0])));

    // Flux 2.8 records the action of the newest revision.
    let by_history = "
{action: install} | upgrade: {force: true} |
{action: upgrade}, {status: superseded} | upgrade: {force: true, serverSideApply: auto} |
{action: install} | upgrade: {force: true, serverSideApply: disabled} | warn force-replaces-claim volumeName
{action: install} | upgrade: {force: true}, install: {serverSideApply: false} | warn force-replaces-claim volumeName
{status: deployed} | upgrade: {force: true} | warn force-replaces-claim volumeName
";
    assert_table(by_history, |row| {
        let stored = with(release(""), &format!("status: {{history: [{}]}}", row[0]));
        over(&[bound("app", OF_RELEASE), stored], &[], &release(row[1]))
    });
}

#[test]
fn a_release_that_flux_installs_anew() {
    let table = "
claim | releaseName: shop | warn release-reinstalled That deletes the PVC \"app\"
claim | targetNamespace: shop | warn release-reinstalled release name changes from \"app\" to \"shop-app\"
claim | targetNamespace: shop, releaseName: app |
claim | targetNamespace: default, releaseName: app | warn release-reinstalled target namespace changes from \"shop\"
claim | storageNamespace: default | warn release-reinstalled storage namespace
kept  | storageNamespace: default |
kept  | releaseName: shop | warn release-reinstalled may then start on empty PVCs
set   | releaseName: shop | warn release-reinstalled not on the PVCs of the StatefulSet
none  | releaseName: shop |
";
    assert_table(table, |row| {
        let own = match row[0] {
            "claim" => bound("app", OF_RELEASE),
            "kept" => with(bound("app", OF_RELEASE), "metadata: {annotations: {helm.sh/resource-policy: keep}}"),
            "set" => with(stateful_set("app", &[("data", "")]), OF_RELEASE),
            _ => bound("other", ""),
        };
        over(&[own, release("")], &[], &release(row[1]))
    });
}

#[test]
fn a_release_whose_name_flux_shortens_is_paired_with_its_claim() {
    let release = |enabled: bool| {
        let spec =
            format!("targetNamespace: observability-production, values: {{persistence: {{enabled: {enabled}}}}}");
        with(release(&spec), "metadata: {name: victoria-metrics-single-server}")
    };
    let own = "metadata: {namespace: observability-production,
        annotations: {meta.helm.sh/release-name: observability-production-victoria-metric-2b9b3846fd0b}}";
    over(&[bound("data", own), release(true)], &[], &release(false)).finds("values-drop-claim", "Helm deletes it");
}

fn release(spec: &str) -> Value {
    let base = json!({"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"namespace": "shop", "name": "app"}});
    with(base, &format!("spec: {{chartRef: {{kind: OCIRepository, name: app}}, {spec}}}"))
}

#[test]
fn a_stored_parameter_is_not_shown_and_a_forced_class_is_no_mistake() {
    let class = |patch| {
        with(
            json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "a"}, "provisioner": "hostpath.csi.k8s.io"}),
            patch,
        )
    };
    let stored = [class("parameters: {password: canary}")];
    let checked = over(&stored, &[], &class(""));
    assert!(!checked.finds("class-change-refused", "removes parameters.password").says("canary"));
    over(&stored, &[], &class("metadata: {labels: {kustomize.toolkit.fluxcd.io/force: enabled}}")).is_clean();
}

#[test]
fn the_stored_objects_are_the_whole_cluster_and_are_not_judged() {
    let faulty = claim("old", "spec: {storageClassName: gone}");
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [faulty]});
    over(&[list], &[], &claim("new", "metadata: {namespace: fresh}")).is_clean();
    over(&[], &[], &faulty).finds("class-not-found", "gone");

    let unplaced = |patch| with(claim("data", patch), "metadata: {namespace: null}");
    over(&[unplaced("")], &[], &unplaced("spec: {SIZE 1Gi}")).finds("claim-change-refused", "cannot shrink");
    over(&[claim("data", ""), claim("data", "spec: {SIZE 1Gi}")], &[], &claim("data", "spec: {SIZE 5Gi}"))
        .is_clean()
        .notes(&["Not compared: 1 object"]);

    let folder = Folder::with(&[
        ("stored/a.yaml", CLUSTER),
        ("stored/b.yaml", "apiVersion: v1\nkind: [\n"),
        ("new.json", &faulty.to_string()),
    ]);
    assert_eq!(folder.check(&["--stored", "stored", "new.json"]).cannot_read(&["stored/b.yaml:"]).rules(), [""; 0]);
    for (flag, words) in [
        ("--cluster", "use only one of them"),
        ("--whole-cluster", "leave out --whole-cluster"),
        ("-", "cannot both be"),
    ] {
        assert_eq!(gate().args(["check", "--stored", "-", flag]).run().fails_with(&[words]).code, Some(2));
    }
}
