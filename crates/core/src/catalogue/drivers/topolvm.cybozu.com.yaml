name: topolvm.cybozu.com
version: v0.41.0
source: [github.com/topolvm/topolvm]
oldest: v0.11.0
parameters:
  topolvm.cybozu.com/device-class: {}
  topolvm.cybozu.com/lvcreate-option-class: {}
  topolvm.io/device-class: {}
  topolvm.io/lvcreate-option-class: {}
checks:
  - when: [topolvm.io/device-class|topolvm.io/lvcreate-option-class set]
    unless: [topolvm.cybozu.com/device-class|topolvm.cybozu.com/lvcreate-option-class set]
    verdict: warn
    problem: the driver reads only keys that begin with its own name, topolvm.cybozu.com/, and ignores this one
    fix: Change the key's prefix to topolvm.cybozu.com/.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [attributesClass]
  checks:
    # Other requests are rounded up, and may then reach the source's size.
    - when: [claim.size < claim.sourceSize, claim.size multipleOf 1Gi]
      problem: a clone cannot be smaller than its source volume
      fix: Request the capacity of the source volume.
placement:
  attaches: false
  within: node
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [disk]
