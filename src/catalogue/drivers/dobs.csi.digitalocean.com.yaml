name: dobs.csi.digitalocean.com
version: v4.16.0
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  checks:
    - when: [claim.size > 16Ti]
      problem: the largest volume is 16Ti
      fix: Request 16Ti or less.
