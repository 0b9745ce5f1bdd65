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
      - kind: PersistentVolumeClaim
        each: [spec.storage, spec.walStorage, spec.tablespaces.*.storage]
        object:
          spec:
            storageClassName: <.storageClass|.pvcTemplate.storageClassName>
            accessModes: <.pvcTemplate.accessModes>
            volumeName: <.pvcTemplate.volumeName>
            selector: <.pvcTemplate.selector>
            resources: {requests: {storage: <.size|.pvcTemplate.resources.requests.storage>}}
      - {kind: VolumeSnapshotClass, name: <spec.backup.volumeSnapshot.className>}
      - {kind: VolumeSnapshotClass, name: <spec.backup.volumeSnapshot.walClassName>}
  # EDB builds its operator on this one.
  postgresql.k8s.enterprisedb.io/Cluster: *cluster
