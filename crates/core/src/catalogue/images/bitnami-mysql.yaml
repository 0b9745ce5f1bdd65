name: bitnami-mysql
app: MySQL
source: [bitnami/containers@f03ec0b, bitnami/bitnami-docker-mysql@bfb61fa, bitnami/charts@5165628]
repositories: [bitnami/mysql, bitnamilegacy/mysql, bitnamisecure/mysql]
holds: database
passwordEnv: [MYSQL_ROOT_PASSWORD, MYSQL_PASSWORD]
user: 1001
data:
  path: /bitnami/mysql/data
  # run.sh passes --datadir, so a mounted my.cnf cannot move the folder. Only a later flag can.
  movedBy: [--datadir, MYSQL_EXTRA_FLAGS, MYSQL_EXTRA_FLAGS_FILE, DB_VOLUME_DIR, DB_DATA_DIR]
