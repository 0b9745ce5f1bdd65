{{- if not .Values.externalUrl -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "storage-gate.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: {{ .Values.ports.service }}, targetPort: webhook, protocol: TCP}
    - {name: health, port: {{ .Values.ports.health }}, targetPort: health, protocol: TCP}
{{- end }}
