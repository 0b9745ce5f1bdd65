# outcome: stuck
# rule: node-name-skips-binding
# said: WaitForFirstConsumer: waiting for first consumer to be created before binding
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s027}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s027}
provisioner: nfs.csi.k8s.io
volumeBindingMode: WaitForFirstConsumer
parameters: {server: nfs.example.com, share: /export}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: s027}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 1
  strategy: {type: Recreate}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
      nodeName: a1
      volumes:
      - name: data0
        ephemeral:
          volumeClaimTemplate:
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests: {storage: 5Gi}
              storageClassName: s027
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
