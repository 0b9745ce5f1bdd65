apiVersion: v1
kind: ConfigMap
metadata: {name: a, namespace: default}
data:
  name: ${HOST/-prod} # deny build-failed Flux needs a second slash
