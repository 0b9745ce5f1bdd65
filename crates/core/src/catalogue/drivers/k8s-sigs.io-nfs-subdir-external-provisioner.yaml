name: k8s-sigs.io/nfs-subdir-external-provisioner
version: v4.0.2
source: [github.com/kubernetes-sigs/nfs-subdir-external-provisioner@59a3ca2cd10f]
oldest: v4.0.2
alsoNamed: [nfs-subdir-external-provisioner]
notCsi: true
parameters:
  pathPattern: {}
  onDelete: {}
  # Read when a volume is deleted, which a bad value blocks.
  archiveOnDelete: {type: boolean, bad: warn, unless: [onDelete in delete retain]}
ignoredKeys:
  - keys: [server, path, share, nfsServer, nfsPath, nfs.server, nfs.path]
    result: the data goes to the export that the provisioner itself mounts
    fix: Remove it. For another export, run a second provisioner under another name.
  - keys: [subDir]
    result: each volume gets a directory with a generated name
    fix: Use pathPattern.
checks:
  - when: [onDelete in Retain RETAIN, archiveOnDelete false]
    verdict: warn
    problem: only the lower-case onDelete retain is recognised, so the directory of a deleted volume would be removed
    fix: 'Set onDelete: retain.'
  - when: ['pathPattern matches \$\{(pvc?\.|\.PV\.|\.PVC\.(N|metadata))|\{\{']
    unless: ['pathPattern matches \$\{\.PVC\.(name\}|labels\.|annotations\.)']
    verdict: warn
    problem: pathPattern has a token that is not filled in, so PVCs would share one directory
    fix: Use ${.PVC.namespace}, ${.PVC.name}, ${.PVC.labels.KEY} or ${.PVC.annotations.KEY}.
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
