name: nfs.csi.k8s.io
version: v4.13.4
source: [github.com/kubernetes-csi/csi-driver-nfs]
oldest: v3.1.0
unknownKeys: refused
anyCaseKeys: true
parameters:
  server: {required: true, type: non-empty}
  # Without it, newer releases provision a volume that no node can mount.
  share: {required: true, type: non-empty}
  subDir: {}
  onDelete: {oneOf: [delete, retain, archive], anyCase: true, allowEmpty: true}
  mountPermissions: {type: octal, allowEmpty: true}
checks:
  - when: ['share matches (^|/)\.\.(/|$)']
    since: v4.13.1
    problem: share cannot have a ".." segment
    fix: Remove the ".." segment from the path.
  - when: ['subDir matches (^|/)\.\.(/|$)']
    since: v4.13.1
    problem: subDir cannot have a ".." segment
    fix: Remove the ".." segment from the path.
  - when: ['subDir matches \$\{(pvc\.name|pvc\.namespace|pv\.name|\.PVC?\.[A-Za-z]+)\}']
    verdict: warn
    problem: subDir does not expand this token, so every PVC would share one directory of that literal name
    fix: Use ${pvc.metadata.name}, ${pvc.metadata.namespace} or ${pv.metadata.name}.
  - when: ['server matches :/']
    verdict: warn
    problem: server must be the address alone, as the driver adds a colon and share to it
    fix: Leave out nfs:// and the path, and put the path in share.
claims:
  block: []
  unsupported: [attributesClass]
placement:
  attaches: false
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [nfs]
volumes:
  block: []
  checks:
    - when: [volume.attributes.server unset]
      problem: the node cannot mount a PV without the attribute server
      fix: Add server, with the server's address.
    - when: ['volume.attributes.server matches :/']
      problem: server must be the address alone, as the driver adds a colon and share to it
      fix: Leave out nfs:// and the path, and put the path in share.
    - when: [volume.attributes.share unset]
      problem: the node cannot mount a PV without the attribute share
      fix: Add share, with the exported path, such as /exports/shop.
