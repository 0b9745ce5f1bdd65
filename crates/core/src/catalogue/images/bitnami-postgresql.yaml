name: bitnami-postgresql
app: PostgreSQL
source: [bitnami/containers@1b8197c, bitnami/bitnami-docker-postgresql@9feb666, bitnami/charts@5165628]
repositories: [bitnami/postgresql, bitnamilegacy/postgresql, bitnamisecure/postgresql]
holds: database
passwordEnv: [POSTGRES_PASSWORD, POSTGRES_POSTGRES_PASSWORD, POSTGRESQL_PASSWORD, POSTGRESQL_POSTGRES_PASSWORD]
user: 1001
data:
  path: /bitnami/postgresql/data
  env: [POSTGRESQL_DATA_DIR, POSTGRES_DATA_DIR, PGDATA]
  movedBy:
    - POSTGRESQL_VOLUME_DIR=/bitnami/postgresql
    - POSTGRESQL_VOLUME_DIR_FILE
    - POSTGRESQL_DATA_DIR_FILE
    - POSTGRES_DATA_DIR_FILE
    - PGDATA_FILE
    - POSTGRESQL_EXTRA_FLAGS
    - /opt/bitnami/postgresql/conf/postgresql.conf
imageVolumes: [/bitnami/postgresql, /docker-entrypoint-initdb.d, /docker-entrypoint-preinitdb.d]
refusesLostAndFound: true # postgresql_initialize takes any entry for an existing database, and skips initdb
