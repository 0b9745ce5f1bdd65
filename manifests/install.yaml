# For Kubernetes 1.24 and later. From 1.28, install-1.28.yaml makes fewer calls.
# `make manifests` renders this file from the chart.
apiVersion: v1
kind: Namespace
metadata:
  name: storage-gate
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# Source: storage-gate/templates/disruption-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  namespace: "storage-gate"
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
spec:
  # Unlike minAvailable, this lets a node drain when there is one replica.
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: storage-gate
      app.kubernetes.io/instance: "storage-gate"
---
# Source: storage-gate/templates/audit/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: "storage-gate"
  name: storage-gate-audit
  labels:
    app.kubernetes.io/name: storage-gate-audit
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
---
# Source: storage-gate/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: "storage-gate"
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
---
# Source: storage-gate/templates/own-ca.yaml
# The server fills this in. It is shipped so that an uninstall removes it.
apiVersion: v1
kind: Secret
metadata:
  namespace: "storage-gate"
  name: storage-gate-certs
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
type: Opaque
---
# Source: storage-gate/templates/audit/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: storage-gate-audit
  labels:
    app.kubernetes.io/name: storage-gate-audit
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
rules:
  # What `doctor` reads, except Secrets and ConfigMaps.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, persistentvolumes, pods, events, namespaces, nodes, resourcequotas, limitranges]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses, csidrivers, csinodes, csistoragecapacities, volumeattributesclasses, volumeattachments]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshots, volumesnapshotclasses, volumesnapshotcontents]
    verbs: [list]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [list]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [list]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [helmrepositories, gitrepositories, ocirepositories, buckets, helmcharts, externalartifacts]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [list]
  - apiGroups: [helm.cattle.io]
    resources: [helmcharts, helmchartconfigs]
    verbs: [list]
  # RBAC cannot narrow these to the audit's own Events.
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [list, create, patch, delete]
  # With a name, `create` allows only a server-side apply of that report, and other tools' reports are out of reach.
  - apiGroups: [openreports.io]
    resources: [reports, clusterreports]
    resourceNames: [storage-gate]
    verbs: [list, create, patch, delete]
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports, clusterpolicyreports]
    resourceNames: [storage-gate]
    verbs: [list, create, patch, delete]
---
# Source: storage-gate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
rules:
  # Watched, and kept in memory in trimmed form.
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses, csidrivers, csinodes]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [persistentvolumes, namespaces, nodes, resourcequotas, limitranges]
    verbs: [get, list, watch]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get, list, watch]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get, list, watch]
  # Read when a rule needs one.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list]
  - apiGroups: [storage.k8s.io]
    resources: [volumeattributesclasses, csistoragecapacities]
    verbs: [get, list]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshots, volumesnapshotclasses, volumesnapshotcontents]
    verbs: [get, list]
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [helmrepositories, gitrepositories, ocirepositories, buckets, helmcharts, externalartifacts]
    verbs: [get, list]
  - apiGroups: [helm.cattle.io]
    resources: [helmcharts, helmchartconfigs]
    verbs: [get, list]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
  # To keep caBundle filled in. RBAC cannot narrow a patch to one field.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: ["storage-gate"]
    verbs: [get, patch]
---
# Source: storage-gate/templates/audit/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: storage-gate-audit
  labels:
    app.kubernetes.io/name: storage-gate-audit
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: storage-gate-audit
subjects:
  - kind: ServiceAccount
    namespace: "storage-gate"
    name: storage-gate-audit
---
# Source: storage-gate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "storage-gate"
subjects:
  - kind: ServiceAccount
    namespace: "storage-gate"
    name: "storage-gate"
---
# Source: storage-gate/templates/own-ca.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: "storage-gate"
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
rules:
  # With a name, `create` allows only a server-side apply of that one Secret.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [storage-gate-certs]
    verbs: [get, create, update, patch]
---
# Source: storage-gate/templates/own-ca.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: "storage-gate"
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "storage-gate"
subjects:
  - kind: ServiceAccount
    namespace: "storage-gate"
    name: "storage-gate"
---
# Source: storage-gate/templates/audit/service.yaml
apiVersion: v1
kind: Service
metadata:
  namespace: "storage-gate"
  name: storage-gate-audit
  labels:
    app.kubernetes.io/name: storage-gate-audit
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
spec:
  selector:
    app.kubernetes.io/name: storage-gate-audit
    app.kubernetes.io/instance: "storage-gate"
  ports:
    - {name: health, port: 8080, targetPort: health, protocol: TCP}
---
# Source: storage-gate/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  namespace: "storage-gate"
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
spec:
  selector:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
  ports:
    - {name: webhook, port: 443, targetPort: webhook, protocol: TCP}
    - {name: health, port: 8080, targetPort: health, protocol: TCP}
---
# Source: storage-gate/templates/audit/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: "storage-gate"
  name: storage-gate-audit
  labels:
    app.kubernetes.io/name: storage-gate-audit
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
spec:
  # Two audits with different configurations would undo each other's work.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: storage-gate-audit
      app.kubernetes.io/instance: "storage-gate"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: storage-gate-audit
        app.kubernetes.io/instance: "storage-gate"
        app.kubernetes.io/version: "0.3.0"
    spec:
      serviceAccountName: storage-gate-audit
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - name: audit
          image: "storage-gate:0.3.0"
          imagePullPolicy: IfNotPresent
          args:
            - audit
            - --interval=5m
            - --health-listen=0.0.0.0:8080
            - --log-format=json
          ports:
            - {name: health, containerPort: 8080, protocol: TCP}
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
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 10m
              memory: 64Mi
---
# Source: storage-gate/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: "storage-gate"
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: storage-gate
      app.kubernetes.io/instance: "storage-gate"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: storage-gate
        app.kubernetes.io/instance: "storage-gate"
        app.kubernetes.io/version: "0.3.0"
    spec:
      serviceAccountName: "storage-gate"
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      nodeSelector:
        kubernetes.io/os: linux
      # Preferences, so that a cluster of one node still runs every replica.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: storage-gate
              app.kubernetes.io/instance: "storage-gate"
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: storage-gate
              app.kubernetes.io/instance: "storage-gate"
      containers:
        - name: storage-gate
          image: "storage-gate:0.3.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --listen=0.0.0.0:10250
            - --health-listen=0.0.0.0:8080
            - --namespace=storage-gate
            - --name=storage-gate
            - --log-format=json
          ports:
            - {name: webhook, containerPort: 10250, protocol: TCP}
            - {name: health, containerPort: 8080, protocol: TCP}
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
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 10m
              memory: 32Mi
---
# Source: storage-gate/templates/mutating-webhook.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
webhooks:
  # A namespace's own default also replaces the class that Kubernetes filled in.
  - name: namespace-class.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /mutate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
        - key: storage-gate.dev/default-class
          operator: Exists
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumeclaims]
        operations: [CREATE]
  - name: default-class.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /mutate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
        - key: storage-gate.dev/default-class
          operator: DoesNotExist
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumeclaims]
        operations: [CREATE]
  # Sees an update before Kubernetes rejects it, so that it can explain why. This also matters because a forced apply
  # reacts to the rejection by deleting the object.
  # Always fails open: without matchConditions it also sees the updates that bind PVCs.
  - name: replacements.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /mutate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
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
  # Fails open unless it can pick out annotated releases, so that Flux can update storage-gate's own release.
  - name: inject-class.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /mutate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [helm.toolkit.fluxcd.io]
        apiVersions: [v2, v2beta2, v2beta1]
        resources: [helmreleases]
        operations: [CREATE, UPDATE]
---
# Source: storage-gate/templates/validating-webhook.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: "storage-gate"
  labels:
    app.kubernetes.io/name: storage-gate
    app.kubernetes.io/instance: "storage-gate"
    app.kubernetes.io/version: "0.3.0"
webhooks:
  - name: claims.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumeclaims]
        operations: [CREATE]
  - name: classes.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [storage.k8s.io]
        apiVersions: [v1]
        resources: [storageclasses]
        operations: [CREATE, UPDATE]
  # Always fails open: it only warns, and before 1.28 provisioning and binding pass through it.
  - name: volumes.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [persistentvolumes]
        operations: [CREATE, UPDATE]
  - name: workloads.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, statefulsets, daemonsets]
        operations: [CREATE, UPDATE]
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs, cronjobs]
        operations: [CREATE, UPDATE]
  # Only warns, and always fails open: a backup must not depend on storage-gate.
  - name: snapshots.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [snapshot.storage.k8s.io]
        apiVersions: [v1]
        resources: [volumesnapshots]
        operations: [CREATE]
  # Always fails open: the update may be the one that repairs storage-gate.
  - name: helmreleases.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [helm.toolkit.fluxcd.io]
        apiVersions: [v2, v2beta2, v2beta1]
        resources: [helmreleases]
        operations: [CREATE, UPDATE]
  # Only warns, and always fails open: a Kustomization may be what installs or repairs storage-gate.
  - name: kustomizations.storage-gate.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: "storage-gate"
        name: "storage-gate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","storage-gate"]
    rules:
      - apiGroups: [kustomize.toolkit.fluxcd.io]
        apiVersions: [v1, v1beta2]
        resources: [kustomizations]
        operations: [CREATE, UPDATE]
