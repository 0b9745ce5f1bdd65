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
      # Kubernetes drops a dataSource without apiGroup, or a dataSourceRef with a namespace, before validation.
      - name: classless-or-restored
        expression: "!has(object.spec.storageClassName) || has(object.spec.dataSource) || has(object.spec.dataSourceRef)"
    {{- end }}
  # Sees an update before Kubernetes rejects it, so that it can explain why. This also matters because a forced apply
  # reacts to the rejection by deleting the object.
  # Always fails open: without matchConditions it also sees the updates that bind PVCs.
  - name: replacements.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/mutate" "failurePolicy" "Ignore") | nindent 4 }}
    rules:
      - apiGroups: [storage.k8s.io]
        apiVersions: [v1]
        resources: [storageclasses]
        operations: [UPDATE]
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumeclaims]
        operations: [UPDATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets]
        operations: [UPDATE]
    {{- if $conditions }}
      {{- /* With --reuse-values from 0.2.0, the value is not there. */}}
      {{- if ne (toString .Values.explainVolumeUpdates) "false" }}
      # Only with matchConditions, which filter out the controllers' many updates of PVs.
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumes]
        operations: [UPDATE]
      {{- end }}
    matchConditions:
      - name: changes-a-claim-other-than-by-binding
        expression: >-
          request.kind.kind != 'PersistentVolumeClaim' ||
          (object.spec != oldObject.spec && (has(oldObject.spec.volumeName) || !has(object.spec.volumeName))) ||
          ['volume.beta.kubernetes.io/storage-class'].exists(key,
          (has(object.metadata.annotations) && key in object.metadata.annotations ? object.metadata.annotations[key] : '') !=
          (has(oldObject.metadata.annotations) && key in oldObject.metadata.annotations ? oldObject.metadata.annotations[key] : ''))
      - name: changes-what-a-statefulset-with-templates-keeps
        expression: >-
          request.kind.kind != 'StatefulSet' ||
          ((has(object.spec.volumeClaimTemplates) || has(oldObject.spec.volumeClaimTemplates)) &&
          ['volumeClaimTemplates', 'selector', 'serviceName', 'podManagementPolicy'].exists(field,
          field in object.spec ? !(field in oldObject.spec) || object.spec[field] != oldObject.spec[field] : field in oldObject.spec))
      - name: changes-what-a-volume-keeps
        expression: >-
          request.kind.kind != 'PersistentVolume' || oldObject.spec.exists(field,
          !(field in ['accessModes', 'capacity', 'claimRef', 'mountOptions', 'persistentVolumeReclaimPolicy', 'storageClassName', 'volumeAttributesClassName']) &&
          (!(field in object.spec) || object.spec[field] != oldObject.spec[field]))
    {{- end }}
  # Fails open unless it can pick out annotated releases, so that Flux can update storage-gate's own release.
  - name: inject-class.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/mutate" "failurePolicy" (empty $conditions | ternary "Ignore" "")) | nindent 4 }}
    rules:
      {{- include "storage-gate.helmReleaseRule" . | nindent 6 }}
    {{- if $conditions }}
    matchConditions:
      - name: asks-for-injection
        expression: "has(object.metadata.annotations) && 'storage-gate.dev/inject-class' in object.metadata.annotations"
    {{- end }}
