name: csi.civo.com
version: v0.10.7
source: [github.com/civo/civo-csi]
oldest: v0.9.9
claims:
  filesystem: [ReadWriteOnce]
  block: []
  unsupported: [snapshot, clone, attributesClass]
placement:
  attaches: true
