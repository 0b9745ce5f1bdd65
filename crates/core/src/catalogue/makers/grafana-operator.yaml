name: grafana-operator
version: v5.24.0
source: [github.com/grafana/grafana-operator@60d3ebd2b21a]
crds: [grafana.integreatly.org]
resources:
  grafana.integreatly.org/Grafana:
    makes:
      - {kind: Secret, name: <$name>-admin-credentials}
      - {kind: PersistentVolumeClaim, when: [spec.persistentVolumeClaim], name: <$name>-pvc}
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.persistentVolumeClaim]
        instances: {name: <$name>-pvc, deleted: "true"}
        object: {spec: <.spec>}
