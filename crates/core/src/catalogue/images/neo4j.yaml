name: neo4j
app: Neo4j
source: [neo4j/docker-neo4j@9df98ef]
repositories: [library/neo4j]
holds: database
commands: [neo4j]
user: 0
data:
  path: /data
  env: [NEO4J_server_directories_data, NEO4J_dbms_directories_data]
  movedBy: [NEO4J_CONF, /conf, /var/lib/neo4j/conf, /var/lib/neo4j/data] # the last is a link to /data
imageVolumes: [/data, /logs]
