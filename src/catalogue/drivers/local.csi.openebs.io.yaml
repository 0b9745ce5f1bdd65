name: local.csi.openebs.io
version: v1.5.0
anyCaseKeys: true
parameters:
  volgroup: {}
  vgpattern: {}
  storage: {}
  formatOptions: {}
  shared: {oneOf: ['yes', 'no'], allowEmpty: true}
  thinProvision: {oneOf: ['yes', 'no'], allowEmpty: true}
  scheduler: {oneOf: [SpaceWeighted, CapacityWeighted, VolumeWeighted], allowEmpty: true, bad: warn}
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
