apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: shop-config, namespace: default}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: shop, namespace: default}
spec:
  sourcePVC: shop # warn backup-claim-not-found no PVC "shop", so no data is copied. Did you mean "shop-config"?
  trigger: {schedule: "0 3 * * *"}
  restic: {repository: shop-restic, copyMethod: Snapshot}
