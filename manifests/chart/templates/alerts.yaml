{{- if .Values.alerts.enabled -}}
{{- $selector := printf "job=%q,namespace=%q" .Values.name .Release.Namespace -}}
{{- $auditJob := printf "job=\"%s-audit\"" .Values.name -}}
{{- $rules := dict -}}
{{- $skip := .Values.alerts.skip | default list -}}
{{- range .Files.Get "alerts.yaml" | replace "SELECTOR" $selector | fromYamlArray -}}
{{- $_ := set $rules .alert . -}}
{{- end -}}
{{- range .Files.Get "audit-alerts.yaml" | replace "JOB" $auditJob | fromYamlArray -}}
{{- $_ := set $rules .alert . -}}
{{- if not (include "storage-gate.audit.runs" $) -}}
{{- $skip = append $skip .alert -}}
{{- end -}}
{{- end -}}
{{- if not (include "storage-gate.keepDeleted" .) -}}
{{- $skip = append $skip "StorageGateVolumeNotKept" -}}
{{- end -}}
{{- range $skip -}}
{{- if not (hasKey $rules .) -}}
{{- fail (printf "alerts.skip: %s is not one of %s" . (keys $rules | sortAlpha | join ", ")) -}}
{{- end -}}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
    {{- with .Values.alerts.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: {{ .Values.name | quote }}
      rules:
        {{- range $name, $rule := $rules }}
        {{- if not (has $name $skip) }}
        {{- list $rule | toYaml | nindent 8 }}
        {{- end }}
        {{- end }}
{{- end }}
