{{- define "storage-gate.selector" -}}
app.kubernetes.io/name: storage-gate
app.kubernetes.io/instance: {{ .Values.name | quote }}
{{- end }}

{{- define "storage-gate.labels" -}}
{{ include "storage-gate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Ends with the labels, so that a template can add its own. */}}
{{- define "storage-gate.clusterMetadata" -}}
name: {{ .Values.name | quote }}
labels:
  {{- include "storage-gate.labels" . | nindent 2 }}
{{- end }}

{{- define "storage-gate.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
{{ include "storage-gate.clusterMetadata" . }}
{{- end }}

{{- define "storage-gate.image" -}}
{{- with .Values.image }}
{{- if .digest }}{{ .repository }}@{{ .digest }}
{{- else }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}
{{- end }}
{{- end }}
{{- end }}

{{- define "storage-gate.listenHost" -}}
{{- $address := .Values.listenAddress }}
{{- if contains ":" $address }}[{{ $address }}]{{ else }}{{ $address }}{{ end }}
{{- end }}

{{/* The keepDeleted period; empty when nothing is kept. */}}
{{- define "storage-gate.keepDeleted" -}}
{{- $period := .Values.keepDeleted | default "" | toString }}
{{- if regexMatch "[1-9]" $period }}{{ $period }}{{ end }}
{{- end }}

{{/* The Secret to mount; empty when the server keeps its own CA. */}}
{{- define "storage-gate.tlsSecret" -}}
{{- if eq .Values.certificates.source "cert-manager" }}{{ .Values.name }}-tls
{{- else if eq .Values.certificates.source "secret" }}{{ .Values.certificates.secretName }}
{{- end }}
{{- end }}

{{/* Helm reads an unquoted `off` as false, so it is turned back here. */}}
{{- define "storage-gate.config" -}}
{{- $config := deepCopy .Values.config }}
{{- range $rule, $action := $config.rules }}
{{- $_ := set $config.rules $rule ($action | default "off") }}
{{- end }}
{{- toYaml $config }}
{{- end }}

{{/* The built-in exclusions keep the webhook from blocking its own repair, so no value removes them. */}}
{{- define "storage-gate.excludedNamespaces" -}}
{{- concat (list "kube-system" .Release.Namespace) (.Values.excludedNamespaces | default list) | uniq | toJson }}
{{- end }}
