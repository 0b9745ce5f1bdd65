{{- if eq .Values.certificates.source "cert-manager" -}}
{{- $name := .Values.name -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "storage-gate.metadata" . | nindent 2 }}
spec:
  secretName: {{ include "storage-gate.tlsSecret" . }}
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ .Values.certificates.issuerRef | default (dict "kind" "Issuer" "name" (print $name "-ca")) | toJson }}
{{- if not .Values.certificates.issuerRef }}
---
# A CA of its own, so that renewing the server's certificate leaves caBundle alone.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ $name }}-ca
spec:
  ca: {secretName: {{ $name }}-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ $name }}-ca
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: 87600h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  namespace: {{ .Release.Namespace | quote }}
  name: {{ $name }}-self-signed
spec:
  selfSigned: {}
{{- end }}
{{- end }}
