{{- /* Combinations of values that cannot work. values.schema.json checks each value alone. */}}
{{- $ports := .Values.ports }}
{{- $certificates := .Values.certificates }}

{{- if and .Values.hostNetwork (has 10250 (list (int $ports.webhook) (int $ports.health))) }}
{{- fail "hostNetwork cannot use port 10250, which the kubelet uses: set ports.webhook and ports.health to ports that are free on the nodes" }}
{{- end }}
{{- if and (hasKey (.Values.podLabels | default dict) "eks.amazonaws.com/fargate-profile") (has 10250 (list (int $ports.webhook) (int $ports.health))) }}
{{- fail "a pod on EKS Fargate cannot use port 10250, which its kubelet uses: set ports.webhook=10260" }}
{{- end }}
{{- if has (int $ports.health) (list (int $ports.webhook) (int $ports.service)) }}
{{- fail "ports.health must differ from ports.webhook and ports.service" }}
{{- end }}
{{- if and .Values.hostNetwork .Values.networkPolicy.enabled }}
{{- fail "a NetworkPolicy does not apply to hostNetwork pods: turn off hostNetwork or networkPolicy.enabled" }}
{{- end }}

{{- with .Values.keepDeleted }}
{{- if not (regexMatch "^(0|([0-9]{1,8}[smhdw])+)$" (toString .)) }}
{{- fail (printf "keepDeleted: %q is not a duration: write it as 7d or 12h" (toString .)) }}
{{- end }}
{{- end }}
{{- with .Values.keepDeletedMaxSize }}
{{- if not (regexMatch "^([1-9][0-9]*([.][0-9]+)?|0[.][0-9]*[1-9])[MGTP]i?$" .) }}
{{- fail (printf "keepDeletedMaxSize: %q is not a size: write it as 500Gi or 2Ti" .) }}
{{- end }}
{{- end }}

{{- if eq $certificates.source "secret" }}
{{- if not (or $certificates.secretName .Values.externalUrl) }}
{{- fail "certificates.source=secret needs certificates.secretName" }}
{{- end }}
{{- if contains "PRIVATE KEY" ($certificates.caBundle | default "") }}
{{- fail "certificates.caBundle contains a private key: give only the CA's certificate" }}
{{- end }}
{{- if not (contains "-----BEGIN CERTIFICATE-----" ($certificates.caBundle | default "")) }}
{{- fail "certificates.source=secret needs certificates.caBundle as PEM, not base64: --set-file certificates.caBundle=ca.crt" }}
{{- end }}
{{- else if or $certificates.secretName $certificates.caBundle }}
{{- fail "certificates.secretName and certificates.caBundle need certificates.source=secret" }}
{{- end }}
{{- if and $certificates.issuerRef (ne $certificates.source "cert-manager") }}
{{- fail "certificates.issuerRef needs certificates.source=cert-manager" }}
{{- end }}

{{- if .Values.externalUrl }}
{{- if or (eq $certificates.source "cert-manager") .Values.networkPolicy.enabled .Values.serviceMonitor.enabled }}
{{- fail "with externalUrl the chart creates no pods, so it cannot use cert-manager, networkPolicy or serviceMonitor" }}
{{- end }}
{{- end }}

{{- range $label, $_ := include "storage-gate.labels" . | fromYaml }}
{{- if hasKey ($.Values.podLabels | default dict) $label }}
{{- fail (printf "podLabels cannot set %s, which the chart sets" $label) }}
{{- end }}
{{- end }}
