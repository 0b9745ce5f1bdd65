image: localhost/shell:1
mountPath: /data
# Empty leaves storageClassName out.
class: disk
fsGroup: null
env: {}
