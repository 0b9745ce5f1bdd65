apiVersion: v1
kind: ConfigMap
metadata: {name: note} # deny namespace-not-given The object has no namespace
