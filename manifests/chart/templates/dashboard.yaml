{{- if .Values.dashboard.enabled -}}
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ .Values.name }}-dashboard
  labels:
    {{- include "storage-gate.labels" . | nindent 4 }}
    {{- .Values.dashboard.labels | default (dict "grafana_dashboard" "1") | toYaml | nindent 4 }}
  {{- with .Values.dashboard.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ .Values.name }}.json: |
    {{- .Files.Get "dashboard.json" | replace `job=\"storage-gate` (print `job=\"` .Values.name) | trim | nindent 4 }}
{{- end }}
