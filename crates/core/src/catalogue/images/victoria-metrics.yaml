name: victoria-metrics
app: VictoriaMetrics
source: [VictoriaMetrics/VictoriaMetrics@37f48cd]
repositories: [victoriametrics/victoria-metrics]
holds: state
user: 0
data:
  path: /victoria-metrics-data # the flag's default is relative, and the image has no WORKDIR
  flags: [-storageDataPath, --storageDataPath]
  movedBy: [-envflag.enable, --envflag.enable]
