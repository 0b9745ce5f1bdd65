name: nfs.rook.io/rook-nfs-provisioner
# The last release.
version: v1.7.3
source: [github.com/rook/nfs]
oldest: v1.7.3
# Each NFSServer has a provisioner of its own name.
alsoNamed: ['^nfs\.rook\.io/']
notCsi: true
parameters:
  nfsServerName: {required: true, type: non-empty}
  nfsServerNamespace: {required: true, type: non-empty, refersTo: namespace}
  exportName: {required: true}
mounts: [nfs]
placement:
  attaches: false
claims:
  block: []
  unsupported: [resize]
  checks:
    - when: [claim.source in snapshot clone]
      verdict: warn
      problem: the provisioner ignores the data source, so the volume would be empty
      fix: Remove the source and copy the data yourself, or use a class of a CSI driver.
