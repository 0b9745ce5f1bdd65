# outcome: stuck
# rule: volume-not-shareable
# said: 0/5 nodes are available: 1 node(s) had untolerated taint(s), 2 node(s) didn't match PersistentVolume's node affinity, 2 node(s) didn't match pod anti-affinity rules. | FailedAttachVolume: Multi-Attach error for volume "pvc-91a9d39f-e0b2-4221-9c04-6c3c0dc1181c" Volume is already used by pod(s) app-6ff9c7f84d-cr58p
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s003}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s003}
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s003}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s003
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: s003}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 3
  strategy: {}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts:
        - {name: data0, mountPath: /data0}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {app: app}
      volumes:
      - name: data0
        persistentVolumeClaim: {claimName: data0}
      terminationGracePeriodSeconds: 0
      restartPolicy: Always
