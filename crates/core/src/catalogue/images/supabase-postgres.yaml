name: supabase-postgres
app: PostgreSQL
source: [supabase/postgres@7db7e1a, docker-library/postgres@6edb0a8]
repositories: [supabase/postgres]
holds: database
commands: [postgres]
user: 0
refusesLostAndFound: true
versions:
  - before: "18" # the official image moved its folder in 18, and this one may follow
    data:
      path: /var/lib/postgresql/data
      # PGDATA moves only initdb: the server follows data_directory in /etc/postgresql/postgresql.conf.
      movedBy: [PGDATA, -D, config-file, config_file, data-directory, data_directory, /etc/postgresql]
