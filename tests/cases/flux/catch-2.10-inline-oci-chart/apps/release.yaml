{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: x.example.com}, spec: {}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: x.example.com}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: default}
spec:
  interval: 10m
  chart: {kind: OCIRepository, spec: {url: "oci://registry.example.com/charts/shop", ref: {tag: 1.2.3}}}
  values: {persistence: {enabled: true, storageClass: fats}} # warn values-class-not-found Did you mean "fast"?
