//! The kinds that we read, and where the API serves them.

use std::fmt;

const STORAGE: &str = "storage.k8s.io";
const SNAPSHOT: &str = "snapshot.storage.k8s.io";
const SOURCE: &str = "source.toolkit.fluxcd.io";

macro_rules! kinds {
    ($($kind:ident: $group:expr, $plural:literal, $namespaced:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind {
            $($kind),*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => stringify!($kind)),* }
            }

            pub fn group(self) -> &'static str {
                match self { $(Self::$kind => $group),* }
            }

            pub fn plural(self) -> &'static str {
                match self { $(Self::$kind => $plural),* }
            }

            pub fn is_namespaced(self) -> bool {
                match self { $(Self::$kind => $namespaced),* }
            }
        }
    };
}

kinds! {
    StorageClass: STORAGE, "storageclasses", false;
    CSIDriver: STORAGE, "csidrivers", false;
    CSINode: STORAGE, "csinodes", false;
    PersistentVolumeClaim: "", "persistentvolumeclaims", true;
    PersistentVolume: "", "persistentvolumes", false;
    Namespace: "", "namespaces", false;
    Secret: "", "secrets", true;
    ConfigMap: "", "configmaps", true;
    Pod: "", "pods", true;
    Deployment: "apps", "deployments", true;
    StatefulSet: "apps", "statefulsets", true;
    DaemonSet: "apps", "daemonsets", true;
    Job: "batch", "jobs", true;
    CronJob: "batch", "cronjobs", true;
    VolumeSnapshot: SNAPSHOT, "volumesnapshots", true;
    VolumeSnapshotContent: SNAPSHOT, "volumesnapshotcontents", false;
    CustomResourceDefinition: "apiextensions.k8s.io", "customresourcedefinitions", false;
    HelmRelease: "helm.toolkit.fluxcd.io", "helmreleases", true;
    HelmRepository: SOURCE, "helmrepositories", true;
    GitRepository: SOURCE, "gitrepositories", true;
    OCIRepository: SOURCE, "ocirepositories", true;
    Bucket: SOURCE, "buckets", true;
    HelmChart: SOURCE, "helmcharts", true;
    ExternalArtifact: SOURCE, "externalartifacts", true;
}

impl Kind {
    pub const WORKLOADS: [Self; 6] =
        [Self::Deployment, Self::StatefulSet, Self::DaemonSet, Self::Job, Self::CronJob, Self::Pod];
    pub const SOURCES: [Self; 6] = [
        Self::HelmRepository,
        Self::GitRepository,
        Self::OCIRepository,
        Self::Bucket,
        Self::HelmChart,
        Self::ExternalArtifact,
    ];

    pub fn find(group: &str, name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name && kind.group() == group)
    }

    /// Whether a CRD supplies the kind, so that a cluster may lack it or serve another version.
    pub fn is_custom(self) -> bool {
        self.group() == SNAPSHOT || self.group().ends_with(".fluxcd.io")
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
