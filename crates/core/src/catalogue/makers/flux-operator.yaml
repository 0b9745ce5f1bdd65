name: flux-operator
version: 0.49.0
source: [github.com/controlplaneio-fluxcd/charts@fc87d3b3f55b]
crds: [fluxcd.controlplane.io]
