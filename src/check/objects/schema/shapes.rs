//! The fields of StorageClasses, PVCs, PVs, pods, HelmReleases and Kustomizations, as the API server knows them.

use super::constraints::{self, Constraint};
use super::syntax::{self, Syntax};
use crate::model::Kind;

pub enum Shape {
    Any,
    Text,
    Bool,
    /// A whole number from zero up.
    Count,
    FileMode,
    /// Text of this form.
    Form(&'static Syntax),
    /// A class's name, or `""`.
    ClassName,
    /// A quantity above zero.
    Size,
    Quantity,
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    /// Any keys, with values of this shape.
    Map(&'static Shape),
    /// The same, with keys of this form.
    Keyed(&'static Syntax, &'static Shape),
    Fields(&'static [(&'static str, Shape)]),
    /// Some of a map's fields. Another key is a mistake only if it nearly matches one of them, or is in `Strays`.
    Open(&'static [(&'static str, Shape)], &'static Strays),
    /// A map that must have these fields.
    Needs(&'static [&'static str], &'static Shape),
    Meets(Constraint, &'static Shape),
}

/// Keys that are often put at the wrong level, and where they belong.
pub type Strays = [(&'static [&'static str], &'static str)];

use Shape::{
    Any, Bool, ClassName, Count, Fields, FileMode, Form, Keyed, List, Map, Meets, Needs, OneOf, Open, Quantity, Size,
    Text,
};

const NAME: Shape = Form(&syntax::NAME);
const DURATION: Shape = Form(&syntax::DURATION);
const DIRECT_PATH: Shape = Form(&syntax::DIRECT_PATH);
const LABEL_KEY: Shape = Form(&syntax::LABEL_KEY);
const LABEL_VALUE: Shape = Form(&syntax::LABEL_VALUE);
const LABELS: Shape = Keyed(&syntax::LABEL_KEY, &LABEL_VALUE);
const STRINGS: Shape = Map(&Text);

const METADATA: Shape = Fields(&[
    ("name", NAME),
    ("generateName", Text),
    ("namespace", Text),
    ("labels", LABELS),
    ("annotations", Keyed(&syntax::ANNOTATION_KEY, &Text)),
    ("finalizers", List(&Form(&syntax::FINALIZER))),
    ("ownerReferences", Any),
    ("managedFields", Any),
    ("uid", Any),
    ("resourceVersion", Any),
    ("generation", Any),
    ("selfLink", Any),
    ("clusterName", Any),
    ("creationTimestamp", Any),
    ("deletionTimestamp", Any),
    ("deletionGracePeriodSeconds", Any),
]);

pub const CLASS: Shape = Fields(&[
    ("apiVersion", Any),
    ("kind", Any),
    ("metadata", METADATA),
    ("provisioner", Form(&syntax::PROVISIONER)),
    ("parameters", Meets(constraints::has_no_empty_key, &STRINGS)),
    ("reclaimPolicy", OneOf(&["Delete", "Retain", ""])),
    ("volumeBindingMode", OneOf(&["Immediate", "WaitForFirstConsumer"])),
    ("allowVolumeExpansion", Bool),
    ("mountOptions", List(&Text)),
    ("allowedTopologies", Meets(constraints::items_differ, &List(&TOPOLOGY_TERM))),
]);

const TOPOLOGY_TERM: Shape = Needs(
    &["matchLabelExpressions"],
    &Fields(&[("matchLabelExpressions", Meets(constraints::keys_differ, &List(&TOPOLOGY_LABEL)))]),
);

const TOPOLOGY_LABEL: Shape = Needs(
    &["key", "values"],
    &Fields(&[("key", LABEL_KEY), ("values", Meets(constraints::items_differ, &List(&Text)))]),
);

macro_rules! expressions {
    ($key:expr, $operators:expr, $value:expr) => {
        List(&Meets(
            constraints::values_fit_operator,
            &Needs(
                &["key", "operator"],
                &Fields(&[("key", $key), ("operator", OneOf(&$operators)), ("values", List(&$value))]),
            ),
        ))
    };
}

const LABEL_EXPRESSIONS: Shape = expressions!(LABEL_KEY, ["In", "NotIn", "Exists", "DoesNotExist"], LABEL_VALUE);

const ACCESS_MODES: Shape = Meets(
    constraints::single_pod_mode_is_alone,
    &List(&OneOf(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])),
);

const CLAIM_SPEC: Shape = Fields(&[
    ("accessModes", ACCESS_MODES),
    ("resources", Fields(&[("requests", Fields(&[("storage", Size)])), ("limits", Map(&Quantity)), ("claims", Any)])),
    ("storageClassName", ClassName),
    ("volumeMode", OneOf(&["Filesystem", "Block"])),
    ("volumeName", Text),
    ("volumeAttributesClassName", ClassName),
    ("selector", Fields(&[("matchLabels", LABELS), ("matchExpressions", LABEL_EXPRESSIONS)])),
    ("dataSource", Fields(&[("apiGroup", Text), ("kind", Text), ("name", Text)])),
    ("dataSourceRef", Fields(&[("apiGroup", Text), ("kind", Text), ("name", Text), ("namespace", Text)])),
]);

pub const CLAIM: Shape =
    Fields(&[("apiVersion", Any), ("kind", Any), ("metadata", METADATA), ("spec", CLAIM_SPEC), ("status", Any)]);

const SECRET_REF: Shape =
    Needs(&["name", "namespace"], &Fields(&[("name", NAME), ("namespace", Form(&syntax::NAMESPACE))]));

const CSI: Shape = Fields(&[
    ("driver", Form(&syntax::DRIVER)),
    ("volumeHandle", Text),
    ("fsType", Text),
    ("readOnly", Bool),
    ("volumeAttributes", STRINGS),
    ("controllerPublishSecretRef", SECRET_REF),
    ("controllerExpandSecretRef", SECRET_REF),
    // The API server does not validate this one.
    ("nodeStageSecretRef", Fields(&[("name", Text), ("namespace", Text)])),
    ("nodePublishSecretRef", SECRET_REF),
    ("nodeExpandSecretRef", SECRET_REF),
]);

const NODE_TERMS: Shape = List(&Fields(&[
    ("matchExpressions", expressions!(LABEL_KEY, ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"], LABEL_VALUE)),
    ("matchFields", expressions!(OneOf(&["metadata.name"]), ["In", "NotIn"], NAME)),
]));

const NODE_SELECTOR: Shape = Needs(&["nodeSelectorTerms"], &Fields(&[("nodeSelectorTerms", NODE_TERMS)]));

const CLAIM_REF: Shape = Fields(&[
    ("name", Text),
    ("namespace", Text),
    ("apiVersion", Text),
    ("kind", Text),
    ("uid", Text),
    ("resourceVersion", Text),
    ("fieldPath", Text),
]);

#[rustfmt::skip]
const VOLUME_SPEC: Shape = Fields(&[
    ("capacity", Meets(constraints::has_only_storage, &Fields(&[("storage", Size)]))),
    ("accessModes", ACCESS_MODES),
    ("persistentVolumeReclaimPolicy", OneOf(&["Delete", "Retain", "Recycle", ""])),
    ("storageClassName", ClassName),
    ("volumeMode", OneOf(&["Filesystem", "Block"])),
    ("volumeAttributesClassName", ClassName),
    ("mountOptions", List(&Text)),
    ("claimRef", CLAIM_REF),
    ("nodeAffinity", Needs(&["required"], &Fields(&[("required", NODE_SELECTOR)]))),
    ("csi", CSI),
    ("nfs", Fields(&[("server", Text), ("path", Form(&syntax::ABSOLUTE_PATH)), ("readOnly", Bool)])),
    ("hostPath", Fields(&[("path", DIRECT_PATH), ("type", HOST_PATH_TYPE)])),
    ("local", Fields(&[("path", DIRECT_PATH), ("fsType", Text)])),
    ("awsElasticBlockStore", Any), ("azureDisk", Any), ("azureFile", Any), ("cephfs", Any), ("cinder", Any),
    ("fc", Any), ("flexVolume", Any), ("flocker", Any), ("gcePersistentDisk", Any), ("glusterfs", Any),
    ("iscsi", Any), ("photonPersistentDisk", Any), ("portworxVolume", Any), ("quobyte", Any), ("rbd", Any),
    ("scaleIO", Any), ("storageos", Any), ("vsphereVolume", Any),
]);

pub const VOLUME: Shape =
    Fields(&[("apiVersion", Any), ("kind", Any), ("metadata", METADATA), ("spec", VOLUME_SPEC), ("status", Any)]);

const POD_STRAYS: &Strays = &[
    (&["volumes"], "in the pod's spec, beside containers"),
    (&["volumeMounts", "volumeDevices"], "in a container"),
    (&["volumeClaimTemplates"], "in the spec of a StatefulSet, beside template"),
    (&["mountPath", "subPath"], "in an entry of a container's volumeMounts"),
    (&["persistentVolumeClaim", "emptyDir", "hostPath", "configMap", "secret"], "in an entry of the pod's volumes"),
    (&["claimName"], "under a volume's persistentVolumeClaim"),
    (&["secretName"], "under a volume's secret"),
    (&["defaultMode", "items", "optional"], "under a volume's secret or configMap"),
    (&["medium", "sizeLimit"], "under a volume's emptyDir"),
    (&["path", "server"], "under a volume's nfs or hostPath"),
    (&["readOnly"], "in an entry of a container's volumeMounts"),
    (&["storageClassName", "accessModes"], "in the spec of the PVC"),
];

const fn pod_part(fields: &'static [(&'static str, Shape)]) -> Shape {
    Open(fields, POD_STRAYS)
}

const HOST_PATH_TYPE: Shape =
    OneOf(&["Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice", ""]);

const FILES: Shape = List(&Needs(
    &["key", "path"],
    &Open(&[("key", Text), ("path", Form(&syntax::FILE_IN_VOLUME)), ("mode", FileMode)], &[]),
));

const INLINE_CSI: Shape = pod_part(&[
    ("driver", Form(&syntax::DRIVER)),
    ("readOnly", Bool),
    ("volumeAttributes", STRINGS),
    ("nodePublishSecretRef", Needs(&["name"], &Fields(&[("name", NAME)]))),
]);

const POD_VOLUME: Shape = pod_part(&[
    ("name", Text),
    ("persistentVolumeClaim", pod_part(&[("claimName", Text), ("readOnly", Bool)])),
    ("ephemeral", Needs(&["volumeClaimTemplate"], &pod_part(&[("volumeClaimTemplate", Any)]))),
    ("secret", pod_part(&[("secretName", Text), ("items", FILES), ("defaultMode", FileMode), ("optional", Bool)])),
    ("configMap", pod_part(&[("name", Text), ("items", FILES), ("defaultMode", FileMode), ("optional", Bool)])),
    ("emptyDir", pod_part(&[("medium", Text), ("sizeLimit", Meets(constraints::is_not_negative, &Quantity))])),
    ("hostPath", pod_part(&[("path", DIRECT_PATH), ("type", HOST_PATH_TYPE)])),
    ("nfs", pod_part(&[("server", Text), ("path", Form(&syntax::ABSOLUTE_PATH)), ("readOnly", Bool)])),
    ("csi", INLINE_CSI),
    ("projected", Open(&[("defaultMode", FileMode)], &[])),
]);

const MOUNT: Shape = pod_part(&[
    ("name", Text),
    ("mountPath", Text),
    ("subPath", Text),
    ("subPathExpr", Text),
    ("readOnly", Bool),
    ("mountPropagation", OneOf(&["None", "HostToContainer", "Bidirectional"])),
    ("recursiveReadOnly", OneOf(&["Disabled", "IfPossible", "Enabled"])),
]);

const DEVICE: Shape = pod_part(&[("name", Text), ("devicePath", DIRECT_PATH)]);
const CONTAINER: Shape = pod_part(&[
    ("volumeMounts", List(&Meets(constraints::recursive_mount_is_read_only, &MOUNT))),
    ("volumeDevices", List(&DEVICE)),
]);
const POD_SPEC: Shape = pod_part(&[
    ("volumes", List(&POD_VOLUME)),
    ("initContainers", List(&CONTAINER)),
    ("containers", List(&CONTAINER)),
    ("nodeSelector", LABELS),
]);
const POD_TEMPLATE: Shape = pod_part(&[("spec", POD_SPEC)]);
const JOB_SPEC: Shape =
    pod_part(&[("template", POD_TEMPLATE), ("parallelism", Count), ("completions", Count), ("suspend", Bool)]);
const RETENTION: Shape = OneOf(&["Retain", "Delete", ""]);

const STATEFUL_SET_SPEC: Shape = pod_part(&[
    ("template", POD_TEMPLATE),
    ("replicas", Count),
    ("volumeClaimTemplates", List(&Any)),
    ("persistentVolumeClaimRetentionPolicy", Fields(&[("whenDeleted", RETENTION), ("whenScaled", RETENTION)])),
]);

pub fn workload_spec(kind: Kind) -> &'static Shape {
    match kind {
        Kind::Pod => &POD_SPEC,
        Kind::Deployment => &const { pod_part(&[("template", POD_TEMPLATE), ("replicas", Count)]) },
        Kind::StatefulSet => &STATEFUL_SET_SPEC,
        Kind::Job => &JOB_SPEC,
        Kind::CronJob => {
            &const { pod_part(&[("jobTemplate", Open(&[("spec", JOB_SPEC)], POD_STRAYS)), ("suspend", Bool)]) }
        }
        _ => &const { pod_part(&[("template", POD_TEMPLATE)]) },
    }
}

const RELEASE_STRAYS: &Strays = &[
    (&["version", "sourceRef", "valuesFiles"], "under spec.chart.spec"),
    (&["values", "valuesFrom", "releaseName", "targetNamespace", "dependsOn", "install"], "directly under spec"),
    (&["createNamespace"], "under spec.install"),
    (&["remediation"], "under spec.install or spec.upgrade"),
    (&["retries"], "under remediation"),
];

const fn release_part(fields: &'static [(&'static str, Shape)]) -> Shape {
    Open(fields, RELEASE_STRAYS)
}

const CHART_SPEC: Shape = release_part(&[
    ("chart", Text),
    ("version", Text),
    ("interval", DURATION),
    ("reconcileStrategy", OneOf(&["ChartVersion", "Revision"])),
    ("sourceRef", release_part(&[("kind", OneOf(&["HelmRepository", "GitRepository", "Bucket"])), ("name", Text)])),
    ("valuesFile", Any),
    ("valuesFiles", Any),
]);

const CRDS: Shape = OneOf(&["Skip", "Create", "CreateReplace"]);
const REMEDIATION: Shape = release_part(&[("retries", Any), ("strategy", OneOf(&["rollback", "uninstall"]))]);

pub const RELEASE_SPEC: Shape = release_part(&[
    ("chart", release_part(&[("spec", CHART_SPEC)])),
    ("chartRef", release_part(&[("kind", OneOf(&["OCIRepository", "HelmChart", "ExternalArtifact"])), ("name", Text)])),
    ("interval", DURATION),
    ("timeout", DURATION),
    ("releaseName", Text),
    ("targetNamespace", Text),
    ("storageNamespace", Text),
    ("dependsOn", Any),
    ("values", Any),
    (
        "valuesFrom",
        List(&release_part(&[("kind", OneOf(&["ConfigMap", "Secret"])), ("name", Text), ("valuesKey", Text)])),
    ),
    ("install", release_part(&[("createNamespace", Bool), ("crds", CRDS), ("remediation", REMEDIATION)])),
    ("upgrade", release_part(&[("crds", CRDS), ("remediation", REMEDIATION)])),
    ("uninstall", Any),
]);

const fn kustomization_part(fields: &'static [(&'static str, Shape)]) -> Shape {
    Open(fields, &[(&["substitute", "substituteFrom"], "under spec.postBuild")])
}

const SOURCE_KIND: Shape = OneOf(&["GitRepository", "OCIRepository", "Bucket", "ExternalArtifact"]);
const SUBSTITUTE_FROM: Shape = kustomization_part(&[("kind", OneOf(&["ConfigMap", "Secret"])), ("name", Text)]);

pub const KUSTOMIZATION_SPEC: Shape = kustomization_part(&[
    ("sourceRef", kustomization_part(&[("kind", SOURCE_KIND), ("name", Text), ("namespace", Text)])),
    ("path", Text),
    ("interval", DURATION),
    ("retryInterval", DURATION),
    ("timeout", DURATION),
    ("prune", Bool),
    ("wait", Bool),
    ("targetNamespace", Text),
    ("dependsOn", Any),
    ("healthChecks", Any),
    ("components", List(&Text)),
    ("postBuild", kustomization_part(&[("substitute", STRINGS), ("substituteFrom", List(&SUBSTITUTE_FROM))])),
]);

impl Shape {
    /// The shape without its `Needs` and `Meets` wrappers.
    pub fn plain(&self) -> &Self {
        if let Needs(_, shape) | Meets(_, shape) = self { shape.plain() } else { self }
    }

    /// The type, as [`crate::yaml::Node::type_name`] words it.
    pub fn type_name(&self) -> &'static str {
        match self.plain() {
            Bool => "a boolean",
            Count | FileMode => "a number",
            List(_) => "a list",
            Map(_) | Keyed(..) | Fields(_) | Open(..) => "a map",
            _ => "a string",
        }
    }

    pub fn fields(&self) -> &'static [(&'static str, Shape)] {
        if let Fields(fields) | Open(fields, _) = self.plain() { fields } else { &[] }
    }

    /// The keys that lead to the shallowest field of this name.
    pub fn home_of(&self, key: &str) -> Option<Vec<&'static str>> {
        self.home_outside(&[], key)
    }

    /// The same, without looking inside the fields `unused`.
    pub fn home_outside(&self, unused: &[&str], key: &str) -> Option<Vec<&'static str>> {
        let fields = self.fields().iter().filter(|(name, _)| *name == key || !unused.contains(name));
        let homes = fields.filter_map(|(name, shape)| {
            let below = if *name == key { Vec::new() } else { shape.home_outside(unused, key)? };
            Some([vec![*name], below].concat())
        });
        homes.min_by_key(Vec::len)
    }
}
