name: metallb
version: v0.16.1
source: [github.com/metallb/metallb@7938d3f89b8b]
crds: [metallb.io, frrk8s.metallb.io]
