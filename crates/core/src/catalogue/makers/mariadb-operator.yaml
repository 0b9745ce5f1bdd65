name: mariadb-operator
version: 26.6.0
source: [github.com/mariadb-operator/mariadb-operator@8970edf8368c]
charts: [mariadb-operator, mariadb-operator-crds]
crds: [k8s.mariadb.com]
resources:
  k8s.mariadb.com/MariaDB:
    asks:
      - {kind: StorageClass, name: <spec.storage.storageClassName|spec.storage.volumeClaimTemplate.storageClassName>}
