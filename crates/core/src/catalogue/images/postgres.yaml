name: postgres
app: PostgreSQL
source: [docker-library/postgres@6edb0a8, postgres/postgres@1494931, postgis/docker-postgis@51b3555, immich-app/base-images@ff4be93]
# The last two build on the official image, and their tags also start with PostgreSQL's major version.
repositories: [library/postgres, postgis/postgis, immich-app/postgres]
holds: database
commands: [postgres]
passwordEnv: [POSTGRES_PASSWORD]
user: 0
data:
  path: /var/lib/postgresql/data
  env: [PGDATA]
  movedBy: [-D, config-file, config_file, data-directory, data_directory]
imageVolumes: [/var/lib/postgresql/data]
refusesLostAndFound: true # initdb, through pg_check_dir in src/port/pgcheckdir.c
versions:
  - since: "18"
    data:
      path: "/var/lib/postgresql/{major}/docker"
      env: [PGDATA]
      movedBy: [-D, config-file, config_file, data-directory, data_directory]
    imageVolumes: [/var/lib/postgresql]
