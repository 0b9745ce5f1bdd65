name: sops-secrets-operator
version: 0.21.1
source: [github.com/isindir/sops-secrets-operator@2cfc1e0a6630]
crds: [isindir.github.com]
resources:
  isindir.github.com/SopsSecret:
    makes:
      - {kind: Secret, each: [spec.secretTemplates.*], name: <.name>}
