# expect: deny
# rule: invalid-field
# mention: chartRef
# why: v2beta1 has no chartRef.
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
kind: OCIRepository
metadata:
  name: app
  namespace: demo
spec:
  interval: 1h
  url: oci://registry.example.com/charts/app
  ref:
    semver: '>=1.0.0'
---
apiVersion: helm.toolkit.fluxcd.io/v2beta1
kind: HelmRelease
metadata:
  name: app
  namespace: demo
spec:
  interval: 10m
  chartRef:
    kind: OCIRepository
    name: app
