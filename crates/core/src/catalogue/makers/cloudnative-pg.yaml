name: cloudnative-pg
version: v1.30.0
source: [github.com/cloudnative-pg/cloudnative-pg@a95a534dbe08]
crds: [postgresql.cnpg.io]
resources:
  postgresql.cnpg.io/Cluster: &cluster
    makes:
      - {kind: Secret, name: <$name>-app}
      - {kind: Secret, name: <$name>-superuser}
      - {kind: Secret, name: <$name>-ca}
      - {kind: Secret, name: <$name>-server}
      - {kind: Secret, name: <$name>-replication}
    asks:
      # An instance that was replaced has a higher number, which only the cluster shows.
      - kind: PersistentVolumeClaim
        each: [spec.storage]
        instances: {name: <$name>-#, count: <spec.instances>, first: 1, deleted: "true", resizes: true}
        object: &claim
          spec:
            storageClassName: <.storageClass|.pvcTemplate.storageClassName>
            accessModes: <.pvcTemplate.accessModes>
            volumeName: <.pvcTemplate.volumeName>
            selector: <.pvcTemplate.selector>
            resources: {requests: {storage: <.size|.pvcTemplate.resources.requests.storage>}}
      - kind: PersistentVolumeClaim
        each: [spec.walStorage]
        instances: {name: <$name>-#-wal, count: <spec.instances>, first: 1, deleted: "true", resizes: true}
        object: *claim
      - {kind: PersistentVolumeClaim, each: [spec.tablespaces.*.storage], object: *claim}
      - {kind: VolumeSnapshotClass, name: <spec.backup.volumeSnapshot.className>}
      - {kind: VolumeSnapshotClass, name: <spec.backup.volumeSnapshot.walClassName>}
  # EDB builds its operator on this one.
  postgresql.k8s.enterprisedb.io/Cluster: *cluster
