name: cilium
version: '026740195c43'
source: [github.com/cilium/cilium@026740195c43]
crds: [cilium.io]
