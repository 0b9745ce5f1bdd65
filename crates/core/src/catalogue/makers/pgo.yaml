name: pgo
version: v6.0.3
source: [github.com/CrunchyData/postgres-operator@0fbac3062d64]
crds: [postgres-operator.crunchydata.com]
resources:
  postgres-operator.crunchydata.com/PostgresCluster:
    makes:
      - {kind: Secret, name: <$name>-pguser-<$name>}
      - {kind: Secret, each: [spec.users.*], name: <$name>-pguser-<.name>}
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.instances.*.dataVolumeClaimSpec, spec.instances.*.walVolumeClaimSpec]
        object: {spec: <.>}
      - kind: PersistentVolumeClaim
        each: [spec.backups.pgbackrest.repos.*.volume.volumeClaimSpec]
        instances: {name: <$name>-<...name>, deleted: "true"}
        object: {spec: <.>}
