name: prometheus-operator
version: 88.5.3
source: [github.com/prometheus-community/helm-charts@cf408a290aec]
charts: [kube-prometheus-stack, prometheus-operator-crds, kube-prometheus, prometheus-operator]
crds: [monitoring.coreos.com]
resources:
  monitoring.coreos.com/Prometheus:
    asks:
      - &ephemeral
        kind: PersistentVolumeClaim
        each: [spec.storage.ephemeral.volumeClaimTemplate]
        unless: [spec.storage.emptyDir]
        object: {spec: <.spec>}
      - &template
        <<: *ephemeral
        each: [spec.storage.volumeClaimTemplate]
        instances: &instances
          name: <.metadata.name|'prometheus-$name-db'>-prometheus-<$name>-#
          count: <spec.replicas>
          deleted: spec.persistentVolumeClaimRetentionPolicy.whenDeleted=Delete
  monitoring.coreos.com/PrometheusAgent:
    asks: [*ephemeral, {<<: *template, instances: null}]
  monitoring.coreos.com/Alertmanager:
    asks:
      - *ephemeral
      - <<: *template
        instances: {<<: *instances, name: "<.metadata.name|'alertmanager-$name-db'>-alertmanager-<$name>-#"}
  monitoring.coreos.com/ThanosRuler:
    asks:
      - *ephemeral
      - <<: *template
        instances: {name: "<.metadata.name|'thanos-ruler-$name-data'>-thanos-ruler-<$name>-#", count: <spec.replicas>}
