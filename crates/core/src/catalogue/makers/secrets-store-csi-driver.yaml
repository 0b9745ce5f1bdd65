name: secrets-store-csi-driver
version: v1.6.0
source: [github.com/kubernetes-sigs/secrets-store-csi-driver@0aad886f70e9]
crds: [secrets-store.csi.x-k8s.io]
makes:
  - {kind: CSIDriver, name: secrets-store.csi.k8s.io}
resources:
  secrets-store.csi.x-k8s.io/SecretProviderClass:
    makes:
      - {kind: Secret, each: [spec.secretObjects.*], name: <.secretName>}
