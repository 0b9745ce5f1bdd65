# expect: warn
# rule: wrong-repository-url
# mention: url
# why: Flux appends the chart name to a URL that already ends in it.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local-path
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: rancher.io/local-path
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: charts
  namespace: demo
spec:
  interval: 1h
  url: oci://registry.example.com/team/charts/router
  type: oci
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
      chart: router
      version: 1.0.0
      sourceRef:
        kind: HelmRepository
        name: charts
