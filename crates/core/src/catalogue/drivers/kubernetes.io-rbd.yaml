name: kubernetes.io/rbd
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0]
unknownKeys: refused
anyCaseKeys: true
parameters:
  monitors: {required: true}
  adminSecretName: {required: true, type: non-empty}
  imageFormat: {oneOf: ['1', '2']}
  imageFeatures: {oneOf: [layering], list: true}
  adminId: {}
  adminSecretNamespace: {}
  userId: {}
  userSecretName: {}
  userSecretNamespace: {}
  keyring: {}
  pool: {}
  fsType: {}
checks:
  - when: [userSecretName|keyring unset]
    problem: the class needs userSecretName or keyring
    fix: Add userSecretName.
claims:
  filesystem: [ReadWriteOnce, ReadOnlyMany]
  block: [ReadWriteOnce, ReadOnlyMany]
inTree:
  removedIn: '1.31'
  volumeField: rbd
placement:
  attaches: true
