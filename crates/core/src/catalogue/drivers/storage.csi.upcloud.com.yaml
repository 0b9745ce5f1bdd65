name: storage.csi.upcloud.com
version: v1.2.0
source: [github.com/UpCloudLtd/upcloud-csi]
oldest: v0.2.1
parameters:
  # Early releases take the default tier in place of an unknown one.
  tier: {oneOf: [maxiops, standard, hdd], bad: warn}
  encryption: {oneOf: [data-at-rest], allowEmpty: true, bad: warn}
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [attributesClass]
  checks:
    - when: [claim.size < 1Gi]
      problem: the smallest volume is 1Gi
      fix: Request at least 1Gi.
    - when: [claim.size > 4Ti]
      problem: the largest volume is 4Ti
      fix: Request 4Ti or less.
placement:
  attaches: true
