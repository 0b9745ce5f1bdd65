name: bitnami-mariadb
app: MariaDB
source: [bitnami/bitnami-docker-mariadb@dd63007, bitnami/charts@5165628]
repositories: [bitnami/mariadb, bitnamilegacy/mariadb, bitnamisecure/mariadb]
holds: database
passwordEnv: [MARIADB_ROOT_PASSWORD, MARIADB_PASSWORD]
user: 1001
data:
  path: /bitnami/mariadb/data
  # run.sh passes --datadir, so a mounted my.cnf cannot move the folder. Only a later flag can.
  movedBy: [--datadir, MARIADB_EXTRA_FLAGS, MARIADB_EXTRA_FLAGS_FILE, DB_VOLUME_DIR, DB_DATA_DIR]
