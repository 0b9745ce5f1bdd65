name: dragonfly-operator
version: v1.6.1
source: [github.com/dragonflydb/dragonfly-operator@b28637d78d82]
crds: [dragonflydb.io]
resources:
  dragonflydb.io/Dragonfly:
    asks:
      - kind: PersistentVolumeClaim
        each: [spec.snapshot.persistentVolumeClaimSpec]
        instances: {name: df-<$name>-#, count: <spec.replicas>}
        object: {spec: <.>}
