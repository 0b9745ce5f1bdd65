# outcome: stuck
# rule: exceeds-quota
# said: 0/5 nodes are available: waiting for ephemeral volume controller to create the persistentvolumeclaim "app-bchqj-data0". | FailedBinding: ephemeral volume data0: create PVC app-bchqj-data0: persistentvolumeclaims "app-bchqj-data0" is forbidden: exceeded quota: storage, requested: persistentvolumeclaims=1, used: persistentvolumeclaims=0, limited: persistentvolumeclaims=0
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s021}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: storage, namespace: s021}
spec:
  hard: {persistentvolumeclaims: '0'}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s021}
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: batch/v1
kind: Job
metadata: {name: app, namespace: s021}
spec:
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
      volumes:
      - name: data0
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests: {storage: 5Gi}
              storageClassName: s021
      terminationGracePeriodSeconds: 0
      restartPolicy: Never
