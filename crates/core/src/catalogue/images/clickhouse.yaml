name: clickhouse
app: ClickHouse
source: [ClickHouse/ClickHouse@0077b8c]
repositories: [clickhouse/clickhouse-server]
holds: database
user: 0
data:
  path: /var/lib/clickhouse
  movedBy: [-C, --config, --config-file, --path, CLICKHOUSE_CONFIG, /etc/clickhouse-server]
imageVolumes: [/var/lib/clickhouse]
