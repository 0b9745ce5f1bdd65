name: csi.ovirt.org
version: OpenShift's fork of July 2021 and Oracle's of December 2025
source: [github.com/openshift/ovirt-csi-driver@b418c0b94ec9, github.com/oracle-cne/ovirt-csi-driver@0112fb4777f0]
mounts: [disk]
parameters:
  storageDomainName: {}
  thinProvisioning: {type: boolean, bad: warn}
  # Only Oracle's fork has these two.
  diskProfileName: {}
  storageDomainSelectionPolicy: {}
checks:
  - when: [storageDomainName|diskProfileName unset]
    problem: the class needs storageDomainName, or diskProfileName in Oracle's fork
    fix: Add storageDomainName.
  - when: [class.fstype set]
    unless: ['class.fstype matches ^(ext|xfs)']
    verdict: warn
    problem: the node plugin formats a disk only as ext or xfs, never as nfs, so PVCs would bind and pods would not start
    fix: Use ext4 or xfs, for every kind of storage domain.
claims:
  unsupported: [snapshot, clone, attributesClass]
  checks:
    # Earlier releases provision it.
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany]
      verdict: warn
      problem: a disk attaches to one node, and later releases provision only ReadWriteOnce
      fix: Use ReadWriteOnce, or a class of a shared-filesystem driver.
placement:
  attaches: true
