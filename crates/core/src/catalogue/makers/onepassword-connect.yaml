name: onepassword-connect
version: 2.4.1
source: [github.com/1Password/connect-helm-charts@723165452a6a]
charts: [connect]
crds: [onepassword.com]
resources:
  onepassword.com/OnePasswordItem:
    makes:
      - {kind: Secret, name: <$name>}
