name: vault-secrets-operator
version: 1.4.1
source: [github.com/hashicorp/vault-secrets-operator@9b840a5a0c34]
crds: [secrets.hashicorp.com]
resources:
  secrets.hashicorp.com/VaultStaticSecret:
    makes:
      - {kind: Secret, name: <spec.destination.name>}
  secrets.hashicorp.com/VaultDynamicSecret:
    makes:
      - {kind: Secret, name: <spec.destination.name>}
  secrets.hashicorp.com/VaultPKISecret:
    makes:
      - {kind: Secret, name: <spec.destination.name>}
