name: mongo
app: MongoDB
source: [docker-library/mongo@2c69a57]
repositories: [library/mongo]
holds: database
commands: [mongod]
passwordEnv: [MONGO_INITDB_ROOT_PASSWORD]
user: 0
data:
  path: /data/db
  flags: [--dbpath]
  # A config server writes to /data/configdb (_dbPath in the entrypoint). --configdb marks a router, which stores nothing.
  movedBy: [-f, --config, --configsvr, --configdb]
imageVolumes: [/data/db, /data/configdb]
