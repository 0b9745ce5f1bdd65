name: trust-manager
version: v0.24.0
source: [github.com/cert-manager/trust-manager@fc1b53ddc28e]
crds: [trust.cert-manager.io]
resources:
  trust.cert-manager.io/Bundle:
    makes:
      - {kind: ConfigMap, when: [spec.target.configMap], name: <$name>, namespace: ""}
      - {kind: Secret, when: [spec.target.secret], name: <$name>, namespace: ""}
