name: manila.csi.openstack.org
version: v1.36.0
source: [github.com/kubernetes/cloud-provider-openstack]
oldest: v1.24.0
# The chart puts the protocol in front: nfs or cephfs.
anyPrefix: true
parameters:
  cephfs-mounter: {pattern: '^kernel|fuse$', expects: kernel or fuse}
  availability: {type: non-empty}
  shareNetworkID: {type: non-empty}
  type: {type: non-empty}
  affinity: {type: non-empty, bad: warn}
  antiAffinity: {type: non-empty, bad: warn}
  appendShareMetadata: {type: json}
  autoTopology: {pattern: '(?i)^true|false$', expects: '"true" or "false"', bad: warn}
  cephfs-clientID: {type: non-empty, bad: warn}
  cephfs-fuseMountOptions: {type: non-empty, bad: warn}
  cephfs-kernelMountOptions: {type: non-empty, bad: warn}
  groupID: {type: non-empty, bad: warn}
  nfs-shareClient: {type: non-empty, bad: warn}
checks:
  - when: [secret.provisioner unset]
    verdict: warn
    problem: no share is provisioned without a Secret of OpenStack credentials
    fix: Name it in csi.storage.k8s.io/provisioner-secret-name and -namespace.
  - when: [secret.node-stage unset, secret.provisioner set]
    verdict: warn
    problem: the node needs OpenStack credentials in a node-stage Secret, so PVCs would bind and pods would not start
    fix: Add csi.storage.k8s.io/node-stage-secret-name and csi.storage.k8s.io/node-stage-secret-namespace.
  - when: [secret.node-publish unset, secret.provisioner set]
    verdict: warn
    problem: the node needs OpenStack credentials in a node-publish Secret, so PVCs would bind and pods would not start
    fix: Add csi.storage.k8s.io/node-publish-secret-name and csi.storage.k8s.io/node-publish-secret-namespace.
  - when: [class.allowVolumeExpansion true, secret.controller-expand unset, secret.provisioner set]
    verdict: warn
    problem: the class allows expansion, but the resizer gets no OpenStack credentials
    fix: Add csi.storage.k8s.io/controller-expand-secret-name and csi.storage.k8s.io/controller-expand-secret-namespace.
claims:
  block: []
  unsupported: [clone, attributesClass]
volumes:
  block: []
  checks:
    - when: [volume.attributes.shareID|volume.attributes.shareName unset]
      problem: the PV needs the attribute shareID or shareName
      fix: Add one of them.
    - when: [volume.attributes.shareName set, volume.attributes.shareID set]
      problem: shareID and shareName cannot both be set
      fix: Keep only one of them.
    - when: [volume.attributes.shareAccessID|volume.attributes.shareAccessIDs unset, volume.attributes.shareID|volume.attributes.shareName set]
      problem: the PV needs the attribute shareAccessID
      fix: Add shareAccessID, with the ID of the share's access rule.
    - when: [volume.secret.node-stage unset]
      problem: the node needs OpenStack credentials in nodeStageSecretRef
      fix: Add nodeStageSecretRef.
    - when: [volume.secret.node-publish unset]
      problem: the node needs OpenStack credentials in nodePublishSecretRef
      fix: Add nodePublishSecretRef.
placement:
  attaches: false
