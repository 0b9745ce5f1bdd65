name: csi.exoscale.com
version: v0.34.3
source: [github.com/exoscale/exoscale-csi-driver]
mounts: [disk]
claims:
  unsupported: [clone, attributesClass]
  checks:
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany]
      verdict: warn
      problem: a volume attaches to one node regardless of the access mode
      fix: Use ReadWriteOnce, or a class of a shared-filesystem driver.
    - when: [claim.size set]
      unless: [claim.size multipleOf 1Gi]
      since: v0.29.3
      problem: the size must be a whole number of GiB
      fix: Request it in Gi.
    # Only a resize checks this. The size of a new volume is left to the cloud.
    - when: [claim.size > 10000Gi]
      verdict: warn
      problem: the largest volume that the driver allows is 10000Gi
      fix: Request 10000Gi or less.
volumes:
  checks:
    - when: [volume.handle set]
      unless: ['volume.handle matches ^[^/]*/[^/]+$']
      problem: the handle is the volume's zone and its ID, joined by a slash
      fix: Write it as ZONE/ID.
placement:
  attaches: true
  within: zone
