name: sealed-secrets
version: v0.36.6
source: [github.com/bitnami-labs/sealed-secrets@86671a8851be]
crds: [bitnami.com]
resources:
  bitnami.com/SealedSecret:
    makes:
      - {kind: Secret, name: <$name>, keys: [spec.encryptedData, spec.template.data]}
