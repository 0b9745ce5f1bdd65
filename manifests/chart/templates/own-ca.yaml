{{- if eq .Values.certificates.source "self" -}}
# The server fills this in. It is shipped so that an uninstall removes it.
apiVersion: v1
kind: Secret
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ .Values.name }}-certs
  labels:
    {{- include "storage-gate.labels" . | nindent 4 }}
type: Opaque
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
rules:
  # With a name, `create` allows only a server-side apply of that one Secret.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ .Values.name }}-certs]
    verbs: [get, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ .Values.name | quote }}
subjects:
  - kind: ServiceAccount
    namespace: {{ .Release.Namespace | quote }}
    name: {{ .Values.name | quote }}
{{- end }}
