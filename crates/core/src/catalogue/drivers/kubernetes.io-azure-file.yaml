name: kubernetes.io/azure-file
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0, github.com/kubernetes/csi-translation-lib@83cf1e337910]
unknownKeys: refused
anyCaseKeys: true
parameters:
  skuName: {}
  location: {}
  storageAccount: {}
  secretNamespace: {refersTo: namespace}
  resourceGroup: {}
  shareName: {}
  tags: {}
claims:
  block: []
inTree:
  volumeField: azureFile
  migration:
    to: file.csi.azure.com
    since: '1.24'
    # Generally available in 1.26, where it could still be turned off.
    lockedSince: '1.27'
placement:
  attaches: false
