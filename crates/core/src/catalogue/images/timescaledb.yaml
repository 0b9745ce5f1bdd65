name: timescaledb
app: TimescaleDB
source: [timescale/timescaledb-docker@029292c, docker-library/postgres@6edb0a8]
repositories: [timescale/timescaledb]
holds: database
commands: [postgres]
passwordEnv: [POSTGRES_PASSWORD]
user: 0
# No path: it depends on PostgreSQL's version, and a tag starts with the extension's, as in 2.23.0-pg18.
data:
  env: [PGDATA]
  # The last three give away a -bitnami tag, which has Bitnami's folders.
  movedBy: [-D, config-file, config_file, data-directory, data_directory, POSTGRESQL_VOLUME_DIR, POSTGRESQL_DATA_DIR, /bitnami]
refusesLostAndFound: true
versions:
  - before: "2.23" # the first to be built on PostgreSQL 18
    data:
      path: /var/lib/postgresql/data
      env: [PGDATA]
      movedBy: [-D, config-file, config_file, data-directory, data_directory, POSTGRESQL_VOLUME_DIR, POSTGRESQL_DATA_DIR, /bitnami]
    imageVolumes: [/var/lib/postgresql/data]
