name: csi.juicefs.com
version: v0.32.4
source: [github.com/juicedata/juicefs-csi-driver]
oldest: v0.14.0
parameters:
  pathPattern: {}
  secretFinalizer: {}
  mountOptions: {}
  juicefs/clean-cache: {}
  juicefs/host-path: {}
  juicefs/mount-annotations: {}
  juicefs/mount-cache-emptydir: {}
  juicefs/mount-cache-inline-volume: {}
  juicefs/mount-cache-pvc: {}
  juicefs/mount-cpu-limit: {}
  juicefs/mount-cpu-request: {}
  juicefs/mount-delete-delay: {}
  juicefs/mount-image: {}
  juicefs/mount-labels: {}
  juicefs/mount-memory-limit: {}
  juicefs/mount-memory-request: {}
  juicefs/mount-service-account: {}
  juicefs/mount-share-mode: {}
checks:
  # A class with no Secret at all may be meant for static PVs.
  - when: [secret.node-publish unset, secret.provisioner set]
    verdict: warn
    problem: the node finds the filesystem through the node-publish Secret, so PVCs would bind and pods would not start
    fix: Add csi.storage.k8s.io/node-publish-secret-name and csi.storage.k8s.io/node-publish-secret-namespace.
  - when: ['juicefs/mount-memory-limit|juicefs/mount-memory-request matches [Bb]$']
    verdict: warn
    problem: the mount pod's memory must be a Kubernetes quantity, so PVCs would bind and pods would not start
    fix: Write it without the B, as in 5Gi.
  - when: ['juicefs/mount-delete-delay matches ^[1-9]\d*d?$']
    verdict: warn
    problem: juicefs/mount-delete-delay needs the unit s, m or h, so PVCs would bind and pods would not start
    fix: Add a unit, as in 10m.
  - when: ['juicefs/mount-cpu-limit|juicefs/mount-cpu-request matches (?i)^[\d.]+\s*(c|cores?|v?cpus?)$']
    verdict: warn
    problem: the mount pod's CPU must be a Kubernetes quantity, so PVCs would bind and pods would not start
    fix: Write a quantity such as "2" or 500m.
  - when: [class.allowVolumeExpansion true, secret.controller-expand unset, secret.provisioner set]
    verdict: warn
    problem: the class allows expansion, but the resizer gets no Secret to set the new quota with
    fix: Add csi.storage.k8s.io/controller-expand-secret-name and csi.storage.k8s.io/controller-expand-secret-namespace.
  - when: ['pathPattern matches \$\{(pvc?\.|\.(PV|pv)\.|\.(PVC|pvc)\.(N|metadata))|\{\{']
    unless: ['pathPattern matches \$\{\.(PVC|pvc)\.(name\}|labels\.|annotations\.)']
    verdict: warn
    problem: pathPattern has a token that is not filled in, so PVCs would share one directory
    fix: Use ${.pvc.namespace}, ${.pvc.name}, ${.pvc.labels.KEY} or ${.pvc.annotations.KEY}.
placement:
  attaches: false
claims:
  block: []
  checks:
    - when: [claim.accessModes in ReadOnlyMany, pathPattern unset]
      since: v0.23.0
      problem: ReadOnlyMany is refused, as the new directory would stay empty
      fix: Use ReadWriteMany, or a static PersistentVolume for existing data.
    # Its own provisioner, which is optional, may ignore the source.
    - when: [claim.source in clone]
      verdict: warn
      problem: the driver cannot clone PVCs
      fix: Restore a VolumeSnapshot, or create an empty PVC and copy the data in with a Job.
volumes:
  block: []
  checks:
    - when: [volume.secret.node-publish unset]
      problem: the node finds the filesystem through nodePublishSecretRef, which is missing
      fix: Name the Secret that has the filesystem's name and its metaurl or token.
