# The name of the chart's objects. It does not depend on the release name.
name: storage-gate

# How long Helm and other Go clients are made to retry a PVC without a StorageClass while there is no default class.
# 0 denies the PVC at once. Empty means 5m while the cluster is under an hour old, then 60s.
hold: ""
# The StorageClass to set on PVCs that name none, while the cluster has no default class.
expectedClass: ""
# The configuration file of the server and the audit.
# Its keys are mode, rules, allowIgnoreAnnotation, reconcilers, drivers, makers and images.
# With `allowIgnoreAnnotation: namespaces`, exemptions count only on namespaces and not on other objects.
config: {}

# How long to keep the PV of a deleted PVC, such as 7d, so that `storage-gate restore` can bring it back.
# Empty keeps nothing. Kept disks cost money, and storage-gate gets permission to patch PVs.
keepDeleted: ""
# The maximum total size of the kept PVs of one namespace, such as 500Gi. Empty means no limit.
keepDeletedMaxSize: ""

# What happens while the webhook is down. Ignore blocks nothing. Fail blocks PVCs, StorageClasses and workloads.
failurePolicy: Ignore
timeoutSeconds: 5
# Namespaces that the webhook never checks. kube-system and the release's namespace are always added.
excludedNamespaces: []
# Explain the updates of PersistentVolumes that Kubernetes refuses. Set it to false on GKE Autopilot, which
# rejects a mutating webhook on persistentvolumes.
explainVolumeUpdates: true
# Annotations on both webhook configurations.
webhookAnnotations: {}
# https://HOST:PORT of a server that you run yourself. The chart then creates no pods or Services, even for the audit.
externalUrl: ""

# The audit runs `doctor` at an interval in its own pod, and publishes the findings as Events, metrics and reports.
# It uses the image and the pod settings below, except hostNetwork and the affinity to other pods.
audit:
  enabled: true
  interval: 5m
  resources:
    requests:
      cpu: 10m
      memory: 64Mi
    limits:
      memory: 512Mi

certificates:
  # self: the server keeps its own CA. cert-manager: the chart creates a Certificate. secret: you supply a Secret.
  source: self
  # With cert-manager: your issuer. Empty creates a CA for this release.
  issuerRef: {}
  # With secret: a kubernetes.io/tls Secret, and the PEM of the CA that signed it.
  secretName: ""
  caBundle: ""

image:
  repository: storage-gate
  # Empty means the chart's appVersion.
  tag: ""
  # A digest such as sha256:..., which replaces the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2
resources:
  requests:
    cpu: 10m
    memory: 32Mi
  limits:
    memory: 256Mi
logFormat: json
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}
podLabels: {}
# runAsUser is not set, because OpenShift assigns a user. Elsewhere the image runs as 65532.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault

# For control planes that cannot reach the pod network. You must also change ports.webhook.
hostNetwork: false
# "::" on an IPv6 cluster.
listenAddress: 0.0.0.0
ports:
  # Private GKE clusters let the control plane reach only 443 and 10250.
  # On EKS Fargate the kubelet uses 10250, so choose another port, such as 10260.
  webhook: 10250
  health: 8080
  service: 443

networkPolicy:
  enabled: false
  # Peers that may call the webhook and read metrics. Empty means anyone.
  webhookFrom: []
  metricsFrom: []
  # The only ports that the server may connect to.
  apiServerPorts: [443, 6443, 8443]

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

alerts:
  enabled: false
  labels: {}
  # Names of alerts to leave out.
  skip: []

# A ConfigMap with dashboard.json, for Grafana's sidecar.
dashboard:
  enabled: false
  # Empty means grafana_dashboard: "1".
  labels: {}
  annotations: {}
