name: crunchy-postgres
app: PostgreSQL
source: [CrunchyData/crunchy-containers@0035b57]
repositories: [crunchydata/crunchy-postgres]
holds: database
user: 26
data:
  path: /pgdata # The database is in a folder of it that is named after the host, so lost+found does no harm.
  movedBy: [PGDATA, /pgconf]
