# The name of every object, whatever the release is called.
name: storage-gate

# How long a class-less claim waits for a default class. 0 denies at once.
# Empty: 5m while the cluster is under an hour old, then 60s.
hold: ""
# The class that class-less claims get while there is no default.
expectedClass: ""
# The configuration file of the server and the audit: mode, rules, allowIgnoreAnnotation, reconcilers, drivers, makers, images.
# `allowIgnoreAnnotation: namespaces` honours exemptions on namespaces, and none on other objects.
config: {}

# How long the volume of a deleted PVC is kept, such as 7d, so that `storage-gate restore` can bring it back.
# Empty keeps nothing. Kept disks cost money, and the gate gets the right to patch PersistentVolumes.
keepDeleted: ""
# The most that is kept for one namespace, such as 500Gi. Empty means no limit.
keepDeletedMaxSize: ""

# Ignore: an outage of the gate blocks nothing. Fail: it blocks claims, classes and workloads.
failurePolicy: Ignore
timeoutSeconds: 5
# Never sent to the gate. kube-system and the release's namespace are always added.
excludedNamespaces: []
# Explain the updates of PersistentVolumes that Kubernetes refuses. Set it to false on GKE Autopilot, which
# rejects a mutating webhook on persistentvolumes.
explainVolumeUpdates: true
# Annotations on both webhook configurations.
webhookAnnotations: {}
# https://HOST:PORT of a server that you run yourself. Leaves all pods and Services out, the audit's too.
externalUrl: ""

# `doctor` on a timer, in a pod of its own. It leaves what is stuck as Events, gauges and reports.
# It shares the image and the pod settings below, except hostNetwork and the affinity to other pods.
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
  # self: the server keeps its own CA. cert-manager: a Certificate. secret: your own.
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
  # sha256:...; takes the place of the tag.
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
# It names no user, as OpenShift assigns one. Elsewhere the image runs as 65532.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault

# For control planes that cannot reach the pod network. Needs another ports.webhook.
hostNetwork: false
# "::" on an IPv6 cluster.
listenAddress: 0.0.0.0
ports:
  # Private GKE clusters let the control plane reach only 443 and 10250.
  # On EKS Fargate the kubelet holds 10250: use another, such as 10260.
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
