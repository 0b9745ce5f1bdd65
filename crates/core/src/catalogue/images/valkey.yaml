name: valkey
app: Valkey
source: [valkey-io/valkey-container@ae6141e]
repositories: [valkey/valkey]
holds: cache
commands: [valkey-server]
user: 0
data:
  path: /data # the WORKDIR
  flags: [--dir]
  # The configuration file is a positional argument and can be anywhere. The paths are its usual places.
  movedBy: [--include, --sentinel, VALKEY_EXTRA_FLAGS, /usr/local/etc/valkey, /etc/valkey, /etc/valkey.conf, /usr/local/etc/redis, /etc/redis, /conf, /config]
versions:
  - before: "8.1" # not confirmed for later releases
    imageVolumes: [/data]
