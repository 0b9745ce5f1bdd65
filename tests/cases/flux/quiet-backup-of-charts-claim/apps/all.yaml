apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: default}
spec:
  interval: 1h
  chart: {kind: OCIRepository, spec: {url: "oci://charts.example.com/shop"}}
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: shop, namespace: default}
spec:
  sourcePVC: shop-data
  restic: {repository: shop-restic, copyMethod: Clone, storageClassName: fast}
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: db, namespace: default}
spec:
  sourcePVC: db-1
  restic: {repository: db-restic, copyMethod: Snapshot, storageClassName: fast}
