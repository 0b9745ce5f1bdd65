name: node-feature-discovery
version: v0.19.0
source: [github.com/kubernetes-sigs/node-feature-discovery@76e6cc8cc0d5]
crds: [nfd.k8s-sigs.io, topology.node.k8s.io]
