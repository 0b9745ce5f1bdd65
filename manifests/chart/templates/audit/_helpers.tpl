{{/*
Non-empty if the audit is on. Helm renders this folder first, so this is also where values that are too old are
refused, before a template trips over them.
*/}}
{{- define "storage-gate.audit.enabled" -}}
{{- $audit := .Values.audit | default dict }}
{{- if not (and (hasKey $audit "enabled") $audit.interval .Values.dashboard) }}
{{- fail "the defaults of audit and dashboard are missing, as after --reuse-values on a release that began with 0.1.0. Upgrade once without that flag: save your own values with `helm get values RELEASE -o yaml`, and pass the file to --values" }}
{{- end }}
{{- if $audit.enabled }}true{{ end }}
{{- end }}

{{/* Non-empty if the chart runs the audit's pod. */}}
{{- define "storage-gate.audit.runs" -}}
{{- if and (include "storage-gate.audit.enabled" .) (not .Values.externalUrl) }}true{{ end }}
{{- end }}

{{/* The name differs from the server's, so that none of the server's selectors matches. */}}
{{- define "storage-gate.audit.selector" -}}
app.kubernetes.io/name: storage-gate-audit
app.kubernetes.io/instance: {{ .Values.name | quote }}
{{- end }}

{{- define "storage-gate.audit.labels" -}}
{{ include "storage-gate.audit.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Ends with the labels, so that a template can add its own. */}}
{{- define "storage-gate.audit.clusterMetadata" -}}
name: {{ .Values.name }}-audit
labels:
  {{- include "storage-gate.audit.labels" . | nindent 2 }}
{{- end }}

{{- define "storage-gate.audit.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
{{ include "storage-gate.audit.clusterMetadata" . }}
{{- end }}
