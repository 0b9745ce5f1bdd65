name: fss.csi.oraclecloud.com
version: v1.35.0
source: [github.com/oracle/oci-cloud-controller-manager]
# The chart's customHandle.
anyPrefix: true
mounts: [nfs]
parameters:
  availabilityDomain: {required: true}
  exportOptions: {type: json-array, allowEmpty: true}
  nsgOcids: {type: json-array, unless: [mountTargetOcid present]}
  encryptInTransit: {type: switch}
  compartmentOcid: {}
  exportPath: {}
  kmsKeyOcid: {}
  mountTargetOcid: {}
  mountTargetSubnetOcid: {}
  oci.oraclecloud.com/initial-defined-tags-override: {type: json, allowEmpty: true}
  oci.oraclecloud.com/initial-freeform-tags-override: {type: json, allowEmpty: true}
checks:
  - when: [availabilityDomain set]
    unless: [mountTargetOcid|mountTargetSubnetOcid present]
    problem: a file system needs mountTargetOcid or mountTargetSubnetOcid
    fix: Add the OCID of a mount target, or of a subnet in which to create one.
claims:
  block: []
  unsupported: [snapshot, clone, attributesClass, resize]
volumes:
  block: []
  checks:
    - when: [volume.handle set]
      unless: ['volume.handle matches ^[^:]+:.+:.']
      problem: the handle needs the file system's OCID, the mount target's address and the export path
      fix: Write it as OCID:ADDRESS:/PATH.
placement:
  attaches: false
