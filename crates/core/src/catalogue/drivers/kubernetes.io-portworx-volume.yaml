name: kubernetes.io/portworx-volume
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0, github.com/kubernetes/csi-translation-lib@83cf1e337910]
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  block: []
inTree:
  volumeField: portworxVolume
  migration:
    to: pxd.portworx.com
    since: '1.31'
    lockedSince: '1.33'
placement:
  attaches: false
