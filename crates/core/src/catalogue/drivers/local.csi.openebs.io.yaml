name: local.csi.openebs.io
version: v1.7.0
source: [github.com/openebs/lvm-localpv@f3276f4cb264]
oldest: v0.9.0
anyCaseKeys: true
parameters:
  volgroup: {}
  vgpattern: {}
  storage: {}
  formatOptions: {}
  shared: {oneOf: ['yes', 'no'], allowEmpty: true}
  thinProvision: {oneOf: ['yes', 'no'], allowEmpty: true}
  scheduler: {oneOf: [SpaceWeighted, CapacityWeighted, VolumeWeighted], allowEmpty: true, bad: warn}
ignoredKeys:
  - keys: [volumeGroup, vgName, vg, poolname]
    result: it does not choose the volume group
    fix: Use volgroup, or vgpattern for a regular expression.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  checks:
    - when: [claim.source in clone]
      until: v1.7.0
      problem: the driver cannot clone PVCs
      fix: Check that your driver is newer and can clone, or create an empty PVC and copy the data in with a Job.
    # Later releases restore snapshots of thin volumes.
    - when: [claim.source in snapshot]
      until: v1.7.0
      problem: a snapshot cannot be restored
      fix: Use a later release of the driver, and a snapshot of a thin volume.
placement:
  attaches: false
  within: node
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [disk]
