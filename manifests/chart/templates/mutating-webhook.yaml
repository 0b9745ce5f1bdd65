{{- $conditions := include "storage-gate.hasMatchConditions" . -}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "storage-gate.webhookMetadata" . | nindent 2 }}
webhooks:
  # A namespace's own default also replaces the class that Kubernetes filled in.
  - name: namespace-class.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/mutate" "defaultClassLabel" "Exists") | nindent 4 }}
    rules:
      {{- include "storage-gate.claimRule" . | nindent 6 }}
  - name: default-class.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/mutate" "defaultClassLabel" "DoesNotExist") | nindent 4 }}
    rules:
      {{- include "storage-gate.claimRule" . | nindent 6 }}
    {{- if $conditions }}
    matchConditions:
      # Kubernetes drops a dataSource without apiGroup before validation, so only /mutate sees it.
      - name: classless-or-restored
        expression: "!has(object.spec.storageClassName) || has(object.spec.dataSource)"
    {{- end }}
  # Fails open unless it can pick out annotated releases, so that Flux can update the gate's own.
  - name: inject-class.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/mutate" "failurePolicy" (empty $conditions | ternary "Ignore" "")) | nindent 4 }}
    rules:
      {{- include "storage-gate.helmReleaseRule" . | nindent 6 }}
    {{- if $conditions }}
    matchConditions:
      - name: asks-for-injection
        expression: "has(object.metadata.annotations) && 'storage-gate.dev/inject-class' in object.metadata.annotations"
    {{- end }}
