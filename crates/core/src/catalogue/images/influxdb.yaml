name: influxdb
app: InfluxDB
source: [influxdata/influxdata-docker@d457cb9]
repositories: [library/influxdb]
holds: database
commands: [influxd]
versions:
  # No user: since 1.11 the plain tags run as 1500, and the -data and -meta tags as root.
  - before: "2"
    data:
      path: /var/lib/influxdb/data
      env: [INFLUXDB_DATA_DIR]
      movedBy: [-config, --config, INFLUXDB_CONFIG_PATH, /etc/influxdb, INFLUXDB_META_DIR]
    imageVolumes: [/var/lib/influxdb]
  - since: "2"
    before: "3"
    user: 0
    data:
      path: /var/lib/influxdb2/engine
      env: [INFLUXD_ENGINE_PATH]
      flags: [--engine-path]
      movedBy: [INFLUXD_CONFIG_PATH, /etc/influxdb2]
    imageVolumes: [/var/lib/influxdb2, /etc/influxdb2]
  # No folder: 3 may keep everything in an object store.
  - since: "3"
    user: 1500
