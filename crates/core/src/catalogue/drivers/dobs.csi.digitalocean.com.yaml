name: dobs.csi.digitalocean.com
version: v4.16.0
source: [github.com/digitalocean/csi-digitalocean]
oldest: v4.0.0
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [clone, attributesClass]
  checks:
    - when: [claim.size > 16Ti]
      problem: the largest volume is 16Ti
      fix: Request 16Ti or less.
    - when: [claim.size > 1Gi]
      unless: [claim.size multipleOf 1Gi, claim.size > 16Ti]
      verdict: warn
      problem: the driver rounds the size down to whole GiB, so the disk is smaller than the PVC says
      fix: Request a whole number of Gi.
defaultFilesystem: ext4
placement:
  attaches: true
