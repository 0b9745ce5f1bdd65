# expect: warn
# rule: k3s-chart-not-found
# mention: chart
# why: With repo set, the chart name must have no repository alias.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local-path
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: rancher.io/local-path
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: Namespace
metadata:
  name: apps
---
apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata:
  name: app
  namespace: kube-system
spec:
  repo: https://charts.example.com
  version: 1.0.0
  chart: vendor/app
  targetNamespace: apps
