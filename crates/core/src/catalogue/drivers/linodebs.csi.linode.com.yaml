name: linodebs.csi.linode.com
version: v1.1.4
source: [github.com/linode/linode-blockstorage-csi-driver]
oldest: v0.4.1
parameters:
  linodebs.csi.linode.com/encrypted: {type: switch}
  linodebs.csi.linode.com/luks-encrypted: {type: switch}
  linodebs.csi.linode.com/luks-cipher: {}
  linodebs.csi.linode.com/luks-key-size: {}
  linodebs.csi.linode.com/volumeTags: {}
checks:
  - when: [linodebs.csi.linode.com/luks-encrypted true]
    unless: [linodebs.csi.linode.com/luks-cipher set]
    verdict: warn
    problem: LUKS needs a cipher, so PVCs would bind and pods would not start
    fix: 'Add linodebs.csi.linode.com/luks-cipher: aes-xts-plain64.'
  - when: [linodebs.csi.linode.com/luks-encrypted true]
    unless: [linodebs.csi.linode.com/luks-key-size set]
    verdict: warn
    problem: LUKS needs a key size, so PVCs would bind and pods would not start
    fix: 'Add linodebs.csi.linode.com/luks-key-size: "512".'
  - when: [linodebs.csi.linode.com/luks-encrypted true]
    unless: [secret.node-stage set]
    verdict: warn
    problem: LUKS needs a node-stage Secret, so PVCs would bind and pods would not start
    fix: Name a Secret that has luksKey in csi.storage.k8s.io/node-stage-secret-name and -namespace.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [snapshot, attributesClass]
volumes:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  checks:
    - when: [volume.handle set]
      unless: ['volume.handle matches ^\d+-']
      problem: the handle is the volume's ID and its label, joined by a dash
      fix: Write it as ID-LABEL, such as 12345-data.
defaultFilesystem: ext4
placement:
  attaches: true
