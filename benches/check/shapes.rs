//! Inputs for `check`, each at any size.

pub struct Shape {
    pub name: &'static str,
    /// The small size. The large one is ten times this.
    pub size: usize,
    /// Objects in one file. 0 puts all into one.
    pub per_file: usize,
    /// What comes once, before the objects.
    pub setup: &'static str,
    /// The object of this index, among this many.
    pub object: fn(usize, usize) -> String,
}

const fn shape(name: &'static str, size: usize, object: fn(usize, usize) -> String) -> Shape {
    Shape { name, size, per_file: 0, setup: CLUSTER, object }
}

pub const SHAPES: &[Shape] = &[
    shape("claims-and-deployments", 5000, claim_or_deployment),
    Shape { per_file: 10, ..shape("claims-and-deployments-in-files", 5000, claim_or_deployment) },
    shape("denied-claims", 5000, |at, _| claim(at, "ReadWriteMany", "storageClassName: gp3")),
    shape("releases-with-20-dependencies", 100, |at, _| release(at, at.saturating_sub(20)..at, "{}")),
    shape("chain-of-releases", 500, |at, _| release(at, at.saturating_sub(1)..at, "{}")),
    shape("ring-of-releases", 100, |at, all| release(at, [(at + 1) % all], "{}")),
    shape("static-volumes-by-expression", 1000, |at, _| volume(at, "10Gi") + &selecting_claim(at)),
    shape("static-volumes-half-too-small", 1000, |at, all| {
        volume(at, if at < all / 2 { "1Gi" } else { "10Gi" }) + &claim(at, "ReadWriteOnce", "storageClassName: static")
    }),
    shape("deployments-on-one-claim", 500, |at, _| match at {
        0 => claim(0, "ReadWriteOnce", "storageClassName: gp3"),
        _ => deployment(at * NAMESPACES, 0),
    }),
    shape("deployments-among-as-many-nodes", 200, |at, _| {
        node(at) + &claim_or_deployment(2 * at, 0) + &claim_or_deployment(2 * at + 1, 0)
    }),
    shape("statefulsets-apart-among-as-many-nodes", 300, |at, _| {
        let term =
            format!("{{topologyKey: kubernetes.io/hostname, labelSelector: {{matchLabels: {{app: shop-{at}}}}}}}");
        let affinity = format!("{{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}");
        node(at) + &stateful_set(at) + &format!("      affinity: {affinity}\n")
    }),
    Shape { setup: WITH_QUOTA, ..shape("statefulsets-under-one-quota", 500, |at, _| stateful_set(at)) },
    shape("databases-with-data-off-the-volume", 1000, |at, _| {
        stateful_set(at).replace("example.com/shop:1.2.3", "mirror.example.com/library/postgres:17")
    }),
    shape("snapshots-and-restores", 1000, snapshot_and_restore),
    shape("classes-in-chart-values", 200, rook_release),
    shape("operators-resources", 1000, |at, _| {
        let spec = "{instances: 1, storage: {size: 5Gi, storageClass: gp3}}";
        object("postgresql.cnpg.io/v1", "Cluster", "db", at, &format!("spec: {spec}"))
    }),
    shape("chain-of-kustomizations", 500, |at, _| kustomization(at, at.checked_sub(1))),
    shape("misindented-classes", 500, |at, _| {
        let body = "provisioner: ebs.csi.aws.com\nparameters:\n  type: gp3\n  reclaimPolicy: Retain";
        object("storage.k8s.io/v1", "StorageClass", "class", at, body)
    }),
];

const NAMESPACES: usize = 200;

macro_rules! cluster {
    () => {
        "---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: gp3, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotClass, metadata: {name: ebs}, driver: ebs.csi.aws.com, deletionPolicy: Delete}
---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts, namespace: flux-system}, spec: {url: 'https://example.com'}}
"
    };
}

pub const CLUSTER: &str = cluster!();
const WITH_QUOTA: &str = concat!(
    cluster!(),
    "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: storage, namespace: team-0}, spec: {hard: {requests.storage: 1Pi}}}\n"
);

fn object(version: &str, kind: &str, stem: &str, at: usize, body: &str) -> String {
    format!(
        "---
apiVersion: {version}
kind: {kind}
metadata:
  name: {stem}-{at}
  namespace: team-{}
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop-{at}
{body}
",
        at % NAMESPACES
    )
}

pub fn claim_or_deployment(at: usize, _: usize) -> String {
    match at % 2 {
        0 => claim(at / 2, "ReadWriteOnce", "storageClassName: gp3"),
        _ => deployment(at / 2, at / 2),
    }
}

pub fn claim(at: usize, mode: &str, more: &str) -> String {
    let spec =
        format!("spec:\n  accessModes:\n    - {mode}\n  resources:\n    requests:\n      storage: 10Gi\n  {more}");
    object("v1", "PersistentVolumeClaim", "data", at, &spec)
}

fn pods(at: usize) -> String {
    format!(
        "  selector:
    matchLabels:
      app: shop-{at}
  template:
    metadata:
      labels:
        app: shop-{at}
    spec:
      containers:
        - name: shop
          image: example.com/shop:1.2.3
          volumeMounts:
            - name: data
              mountPath: /data"
    )
}

fn deployment(at: usize, claim: usize) -> String {
    let volume = format!(
        "      volumes:\n        - name: data\n          persistentVolumeClaim:\n            claimName: data-{claim}"
    );
    object(
        "apps/v1",
        "Deployment",
        "shop",
        at,
        &format!("spec:\n  strategy:\n    type: Recreate\n{}\n{volume}", pods(at)),
    )
}

fn stateful_set(at: usize) -> String {
    let template =
        "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    let spec = format!("spec:\n  replicas: 3\n  volumeClaimTemplates: [{template}]\n{}", pods(at));
    object("apps/v1", "StatefulSet", "db", at * NAMESPACES, &spec)
}

pub fn node(at: usize) -> String {
    let zone = "topology.kubernetes.io/zone";
    format!(
        "---\n{{apiVersion: v1, kind: Node, metadata: {{name: n{at}, labels: {{kubernetes.io/hostname: n{at}, {zone}: z{}}}}}}}\n\
        ---\n{{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {{name: n{at}}}, \
        spec: {{drivers: [{{name: ebs.csi.aws.com, nodeID: n{at}, topologyKeys: [{zone}]}}]}}}}\n",
        at % 3
    )
}

fn volume(at: usize, size: &str) -> String {
    let spec = format!(
        "spec:\n  storageClassName: static\n  accessModes: [ReadWriteOnce]\n  capacity: {{storage: {size}}}\n  \
        csi: {{driver: ebs.csi.aws.com, volumeHandle: vol-{at:017}}}"
    );
    object("v1", "PersistentVolume", "disk", at, &spec)
}

fn selecting_claim(at: usize) -> String {
    let expression = format!("{{key: app.kubernetes.io/instance, operator: In, values: [shop-{at}]}}");
    claim(at, "ReadWriteOnce", &format!("storageClassName: static\n  selector: {{matchExpressions: [{expression}]}}"))
}

fn snapshot_and_restore(at: usize, _: usize) -> String {
    let spec = format!("spec: {{volumeSnapshotClassName: ebs, source: {{persistentVolumeClaimName: data-{at}}}}}");
    let source = format!("dataSource: {{apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly-{at}}}");
    claim(at, "ReadWriteOnce", "")
        + &object("snapshot.storage.k8s.io/v1", "VolumeSnapshot", "nightly", at, &spec)
        + &claim(at, "ReadWriteOnce", &source).replace("name: data-", "name: copy-")
}

fn release(at: usize, waits_for: impl IntoIterator<Item = usize>, values: &str) -> String {
    let on = waits_for.into_iter().map(|on| format!("{{name: app-{on}, namespace: team-{}}}", on % NAMESPACES));
    let chart = "{spec: {chart: app, sourceRef: {kind: HelmRepository, name: charts, namespace: flux-system}}}";
    let spec = format!("spec:\n  chart: {chart}\n  dependsOn: [{}]\n  values: {values}", Vec::from_iter(on).join(", "));
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "app", at, &spec)
}

fn rook_release(at: usize, _: usize) -> String {
    let pool =
        format!("{{name: pool, storageClass: {{enabled: true, name: block-{at}, parameters: {{imageFormat: '2'}}}}}}");
    let values = format!("{{cephBlockPools: [{pool}], cephFileSystems: [], cephObjectStores: []}}");
    release(at, [], &values).replace("chart: app", "chart: rook-ceph-cluster")
}

pub fn kustomization(at: usize, waits_for: Option<usize>) -> String {
    let on = waits_for.map(|on| format!("{{name: app-{on}, namespace: team-{}}}", on % NAMESPACES)).unwrap_or_default();
    let source = "{kind: GitRepository, name: flux-system, namespace: flux-system}";
    let spec = format!("spec:\n  path: ./apps/{at}\n  prune: true\n  sourceRef: {source}\n  dependsOn: [{on}]");
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "app", at, &spec)
}
