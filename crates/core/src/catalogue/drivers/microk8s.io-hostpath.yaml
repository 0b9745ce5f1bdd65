name: microk8s.io/hostpath
version: v1.5.0
source: [github.com/canonical/hostpath-provisioner]
notCsi: true
parameters:
  pvDir: {}
ignoredKeys:
  - keys: [path, basePath, hostPath]
    result: the data goes to the provisioner's default directory
    fix: Rename it to pvDir.
placement:
  attaches: false
  within: node
claims:
  block: []
  unsupported: [resize]
  checks:
    - when: [claim.source in snapshot clone]
      verdict: warn
      problem: the provisioner ignores the data source, so the volume would be empty
      fix: Remove the source and copy the data yourself, or use a class of a CSI driver.
