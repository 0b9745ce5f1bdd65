apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "storage-gate.webhookMetadata" . | nindent 2 }}
webhooks:
  - name: claims.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/validate") | nindent 4 }}
    rules:
      {{- include "storage-gate.claimRule" . | nindent 6 }}
  - name: classes.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/validate") | nindent 4 }}
    rules:
      - apiGroups: [storage.k8s.io]
        apiVersions: [v1]
        resources: [storageclasses]
        operations: [CREATE, UPDATE]
  # Always fails open: it only warns, and before 1.28 provisioning and binding pass through it.
  - name: volumes.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/validate" "failurePolicy" "Ignore") | nindent 4 }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumes]
        operations: [CREATE, UPDATE]
    {{- if include "storage-gate.hasMatchConditions" . }}
    matchConditions:
      - name: hand-written
        expression: >-
          !(has(object.metadata.annotations) && 'pv.kubernetes.io/provisioned-by' in object.metadata.annotations &&
          (has(object.spec.claimRef) && has(object.spec.claimRef.uid) || object.metadata.name.startsWith('pvc-')))
      - name: new-or-mounted-differently
        expression: >-
          oldObject == null || object.spec.accessModes != oldObject.spec.accessModes ||
          has(object.spec.mountOptions) &&
          (!has(oldObject.spec.mountOptions) || object.spec.mountOptions != oldObject.spec.mountOptions)
    {{- end }}
  - name: workloads.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/validate") | nindent 4 }}
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, statefulsets, daemonsets]
        operations: [CREATE, UPDATE]
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs, cronjobs]
        operations: [CREATE, UPDATE]
    {{- if include "storage-gate.hasMatchConditions" . }}
    matchConditions:
      - name: uses-storage
        expression: >-
          has(object.spec.volumeClaimTemplates) ||
          [has(object.spec.jobTemplate) ? object.spec.jobTemplate.spec.template.spec : object.spec.template.spec].exists(pod,
          has(pod.volumes) && pod.volumes.exists(v, has(v.persistentVolumeClaim) || has(v.ephemeral) || has(v.csi) || has(v.nfs) ||
          {{- /* Skips the network plugin that the webhook needs, which is a DaemonSet or has hostNetwork. */}}
          has(v.hostPath) && request.kind.kind in ['Deployment', 'StatefulSet'] && !(has(pod.hostNetwork) && pod.hostNetwork))) ||
          oldObject != null && has(oldObject.spec.template) && has(oldObject.spec.template.spec.volumes) &&
          oldObject.spec.template.spec.volumes.exists(v, has(v.persistentVolumeClaim))
    {{- end }}
  # Only warns, and always fails open: a backup must not depend on storage-gate.
  - name: snapshots.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/validate" "failurePolicy" "Ignore") | nindent 4 }}
    rules:
      - apiGroups: [snapshot.storage.k8s.io]
        apiVersions: [v1]
        resources: [volumesnapshots]
        operations: [CREATE]
  # Always fails open: the update may be the one that repairs storage-gate.
  - name: helmreleases.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/validate" "failurePolicy" "Ignore") | nindent 4 }}
    rules:
      {{- include "storage-gate.helmReleaseRule" . | nindent 6 }}
  # Only warns, and always fails open: a Kustomization may be what installs or repairs storage-gate.
  - name: kustomizations.storage-gate.dev
    {{- include "storage-gate.webhook" (dict "root" . "path" "/validate" "failurePolicy" "Ignore") | nindent 4 }}
    rules:
      - apiGroups: [kustomize.toolkit.fluxcd.io]
        apiVersions: [v1, v1beta2]
        resources: [kustomizations]
        operations: [CREATE, UPDATE]
  {{- if include "storage-gate.keepDeleted" . }}
  # Both always admit and fail open: no deletion depends on storage-gate.
  {{- $keep := dict "root" . "path" "/keep" "failurePolicy" "Ignore" "longestWait" 2 }}
  - name: deletions.storage-gate.dev
    {{- include "storage-gate.webhook" $keep | nindent 4 }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumeclaims]
        operations: [DELETE]
  - name: kept-volumes.storage-gate.dev
    {{- include "storage-gate.webhook" $keep | nindent 4 }}
    objectSelector:
      matchExpressions:
        - {key: storage-gate.dev/kept, operator: Exists}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumes]
        operations: [UPDATE, DELETE]
    {{- if include "storage-gate.hasMatchConditions" . }}
    matchConditions:
      - name: not-by-the-gate
        expression: "request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:{{ .Values.name }}'"
    {{- end }}
  {{- end }}
