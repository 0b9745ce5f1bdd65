name: cassandra
app: Cassandra
source: [docker-library/cassandra@7b9da8f]
repositories: [library/cassandra]
holds: database
commands: [cassandra]
user: 0
data:
  path: /var/lib/cassandra/data # The tables. The commit log beside them may have a volume of its own.
  movedBy:
    - -Dcassandra.config
    - -Dcassandra.storagedir
    - CASSANDRA_CONF
    - CASSANDRA_INCLUDE
    - JVM_OPTS
    - JVM_EXTRA_OPTS
    - /etc/cassandra
    - /etc/cassandra/cassandra.yaml
    - /opt/cassandra/conf # a link to /etc/cassandra
    - /opt/cassandra/data # a link to /var/lib/cassandra
imageVolumes: [/var/lib/cassandra]
