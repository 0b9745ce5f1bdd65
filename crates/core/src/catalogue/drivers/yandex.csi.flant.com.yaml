name: yandex.csi.flant.com
version: v0.15.0
source: [github.com/deckhouse/yandex-csi-driver, github.com/yandex-cloud/docs@0423c802d936]
oldest: v0.9.11
parameters:
  typeID: {required: true}
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [clone, attributesClass]
  checks:
    - when: [claim.size > 4Ti]
      problem: the largest volume is 4Ti
      fix: Request 4Ti or less.
    - when: [claim.size set, typeID in network-ssd-nonreplicated network-ssd-io-m3]
      unless: [claim.size multipleOf 93Gi]
      verdict: warn
      problem: disks of this type come in multiples of 93Gi
      fix: Round the request up to a multiple of 93Gi.
placement:
  attaches: true
  within: zone
