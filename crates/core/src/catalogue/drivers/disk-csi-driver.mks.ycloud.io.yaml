name: disk-csi-driver.mks.ycloud.io
version: Yandex Managed Service for Kubernetes, from its manual
source: [github.com/yandex-cloud/docs@0423c802d936]
unconfirmed: true
parameters:
  type: {oneOf: [network-hdd, network-ssd, network-ssd-nonreplicated, network-ssd-io-m3, network-nvme]}
  kmsKeyId: {}
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  checks:
    - when: [claim.size set, type in network-ssd-nonreplicated network-ssd-io-m3]
      unless: [claim.size multipleOf 93Gi]
      verdict: warn
      problem: disks of this type come in multiples of 93Gi
      fix: Round the request up to a multiple of 93Gi.
placement:
  attaches: true
  within: zone
