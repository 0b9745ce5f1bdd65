name: rancher.io/local-path
version: v0.0.37
notCsi: true
parameters:
  nodePath: {}
  pathPattern: {}
  userPattern: {}
  groupPattern: {}
  permPattern: {}
  nodeAffinityKey: {}
  allowUnsafePathPattern: {type: boolean-switch}
checks:
  - when: [class.volumeBindingMode in Immediate]
    verdict: warn
    problem: node-local directories need a chosen node, which Immediate binding never supplies; only sharedFileSystemPath mode does without
    fix: 'Set volumeBindingMode: WaitForFirstConsumer.'
claims:
  block: []
  checks:
    - when: [claim.accessModes in ReadOnlyMany ReadWriteMany]
      verdict: warn
      problem: ReadWriteMany and ReadOnlyMany are refused unless the provisioner's ConfigMap sets sharedFileSystemPath
      fix: Use ReadWriteOnce, which lets several pods on one node share the volume.
    - when: [claim.volumeType set]
      unless: ['claim.volumeType matches (?i)^(local|hostPath)$']
      problem: the annotation volumeType, or the class's defaultVolumeType, must be local or hostPath
      fix: Use one of those.
