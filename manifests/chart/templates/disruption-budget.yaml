{{- if not .Values.externalUrl -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
spec:
  # Unlike minAvailable, this lets a node drain when there is one replica.
  maxUnavailable: 1
  {{- if semverCompare ">=1.27.0-0" .Capabilities.KubeVersion.Version }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  {{- end }}
  selector:
    matchLabels:
      {{- include "storage-gate.selector" . | nindent 6 }}
{{- end }}
