name: couchdb
app: CouchDB
source: [apache/couchdb-docker@4c82ee0]
repositories: [library/couchdb, apache/couchdb]
holds: database
commands: [couchdb]
user: 0
data:
  path: /opt/couchdb/data
  # /opt/nouveau gives away a -nouveau tag, which is the search server.
  movedBy: [-couch_ini, /opt/couchdb/etc, /opt/nouveau]
imageVolumes: [/opt/couchdb/data]
