# expect: warn
# rule: claim-bound-too-late
# mention: WaitForFirstConsumer
# why: Helm waits for the claim to bind, and no pod uses it until the job first runs.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: ebs.csi.aws.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: gp3
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters:
  type: gp3
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: charts
  namespace: demo
spec:
  interval: 1h
  url: https://charts.example.com
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: app
  namespace: demo
spec:
  interval: 10m
  chart:
    spec:
      chart: app
      version: 1.0.0
      sourceRef:
        kind: HelmRepository
        name: charts
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
  namespace: demo
  labels:
    app.kubernetes.io/instance: app
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: app
    helm.toolkit.fluxcd.io/namespace: demo
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: demo
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - name: main
            image: registry.example.com/app:1
            volumeMounts:
            - name: v0
              mountPath: /mnt/v0
          restartPolicy: Never
          volumes:
          - name: v0
            persistentVolumeClaim:
              claimName: data
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: demo
  labels:
    app.kubernetes.io/instance: app
    app.kubernetes.io/managed-by: Helm
    helm.toolkit.fluxcd.io/name: app
    helm.toolkit.fluxcd.io/namespace: demo
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: gp3
