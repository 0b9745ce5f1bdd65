name: silence-operator
version: v0.21.0
source: [github.com/giantswarm/silence-operator@c36cc1eb9b33]
crds: [observability.giantswarm.io, monitoring.giantswarm.io]
