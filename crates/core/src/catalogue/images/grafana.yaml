name: grafana
app: Grafana
source: [grafana/grafana@9af98dc, grafana/grafana-docker@984f4e0, streamnative/apache-pulsar-grafana-dashboard@9a61a26]
repositories:
  - grafana/grafana
  - grafana/grafana-oss
  - grafana/grafana-enterprise
  - streamnative/apache-pulsar-grafana-dashboard-k8s # adds dashboards, and keeps the user and GF_PATHS_DATA
holds: state
user: 472 # since 5.1.
data:
  path: /var/lib/grafana
  env: [GF_PATHS_DATA]
  # Each can put the database in another file or on a server, and then the folder holds nothing of worth.
  movedBy:
    - --config
    - GF_PATHS_CONFIG
    - GF_DATABASE_PATH
    - GF_DATABASE_TYPE
    - GF_DATABASE_TYPE__FILE
    - GF_DATABASE_HOST
    - GF_DATABASE_URL
    - GF_DATABASE_URL__FILE
    - /etc/grafana/grafana.ini
