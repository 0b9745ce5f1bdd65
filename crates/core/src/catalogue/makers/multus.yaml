name: multus
version: 0.1.2
source: [github.com/k8snetworkplumbingwg/helm-charts@c723710bd3a4]
crds: [k8s.cni.cncf.io]
