name: com.tencent.cloud.csi.cfs
version: v2.0.6
source: [github.com/TencentCloud/kubernetes-csi-tencentcloud@defc12d0aa1c]
oldest: v2.0.4
anyCaseKeys: true
mounts: [nfs]
parameters:
  vpcId: {required: true, type: non-empty}
  subnetId: {required: true, type: non-empty}
  options: {}
  path: {}
  pgroupId: {}
  resourceTags: {}
  storageType: {}
  vers: {}
  zone: {}
claims:
  unsupported: [snapshot, clone]
  checks:
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: the node plugin mounts only filesystems, so a pod cannot use a Block volume
      fix: Use volumeMode Filesystem, or a class of another driver.
volumes:
  block: []
  checks:
    - when: [volume.attributes.host unset]
      problem: the PV needs the attribute host
      fix: Add host, with the address of the file system's mount target.
    - when: ['volume.attributes.path matches ^[^/]']
      problem: path must be absolute
      fix: Start it with a slash.
placement:
  attaches: false
