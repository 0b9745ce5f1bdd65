# expect: warn
# rule: class-not-found
# mention: kubectl label namespace team-a storage-gate.dev/default-class=gp3 
# why: The class comes from the namespace's label, so leaving it out of the claim cannot help.
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}, spec: {}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp3}, provisioner: ebs.csi.aws.com}
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    storage-gate.dev/default-class: gp33
  name: team-a
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: lbl
  namespace: team-a
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
