{{/* Non-empty on servers that have matchConditions. */}}
{{- define "storage-gate.hasMatchConditions" -}}
{{- if semverCompare ">=1.28.0-0" .Capabilities.KubeVersion.Version }}true{{ end }}
{{- end }}

{{- define "storage-gate.webhookMetadata" -}}
{{ include "storage-gate.clusterMetadata" . }}
{{- $annotations := deepCopy (.Values.webhookAnnotations | default dict) }}
{{- if eq .Values.certificates.source "cert-manager" }}
{{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace .Values.name) }}
{{- end }}
{{- /* `storage-gate volumes` reads these. */}}
{{- with include "storage-gate.keepDeleted" . }}
{{- $_ := set $annotations "storage-gate.dev/keep-deleted" . }}
{{- with $.Values.keepDeletedMaxSize }}
{{- $_ := set $annotations "storage-gate.dev/keep-deleted-max-size" . }}
{{- end }}
{{- end }}
{{- with $annotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/*
What all webhook entries share. Takes root and path, and optionally failurePolicy, longestWait in seconds, and
defaultClassLabel (Exists or DoesNotExist) to select namespaces by that label.
caBundle is left out unless the user gives it, so that the field has one owner.
*/}}
{{- define "storage-gate.webhook" -}}
{{- $values := .root.Values -}}
admissionReviewVersions: [v1]
sideEffects: NoneOnDryRun
failurePolicy: {{ .failurePolicy | default $values.failurePolicy }}
timeoutSeconds: {{ min $values.timeoutSeconds (.longestWait | default 30) }}
clientConfig:
  {{- if $values.externalUrl }}
  url: {{ print (trimSuffix "/" $values.externalUrl) .path | quote }}
  {{- else }}
  service:
    namespace: {{ .root.Release.Namespace | quote }}
    name: {{ $values.name | quote }}
    port: {{ $values.ports.service }}
    path: {{ .path }}
  {{- end }}
  {{- with $values.certificates.caBundle }}
  caBundle: {{ b64enc . }}
  {{- end }}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: {{ include "storage-gate.excludedNamespaces" .root }}
    {{- with .defaultClassLabel }}
    - key: storage-gate.dev/default-class
      operator: {{ . }}
    {{- end }}
{{- end }}

{{- define "storage-gate.claimRule" -}}
- apiGroups: [""]
  apiVersions: [v1]
  resources: [persistentvolumeclaims]
  operations: [CREATE]
{{- end }}

{{- define "storage-gate.helmReleaseRule" -}}
- apiGroups: [helm.toolkit.fluxcd.io]
  apiVersions: [v2, v2beta2, v2beta1]
  resources: [helmreleases]
  operations: [CREATE, UPDATE]
{{- end }}
