name: smb.csi.k8s.io
version: v1.20.3
source: [github.com/kubernetes-csi/csi-driver-smb]
oldest: v1.6.0
unknownKeys: refused
anyCaseKeys: true
parameters:
  source: {required: true, type: non-empty}
  subDir: {}
  onDelete: {oneOf: [delete, retain, archive], anyCase: true, allowEmpty: true}
checks:
  - when: ['source matches (^|[/\\])\.\.([/\\]|$)']
    since: v1.20.1
    problem: source cannot have a ".." segment
    fix: Remove the ".." segment from the path.
  - when: ['subDir matches (^|[/\\])\.\.([/\\]|$)']
    since: v1.20.1
    problem: subDir cannot have a ".." segment
    fix: Remove the ".." segment from the path.
  - when: ['subDir matches \$\{(pvc\.name|pvc\.namespace|pv\.name|\.PVC?\.[A-Za-z]+)\}']
    verdict: warn
    problem: subDir does not expand this token, so every PVC would share one directory of that literal name
    fix: Use ${pvc.metadata.name}, ${pvc.metadata.namespace} or ${pv.metadata.name}.
  - when: [secret.node-stage unset]
    unless: ['class.mountOptions matches ^(guest|sec=(none|krb5.*)|(user|username|cred|credentials)=.*)$']
    verdict: warn
    problem: with no node-stage Secret and no guest option, the share is mounted without credentials
    fix: Add csi.storage.k8s.io/node-stage-secret-name and csi.storage.k8s.io/node-stage-secret-namespace.
  - when: [subDir set, secret.provisioner unset, secret.node-stage set]
    unless: ['class.mountOptions matches ^(guest|sec=(none|krb5.*)|(user|username|cred|credentials)=.*)$']
    verdict: warn
    problem: the controller mounts the share to create subDir, and has no credentials for that without a provisioner Secret
    fix: Add csi.storage.k8s.io/provisioner-secret-name and csi.storage.k8s.io/provisioner-secret-namespace.
  - when: ['source matches ^/?[^/\\]']
    verdict: warn
    problem: source must begin with two slashes
    fix: Write it as //SERVER/SHARE.
claims:
  block: []
  unsupported: [snapshot, attributesClass]
placement:
  attaches: false
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate runs no DaemonSet, so it does not have the driver's node plugin
      fix: Run the pod on EC2 nodes, or use EFS.
mounts: [cifs]
volumes:
  block: []
  checks:
    - when: [volume.attributes.source unset]
      problem: the node cannot mount a PV without the attribute source
      fix: Add source, with the share, such as //files.example.com/shop.
    - when: ['volume.attributes.source matches ^/?[^/\\]']
      problem: source must begin with two slashes
      fix: Write it as //SERVER/SHARE.
    - when: [volume.secret.node-stage unset]
      unless: ['volume.mountOptions matches ^(guest|sec=(none|krb5.*)|(user|username|cred|credentials)=.*)$']
      problem: with no nodeStageSecretRef and no guest option, the share is mounted without credentials
      fix: Add nodeStageSecretRef. The driver does not read nodePublishSecretRef.
