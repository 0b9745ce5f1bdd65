# expect: deny
# rule: no-default-class
# mention: "reserved-small" does not fit: it has 1Gi
# why: A claimRef does not make a volume fit.
{"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "reserved-small"}, "spec": {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "csi": {"driver": "x.example.com", "volumeHandle": "reserved-small"}, "claimRef": {"namespace": "default", "name": "reserved-small"}}}
---
{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "reserved-small", "namespace": "default"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "5Gi"}}}}
