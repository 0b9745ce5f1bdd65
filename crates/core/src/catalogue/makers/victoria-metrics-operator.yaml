name: victoria-metrics-operator
version: 0.67.2
source: [github.com/VictoriaMetrics/helm-charts@5823471ac22e]
charts: [victoria-metrics-operator, victoria-metrics-operator-crds, victoria-metrics-k8s-stack]
crds: [operator.victoriametrics.com]
resources:
  operator.victoriametrics.com/VMSingle:
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.storage]
        instances: {name: vmsingle-<$name>, deleted: spec.removePvcAfterDelete}
        object: {spec: <.>}
  operator.victoriametrics.com/VMCluster:
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.*.storage.volumeClaimTemplate]
        object: {spec: <.spec>}
