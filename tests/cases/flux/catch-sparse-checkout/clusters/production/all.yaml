---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec:
  interval: 1m
  url: https://git.example.com/team/own
  ref: {branch: main}
  sparseCheckout: [clusters, infra] # deny missing-path lists "infra", which the repository does not have, so Flux cannot fetch this source. sparseCheckout leaves out "./apps"
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 10m
  prune: true
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
