name: zalando-postgres-operator
version: 2.0.1
source: [github.com/zalando/postgres-operator@a7aaad0a0b95]
charts: [postgres-operator]
crds: [acid.zalan.do]
resources:
  acid.zalan.do/postgresql:
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.volume]
        unless: [.selector]
        # With the operator's default, enable_persistent_volume_claim_deletion.
        instances: {name: pgdata-<$name>-#, count: <spec.numberOfInstances>, deleted: "true", resizes: true}
        object: {spec: {storageClassName: <.storageClass>, resources: {requests: {storage: <.size>}}}}
