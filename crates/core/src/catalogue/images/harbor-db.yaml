name: harbor-db
app: PostgreSQL
source: [goharbor/harbor@084e5a0]
repositories: [goharbor/harbor-db]
holds: database
user: 999
data:
  path: /var/lib/postgresql/data # The entrypoint makes a folder such as pg15 in it, so lost+found does no harm.
  env: [PGDATA]
imageVolumes: [/var/lib/postgresql/data]
