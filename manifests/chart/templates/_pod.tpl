{{/* What the pods of the server and of the audit share. */}}

{{- define "storage-gate.podAnnotations" -}}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- if .Values.config }}
{{- /* The configuration is read once, so a change must replace the pods. */}}
{{- $_ := set $annotations "checksum/config" (include "storage-gate.config" . | sha256sum) }}
{{- end }}
{{- toYaml $annotations }}
{{- end }}

{{- define "storage-gate.nodeSelector" -}}
{{- merge (deepCopy (.Values.nodeSelector | default dict)) (dict "kubernetes.io/os" "linux") | toYaml }}
{{- end }}

{{- define "storage-gate.podSettings" -}}
securityContext:
  {{- toYaml .Values.podSecurityContext | nindent 2 }}
nodeSelector:
  {{- include "storage-gate.nodeSelector" . | nindent 2 }}
{{- range $key := list "imagePullSecrets" "priorityClassName" "tolerations" }}
{{- with get $.Values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "storage-gate.containerSettings" -}}
readinessProbe:
  httpGet: {path: /readyz, port: health}
  periodSeconds: 2
  timeoutSeconds: 2
livenessProbe:
  httpGet: {path: /livez, port: health}
  timeoutSeconds: 5
  failureThreshold: 6
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{- define "storage-gate.metricsIngress" -}}
- ports: [{port: {{ .Values.ports.health }}, protocol: TCP}]
  {{- with .Values.networkPolicy.metricsFrom }}
  from: {{ toJson . }}
  {{- end }}
{{- end }}

{{- define "storage-gate.apiServerEgress" -}}
- ports:
    {{- range .Values.networkPolicy.apiServerPorts }}
    - {port: {{ . }}, protocol: TCP}
    {{- end }}
{{- end }}
