name: external-dns
version: v0.22.0
source: [github.com/kubernetes-sigs/external-dns@2bf1bf8af2b7]
crds: [externaldns.k8s.io]
