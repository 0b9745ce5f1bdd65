{{- if and .Values.config (not .Values.externalUrl) -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "storage-gate.config" . | nindent 4 }}
{{- end }}
