{{- if and .Values.serviceMonitor.enabled (include "storage-gate.audit.runs" .) -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "storage-gate.audit.metadata" . | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "storage-gate.audit.selector" . | nindent 6 }}
  endpoints:
    - port: health
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      # Keep each problem's `namespace` label. Prometheus would replace it with the namespace of the audit's pod.
      honorLabels: true
{{- end }}
