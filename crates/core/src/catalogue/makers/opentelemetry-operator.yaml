name: opentelemetry-operator
version: 0.122.0
source: [github.com/open-telemetry/opentelemetry-helm-charts@dd5665c06f37]
crds: [opentelemetry.io]
