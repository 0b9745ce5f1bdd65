name: loki
app: Loki
source: [grafana/loki@65e30f8]
repositories: [grafana/loki]
holds: state
user: 10001
data:
  path: /loki # only with the configuration that the image ships
  movedBy: [-config.file, --config.file, -common.path-prefix, /etc/loki]
