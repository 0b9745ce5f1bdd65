name: bitnami-cassandra
app: Cassandra
source: [bitnami/containers@32a4be1, bitnami/bitnami-docker-cassandra@cbe8f8b, bitnami/charts@5165628]
repositories: [bitnami/cassandra, bitnamilegacy/cassandra, bitnamisecure/cassandra]
holds: database
passwordEnv: [CASSANDRA_PASSWORD]
user: 1001
data:
  path: /bitnami/cassandra/data/data # The tables. The commit log beside them may have a volume of its own.
  movedBy:
    - CASSANDRA_VOLUME_DIR # older releases honour these two, newer ones overwrite them
    - CASSANDRA_DATA_DIR
    - CASSANDRA_MOUNTED_CONF_DIR
    - /opt/bitnami/cassandra/conf/cassandra.yaml
