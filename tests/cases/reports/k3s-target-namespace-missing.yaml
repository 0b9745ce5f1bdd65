# expect: warn
# rule: missing-namespace
# mention: targetNamespace
# why: The namespace does not exist and createNamespace is off.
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
  name: kube-system
---
apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata:
  name: app
  namespace: kube-system
spec:
  repo: https://charts.example.com
  version: 1.0.0
  chart: app
  targetNamespace: apps
