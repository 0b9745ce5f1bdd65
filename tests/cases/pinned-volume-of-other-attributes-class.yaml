# expect: warn
# rule: volume-cannot-bind
# mention: volumeAttributesClassName
# why: Kubernetes compares attributes classes too.
{"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "vac-pinned"}, "spec": {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "csi": {"driver": "x.example.com", "volumeHandle": "vac-pinned"}, "storageClassName": "m2", "volumeAttributesClassName": "gold"}}
---
{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "vac-pinned", "namespace": "default"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, "storageClassName": "m2", "volumeName": "vac-pinned"}}
