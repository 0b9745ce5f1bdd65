name: redis
app: Redis
source: [redis/docker-library-redis@e5650da]
repositories: [library/redis]
holds: cache
commands: [redis-server]
user: 0
data:
  path: /data # the WORKDIR
  flags: [--dir]
  # The configuration file is a positional argument and can be anywhere. These are its usual places.
  movedBy: [--include, --sentinel, /usr/local/etc/redis, /usr/local/etc/redis.conf, /etc/redis, /etc/redis.conf, /redis.conf, /redis-master, /conf, /config]
versions:
  - before: "8" # not confirmed for the releases of 8
    imageVolumes: [/data]
