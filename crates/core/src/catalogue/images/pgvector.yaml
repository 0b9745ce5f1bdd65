name: pgvector
app: PostgreSQL
source: [pgvector/pgvector@e48241b, docker-library/postgres@6edb0a8]
repositories: [pgvector/pgvector]
holds: database
commands: [postgres]
passwordEnv: [POSTGRES_PASSWORD]
user: 0
# No path: it depends on PostgreSQL's version, and a tag starts with the extension's, as in 0.8.1-pg18.
data:
  env: [PGDATA]
  movedBy: [-D, config-file, config_file, data-directory, data_directory]
refusesLostAndFound: true
versions:
  - before: "0.8.1" # the first to be built on PostgreSQL 18
    data:
      path: /var/lib/postgresql/data
      env: [PGDATA]
      movedBy: [-D, config-file, config_file, data-directory, data_directory]
    imageVolumes: [/var/lib/postgresql/data]
