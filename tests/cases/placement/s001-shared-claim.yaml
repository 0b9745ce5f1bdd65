# outcome: stuck
# rule: volume-not-shareable
# said: FailedAttachVolume: Multi-Attach error for volume "pvc-070b979d-02e4-41b3-bd3e-dfab3fbbde0a" Volume is already used by pod(s) app-0
# after: install
apiVersion: v1
kind: Namespace
metadata: {name: s001}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: s001}
provisioner: ebs.csi.aws.com
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data0, namespace: s001}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  storageClassName: s001
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app, namespace: s001}
spec:
  selector:
    matchLabels: {app: app}
  replicas: 3
  podManagementPolicy: OrderedReady
  volumeClaimTemplates: []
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
