# NFS Ganesha, under the name that its chart gives it.
name: cluster.local/nfs-server-provisioner
version: chart 1.8.0
source: [github.com/kubernetes-sigs/nfs-ganesha-server-and-external-provisioner@7027d6505a51]
alsoNamed: ['^cluster\.local/.*nfs-server-provisioner']
notCsi: true
unknownKeys: refused
anyCaseKeys: true
parameters:
  gid: {pattern: '^((?i:none)|0*[1-9][0-9]*)$', expects: none or a number above 0}
  rootSquash: {type: boolean}
  mountOptions: {}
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
