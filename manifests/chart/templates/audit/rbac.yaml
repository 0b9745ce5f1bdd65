{{- if include "storage-gate.audit.enabled" . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "storage-gate.audit.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "storage-gate.audit.clusterMetadata" . | nindent 2 }}
rules:
  # What `doctor` reads, except Secrets and ConfigMaps.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, persistentvolumes, pods, events, namespaces, nodes, resourcequotas, limitranges]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses, csidrivers, csinodes, csistoragecapacities, volumeattributesclasses, volumeattachments]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshots, volumesnapshotclasses, volumesnapshotcontents]
    verbs: [list]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [list]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [list]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [helmrepositories, gitrepositories, ocirepositories, buckets, helmcharts, externalartifacts]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [list]
  - apiGroups: [helm.cattle.io]
    resources: [helmcharts, helmchartconfigs]
    verbs: [list]
  # RBAC cannot narrow these to the audit's own Events.
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [list, create, patch, delete]
  # With a name, `create` allows only a server-side apply of that report, and other tools' reports are out of reach.
  - apiGroups: [openreports.io]
    resources: [reports, clusterreports]
    resourceNames: [storage-gate]
    verbs: [list, create, patch, delete]
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports, clusterpolicyreports]
    resourceNames: [storage-gate]
    verbs: [list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "storage-gate.audit.clusterMetadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ .Values.name }}-audit
subjects:
  - kind: ServiceAccount
    namespace: {{ .Release.Namespace | quote }}
    name: {{ .Values.name }}-audit
{{- end }}
