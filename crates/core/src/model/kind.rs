//! The one table of the kinds that we know: where the API serves each, and what we do with it.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const STORAGE: &str = "storage.k8s.io";
const SNAPSHOT: &str = "snapshot.storage.k8s.io";
const ADMISSION: &str = "admissionregistration.k8s.io";
const SOURCE: &str = "source.toolkit.fluxcd.io";

const V1: Option<&str> = Some("v1");
/// A CRD or a feature gate supplies the kind, so discovery says whether and at which version it is served.
const DISCOVERED: Option<&str> = None;

const NAMESPACED: u8 = 1;
/// The webhooks review it.
const JUDGED: u8 = 2;
/// The server caches it.
const WATCHED: u8 = 4;
/// `doctor` and `check --cluster` read all of them.
const LISTED: u8 = 8;
/// It is only read from a cluster. In a file, it is a custom resource like any other.
const UNMODELLED: u8 = 16;

struct Row {
    name: &'static str,
    group: &'static str,
    version: Option<&'static str>,
    plural: &'static str,
    flags: u8,
}

macro_rules! kinds {
    ($($kind:ident $(as $name:literal)?: $group:expr, $version:expr, $plural:literal, $flags:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind {
            $($kind),*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            fn row(self) -> &'static Row {
                match self {$(
                    Self::$kind => &const {
                        let name = [$($name,)? stringify!($kind)][0];
                        Row { name, group: $group, version: $version, plural: $plural, flags: $flags }
                    }
                ),*}
            }
        }
    };
}

kinds! {
    StorageClass: STORAGE, V1, "storageclasses", JUDGED | WATCHED | LISTED;
    CSIDriver: STORAGE, V1, "csidrivers", WATCHED | LISTED;
    CSINode: STORAGE, V1, "csinodes", WATCHED | LISTED;
    CSIStorageCapacity: STORAGE, V1, "csistoragecapacities", NAMESPACED | LISTED;
    VolumeAttributesClass: STORAGE, DISCOVERED, "volumeattributesclasses", LISTED;
    PersistentVolumeClaim: "", V1, "persistentvolumeclaims", NAMESPACED | JUDGED | LISTED;
    PersistentVolume: "", V1, "persistentvolumes", JUDGED | WATCHED | LISTED;
    Namespace: "", V1, "namespaces", WATCHED | LISTED;
    Node: "", V1, "nodes", WATCHED | LISTED;
    ResourceQuota: "", V1, "resourcequotas", NAMESPACED | WATCHED | LISTED;
    LimitRange: "", V1, "limitranges", NAMESPACED | WATCHED | LISTED;
    Secret: "", V1, "secrets", NAMESPACED;
    ConfigMap: "", V1, "configmaps", NAMESPACED;
    Pod: "", V1, "pods", NAMESPACED;
    Deployment: "apps", V1, "deployments", NAMESPACED | JUDGED | WATCHED | LISTED;
    StatefulSet: "apps", V1, "statefulsets", NAMESPACED | JUDGED | WATCHED | LISTED;
    DaemonSet: "apps", V1, "daemonsets", NAMESPACED | JUDGED | WATCHED | LISTED;
    Job: "batch", V1, "jobs", NAMESPACED | JUDGED | WATCHED | LISTED;
    CronJob: "batch", V1, "cronjobs", NAMESPACED | JUDGED | WATCHED | LISTED;
    HorizontalPodAutoscaler: "autoscaling", V1, "horizontalpodautoscalers", NAMESPACED | LISTED;
    VolumeSnapshot: SNAPSHOT, DISCOVERED, "volumesnapshots", NAMESPACED | JUDGED | LISTED;
    VolumeSnapshotClass: SNAPSHOT, DISCOVERED, "volumesnapshotclasses", LISTED;
    VolumeSnapshotContent: SNAPSHOT, DISCOVERED, "volumesnapshotcontents", LISTED;
    CustomResourceDefinition: "apiextensions.k8s.io", V1, "customresourcedefinitions", LISTED;
    MutatingWebhookConfiguration: ADMISSION, V1, "mutatingwebhookconfigurations", 0;
    ValidatingWebhookConfiguration: ADMISSION, V1, "validatingwebhookconfigurations", 0;
    HelmRelease: "helm.toolkit.fluxcd.io", DISCOVERED, "helmreleases", NAMESPACED | JUDGED | WATCHED | LISTED;
    Kustomization: "kustomize.toolkit.fluxcd.io", DISCOVERED, "kustomizations", NAMESPACED | JUDGED | WATCHED | LISTED;
    HelmRepository: SOURCE, DISCOVERED, "helmrepositories", NAMESPACED | LISTED;
    GitRepository: SOURCE, DISCOVERED, "gitrepositories", NAMESPACED | LISTED;
    OCIRepository: SOURCE, DISCOVERED, "ocirepositories", NAMESPACED | LISTED;
    Bucket: SOURCE, DISCOVERED, "buckets", NAMESPACED | LISTED;
    HelmChart: SOURCE, DISCOVERED, "helmcharts", NAMESPACED | LISTED;
    ExternalArtifact: SOURCE, DISCOVERED, "externalartifacts", NAMESPACED | LISTED;
    Application: "argoproj.io", DISCOVERED, "applications", NAMESPACED | UNMODELLED;
    K3sHelmChart as "HelmChart": "helm.cattle.io", DISCOVERED, "helmcharts", NAMESPACED;
    HelmChartConfig: "helm.cattle.io", DISCOVERED, "helmchartconfigs", NAMESPACED | UNMODELLED;
    // A release as Helm records it, in one Secret for each revision.
    HelmRecord as "Helm release": "", V1, "secrets", NAMESPACED;
    // The nodes with one zone label, as the root of an outage.
    Zone: "", V1, "zones", UNMODELLED;
    // Stands for every kind of an operator that is not listed here.
    Custom as "custom resource": "", DISCOVERED, "custom resources", NAMESPACED;
}

impl Kind {
    pub const WORKLOADS: [Self; 6] =
        [Self::Deployment, Self::StatefulSet, Self::DaemonSet, Self::Job, Self::CronJob, Self::Pod];

    pub fn find(group: &str, name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name && kind.group() == group && !kind.has(UNMODELLED))
    }

    /// The kind that a Flux `sourceRef` or `chartRef` names.
    pub fn flux_source(name: &str) -> Option<Self> {
        Self::find(SOURCE, name)
    }

    pub fn watched() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kind| kind.has(WATCHED))
    }

    pub fn listed() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kind| kind.has(LISTED))
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Such as "a Secret" or "an OCIRepository".
    pub fn with_article(self) -> String {
        let name = self.name();
        format!("{} {name}", if name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" })
    }

    pub fn group(self) -> &'static str {
        self.row().group
    }

    /// `None` if a cluster may not have the kind, or may serve it at any version.
    pub fn version(self) -> Option<&'static str> {
        self.row().version
    }

    pub fn plural(self) -> &'static str {
        self.row().plural
    }

    /// Its name in a command.
    pub fn word(self) -> String {
        match self {
            Self::PersistentVolumeClaim => "pvc".into(),
            Self::PersistentVolume => "pv".into(),
            Self::HelmRecord => "release".into(),
            // Other projects have kinds of these names.
            Self::HelmChart | Self::K3sHelmChart | Self::Bucket | Self::Application => {
                format!("{}.{}", self.plural(), self.group())
            }
            _ => self.name().to_lowercase(),
        }
    }

    /// Whether it applies objects again by itself.
    pub fn syncs(self) -> bool {
        matches!(self, Self::Kustomization | Self::HelmRelease | Self::Application | Self::K3sHelmChart)
    }

    pub fn is_namespaced(self) -> bool {
        self.has(NAMESPACED)
    }

    pub fn is_judged(self) -> bool {
        self.has(JUDGED)
    }

    pub fn is_optional(self) -> bool {
        self.version().is_none()
    }

    pub fn is_flux(self) -> bool {
        self.group().ends_with(".toolkit.fluxcd.io")
    }

    fn has(self, flag: u8) -> bool {
        self.row().flags & flag != 0
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

/// If two kinds have the same name, this returns the first.
impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        Self::ALL
            .iter()
            .copied()
            .find(|kind| kind.name() == name)
            .ok_or_else(|| serde::de::Error::custom("unknown kind"))
    }
}

/// The name that the CRD of a kind has by convention.
pub fn crd_name(group: &str, kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies.{group}"),
        _ if kind.ends_with('s') => format!("{kind}es.{group}"),
        _ => format!("{kind}s.{group}"),
    }
}
