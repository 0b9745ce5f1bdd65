name: bitnami-redis
app: Redis
source: [bitnami/containers@19bf07d, bitnami/bitnami-docker-redis@9c7daa0, bitnami/charts@5165628]
repositories: [bitnami/redis, bitnamilegacy/redis, bitnamisecure/redis]
holds: cache
user: 1001
data:
  path: /bitnami/redis/data
  flags: [--dir]
  movedBy:
    - REDIS_DATA_DIR # not `env`: some releases write `dir` into redis.conf only when the image is built
    - REDIS_DATA_DIR_FILE
    - REDIS_VOLUME_DIR
    - REDIS_EXTRA_FLAGS
    - REDIS_OVERRIDES_FILE
    - /opt/bitnami/redis/mounted-etc # the chart's configuration, which moves the folder to /data
    - /opt/bitnami/redis/etc
