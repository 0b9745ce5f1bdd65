---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec:
  interval: 1m
  url: https://git.example.com/team/own
  ref: {branch: main}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: vars, namespace: flux-system}
data:
  storage-class: fast # deny build-failed The key "storage-class" of the ConfigMap "flux-system/vars" is not a valid variable name
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 10m
  prune: true
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}
