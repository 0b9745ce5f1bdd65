name: prometheus
app: Prometheus
source: [prometheus/prometheus@931f270]
repositories: [prom/prometheus, prometheus/prometheus]
holds: state
commands: [prometheus]
retention: {time: --storage.tsdb.retention.time, size: --storage.tsdb.retention.size, defaultDays: 15}
user: 65534 # nobody. The -distroless tags run as 65532, and cannot write to a root-owned disk either.
data:
  path: /prometheus
  flags: [--storage.tsdb.path]
  movedBy:
    - --agent
    - --storage.agent.path
    - -storage.local.path # 1.x
    # This one shows that `args` replace the CMD. The default is then data/ in the WORKDIR, where a volume is right too.
    - --config.file
imageVolumes: [/prometheus]
