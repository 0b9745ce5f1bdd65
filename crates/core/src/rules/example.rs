//! Each rule's example. The docs print it and the tests run it as a whole cluster.

/// YAML in which a line ending in `# bad` or `# good` belongs to that variant alone.
pub struct Example(pub &'static [&'static str]);

impl Example {
    /// For a rule that needs a live cluster's status or Events, or a whole repository.
    pub const NONE: Self = Self(&[]);

    pub fn is_none(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bad(&self) -> String {
        self.variant(" # bad", " # good")
    }

    pub fn good(&self) -> String {
        self.variant(" # good", " # bad")
    }

    /// Both variants as one diff, from bad to good.
    pub fn diff(&self) -> String {
        let mark = |line: &str| match (line.strip_suffix(" # bad"), line.strip_suffix(" # good")) {
            (Some(bad), _) => format!("- {bad}\n"),
            (_, Some(good)) => format!("+ {good}\n"),
            _ => format!("  {line}\n"),
        };
        self.0.concat().lines().map(mark).collect()
    }

    fn variant(&self, own: &str, other: &str) -> String {
        let text = self.0.concat();
        let lines = text.lines().filter(|line| !line.ends_with(other));
        lines.flat_map(|line| [line.strip_suffix(own).unwrap_or(line), "\n"]).collect()
    }
}

pub const EBS_DRIVER: &str = "\
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}
---
";

/// A class that the example goes on to fill in.
pub const EBS_CLASS: &str = "\
apiVersion: storage.k8s.io/v1
kind: StorageClass
provisioner: ebs.csi.aws.com
metadata:
  name: gp3
";

pub const DEFAULT: &str = "  annotations: {storageclass.kubernetes.io/is-default-class: \"true\"}\n";

/// A PVC whose `spec` the example goes on to fill in.
pub const CLAIM: &str = "\
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop}
spec:
";

pub const TEN_GI: &str = "  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
";

/// The first line of an example of an update.
pub const STORED: &str = "# storage-gate check --stored, with all but the last object stored\n";

/// [`CLAIM`] as it is stored, ending in metadata that the example may add to.
pub const BOUND_CLAIM: &str = "\
---
apiVersion: v1
kind: PersistentVolumeClaim
spec: {storageClassName: gp3, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
status: {phase: Bound, capacity: {storage: 10Gi}}
metadata:
  name: data
  namespace: shop
";

pub const GROWN: &str = "  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 40Gi}}\n";

/// The bound PVC of [`RELEASE`].
pub const RELEASE_CLAIM: &str = "\
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: app, namespace: shop, annotations: {meta.helm.sh/release-name: app}}
spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
status: {phase: Bound}
---
";

/// A static PV whose `spec` the example goes on to fill in.
pub const VOLUME: &str = "\
apiVersion: v1
kind: PersistentVolume
metadata: {name: share, labels: {app: shop}}
spec:
  accessModes: [ReadWriteOnce]
";

pub const NFS: &str = "  nfs: {server: files.example.com, path: /shop}\n";

/// A PVC with all that a snapshot of it needs.
pub const SNAPSHOT_SETUP: &str = "\
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp3}, provisioner: ebs.csi.aws.com}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata: {name: ebs, annotations: {snapshot.storage.kubernetes.io/is-default-class: \"true\"}}
driver: ebs.csi.aws.com
deletionPolicy: Retain
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop}
spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
";

/// A snapshot whose `spec` the example goes on to fill in.
pub const SNAPSHOT: &str = "\
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: nightly, namespace: shop}
spec:
";

pub const READY_SNAPSHOT: &str = "\
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: nightly, namespace: shop}
status: {readyToUse: true, restoreSize: 10Gi}
";

pub const SOURCE: &str = "\
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: app, namespace: shop}
spec: {interval: 1h, url: \"oci://charts.example.com/app\"}
";

/// A release whose `spec` the example goes on to fill in.
pub const RELEASE: &str = "\
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app, namespace: shop}
spec:
  interval: 10m
  chartRef: {kind: OCIRepository, name: app}
";

/// A release from a HelmRepository, whose `chart.spec` the example goes on to fill in.
pub const CHART_RELEASE: &str = "\
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app, namespace: shop}
spec:
  interval: 10m
  chart:
    spec:
      chart: app
      sourceRef: {kind: HelmRepository, name: charts}
";

pub const OTHER_RELEASE: &str = "\
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: database, namespace: shop}
spec:
  interval: 10m
  chartRef: {kind: OCIRepository, name: app}
";

/// A class that the example goes on to give a provisioner.
pub const BARE_CLASS: &str = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: disks}\n";

pub const MADE_DEFAULT: &str = "  annotations: {storageclass.kubernetes.io/is-default-class: \"true\"} # good\n";

pub const PINNED: &str = "  storageClassName: \"\"\n  volumeName: share\n";

pub const WITH_CHART: &str = "# storage-gate check --chart tests/fixtures/charts/shop\n";

/// The example continues with fields of `spec`, and then [`POD`].
pub const DEPLOYMENT: &str = "\
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: shop}
spec:
  selector: {matchLabels: {app: db}}
";

pub const STATEFUL_SET: &str = "\
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  selector: {matchLabels: {app: db}}
";

pub const RECREATE: &str = "  strategy: {type: Recreate}\n";

pub const TEMPLATE: &str = "  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
";

/// A pod template that mounts the volume `data`, and whose `spec` the example goes on to fill in.
pub const POD: &str = "  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]
";

pub const USES_DATA: &str = "      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]\n";

pub const TWO_NODES: &str = "\
---
{apiVersion: v1, kind: Node, metadata: {name: a1, labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: a}}}
---
{apiVersion: v1, kind: Node, metadata: {name: b1, labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: b}}}
";
