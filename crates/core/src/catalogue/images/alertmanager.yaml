name: alertmanager
app: Alertmanager
source: [prometheus/alertmanager@68fb2d5]
repositories: [prom/alertmanager, prometheus/alertmanager]
holds: cache # silences, which peers copy to each other
user: 65534
data:
  path: /alertmanager
  flags: [--storage.path]
  # This one shows that `args` replace the CMD. The default is then data/ in the WORKDIR, where a volume is right too.
  movedBy: [--config.file]
imageVolumes: [/alertmanager]
