name: velero
version: 12.1.0
source: [github.com/vmware-tanzu/helm-charts@73466ca986bb]
crds: [velero.io]
