name: cert-manager
version: v1.21.1
source: [github.com/cert-manager/cert-manager@2d0d7f7f7424]
crds: [cert-manager.io, acme.cert-manager.io]
resources:
  cert-manager.io/Certificate:
    makes:
      - {kind: Secret, name: <spec.secretName>}
