name: bitnami-mongodb
app: MongoDB
source: [bitnami/bitnami-docker-mongodb@9932037, bitnami/charts@5165628]
repositories: [bitnami/mongodb, bitnamilegacy/mongodb, bitnamisecure/mongodb]
holds: database
passwordEnv: [MONGODB_ROOT_PASSWORD, MONGODB_PASSWORD]
user: 1001
data:
  path: /bitnami/mongodb/data/db
  movedBy:
    - --dbpath
    - MONGODB_VOLUME_DIR
    - MONGODB_DATA_DIR
    - MONGODB_EXTRA_FLAGS
    - MONGODB_MOUNTED_CONF_DIR
    - /bitnami/conf
    - /opt/bitnami/mongodb/conf/mongodb.conf
    # Moves nothing, but the chart sets it on an arbiter, which holds no data and has no volume.
    - MONGODB_REPLICA_SET_MODE
