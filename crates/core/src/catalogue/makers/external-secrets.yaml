name: external-secrets
version: v2.9.0
source: [github.com/external-secrets/external-secrets@cc5bfbc2234a]
crds: [external-secrets.io, generators.external-secrets.io]
resources:
  external-secrets.io/ExternalSecret:
    makes:
      - kind: Secret
        unless: [spec.dataFrom, spec.target.template, spec.target.creationPolicy=Merge, spec.target.manifest]
        name: <spec.target.name|$name>
        keys: [spec.data.*.secretKey]
      - kind: Secret
        when: [spec.target.template.data]
        unless:
          - spec.target.template.templateFrom
          - spec.target.template.mergePolicy=Merge
          - spec.target.creationPolicy=Merge
          - spec.target.manifest
        name: <spec.target.name|$name>
        keys: [spec.target.template.data]
      - {kind: Secret, name: <spec.target.name|$name>}
      - {kind: ConfigMap, when: [spec.target.manifest.kind=ConfigMap], name: <spec.target.name|$name>}
  external-secrets.io/ClusterExternalSecret:
    makes:
      - {kind: Secret, name: <spec.externalSecretSpec.target.name|spec.externalSecretName|$name>, namespace: ""}
