# expect: warn
# rule: force-replaces-claim
# mention: force
# why: A forced upgrade replaces the claim without its volumeName, which is refused.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: driver.longhorn.io
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: longhorn
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: driver.longhorn.io
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters:
  numberOfReplicas: '2'
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: vol-data
spec:
  capacity:
    storage: 10Gi
  accessModes:
  - ReadWriteOnce
  persistentVolumeReclaimPolicy: Retain
  storageClassName: longhorn
  claimRef:
    namespace: demo
    name: data
  csi:
    driver: driver.longhorn.io
    volumeHandle: lh-1
status:
  phase: Bound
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
    pv.kubernetes.io/bind-completed: 'yes'
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: demo
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: longhorn
  volumeName: vol-data
status:
  phase: Bound
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 10Gi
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
  upgrade:
    force: true
  values:
    persistence:
      enabled: true
      size: 10Gi
