name: prometheus-operator
version: 88.5.3
source: [github.com/prometheus-community/helm-charts@cf408a290aec]
charts: [kube-prometheus-stack, prometheus-operator-crds, kube-prometheus, prometheus-operator]
crds: [monitoring.coreos.com]
resources:
  monitoring.coreos.com/Prometheus: &storage
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.storage.volumeClaimTemplate, spec.storage.ephemeral.volumeClaimTemplate]
        unless: [spec.storage.emptyDir]
        object: {spec: <.spec>}
  monitoring.coreos.com/PrometheusAgent: *storage
  monitoring.coreos.com/Alertmanager: *storage
  monitoring.coreos.com/ThanosRuler: *storage
