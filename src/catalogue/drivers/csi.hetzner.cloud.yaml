name: csi.hetzner.cloud
version: v2.22.1
parameters:
  labels:
    anyCaseKey: true
    pattern: '^[^=,]+(=[^,]*)?(,[^=,]+(=[^,]*)?)*$'
    expects: 'labels written as key=value,key=value'
    allowEmpty: true
  fsFormatOptions: {}
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
