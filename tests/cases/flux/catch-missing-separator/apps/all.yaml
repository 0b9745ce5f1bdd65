---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: default}
spec:
  interval: 1h
  chart: {spec: {chart: shop, sourceRef: {kind: HelmRepository, name: charts}}}
  values: {persistence: {data: {existingClaim: shop-data}}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: default}
spec: {interval: 1h, url: "https://charts.example.com"}
apiVersion: v1 # deny build-failed a line with --- is probably missing
kind: PersistentVolumeClaim
metadata: {name: shop-data, namespace: other}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Namespace
metadata: {name: other}
