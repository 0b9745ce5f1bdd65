# expect: warn
# rule: dropped-data-source
# mention: the volume would be empty
# why: Kubernetes drops a dataSourceRef that has a namespace.
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}, spec: {}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp3}, provisioner: ebs.csi.aws.com}
---
{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "cross-ns", "namespace": "default"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, "storageClassName": "gp3", "dataSourceRef": {"apiGroup": "snapshot.storage.k8s.io", "kind": "VolumeSnapshot", "name": "nightly", "namespace": "prod"}}}
