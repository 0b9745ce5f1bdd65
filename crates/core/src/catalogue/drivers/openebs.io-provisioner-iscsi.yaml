# Jiva and cStor before their CSI drivers.
name: openebs.io/provisioner-iscsi
# The last release.
version: v2.12.2
source: [github.com/openebs/openebs-k8s-provisioner]
oldest: v2.12.2
notCsi: true
placement:
  attaches: true
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  checks:
    - when: [claim.accessModes in ReadWriteOncePod]
      problem: the provisioner refuses ReadWriteOncePod
      fix: Use ReadWriteOnce.
    # The size is passed on as text, and Jiva reads the suffix m as mebibytes.
    - when: ['claim.size matches (\.\d+[MGT]i|\d{7}m)$']
      unless: [claim.size multipleOf 1Ki]
      verdict: warn
      problem: the size is not a whole number of bytes, so Kubernetes stores it in millibytes, which the provisioner misreads
      fix: Request a whole number of Mi or Gi.
    - when: [claim.source in snapshot clone]
      verdict: warn
      problem: the provisioner ignores the data source, so the volume would be empty
      fix: Remove the source and copy the data yourself, or use a class of a CSI driver.
