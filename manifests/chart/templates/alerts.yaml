{{- if .Values.alerts.enabled -}}
{{- $selector := printf "job=%q,namespace=%q" .Values.name .Release.Namespace -}}
{{- $rules := dict -}}
{{- range .Files.Get "alerts.yaml" | replace "SELECTOR" $selector | fromYamlArray -}}
{{- $_ := set $rules .alert . -}}
{{- end -}}
{{- range .Values.alerts.skip -}}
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
        {{- if not (has $name $.Values.alerts.skip) }}
        {{- list $rule | toYaml | nindent 8 }}
        {{- end }}
        {{- end }}
{{- end }}
