# expect: deny
# rule: unknown-parameter
# mention: tiering
# why: The key is tier; the driver refuses unknown keys.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: spectrumscale.csi.ibm.com
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: scale
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: spectrumscale.csi.ibm.com
volumeBindingMode: Immediate
parameters:
  volBackendFs: fs1
  tiering: system
