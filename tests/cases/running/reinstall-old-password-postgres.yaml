# report: true
# expect: warn
# rule: old-claim-new-password
# mention: data-db-0
# why: A reinstall makes a new password but takes over the old claim, which holds the old one.
# update: true
---
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: v1
kind: Namespace
metadata: {name: kube-system}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-central1-a, topology.gke.io/zone: us-central1-a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Container-Optimized OS from Google, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: node-1
    topologyKeys: [topology.gke.io/zone]
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-central1-a, topology.gke.io/zone: us-central1-a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Container-Optimized OS from Google, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: node-2
    topologyKeys: [topology.gke.io/zone]
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64, topology.kubernetes.io/zone: us-central1-a, topology.gke.io/zone: us-central1-a}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Container-Optimized OS from Google, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers:
  - name: pd.csi.storage.gke.io
    nodeID: node-3
    topologyKeys: [topology.gke.io/zone]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: pd.csi.storage.gke.io}
spec: {attachRequired: true, fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard-rwo
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: pd.csi.storage.gke.io
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: {type: pd-balanced}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-a97a010a-9004-5bb1-93a8-1c8c6e54834f
  annotations: {pv.kubernetes.io/provisioned-by: pd.csi.storage.gke.io}
spec:
  capacity: {storage: 8Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: data-db-0, uid: a97a010a-9004-5bb1-93a8-1c8c6e54834f}
  csi: {driver: pd.csi.storage.gke.io, volumeHandle: projects/demo/zones/us-central1-a/disks/pvc-a97a010a-9004-5bb1-93a8-1c8c6e54834f, fsType: ext4}
  storageClassName: standard-rwo
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-db-0
  namespace: app
  labels: {app: db}
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: pd.csi.storage.gke.io}
  uid: a97a010a-9004-5bb1-93a8-1c8c6e54834f
  creationTimestamp: '2026-11-01T09:00:00Z'
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
  volumeName: pvc-a97a010a-9004-5bb1-93a8-1c8c6e54834f
  volumeMode: Filesystem
  storageClassName: standard-rwo
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 8Gi}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: app}
stringData: {password: example}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  namespace: app
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: db}
  annotations: {meta.helm.sh/release-name: db, meta.helm.sh/release-namespace: app}
spec:
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - name: main
        image: bitnami/postgresql:11
        env:
        - name: POSTGRES_PASSWORD
          valueFrom:
            secretKeyRef: {name: db, key: password}
        volumeMounts:
        - {name: data, mountPath: /bitnami/postgresql}
      securityContext: {fsGroup: 1001}
  replicas: 1
  serviceName: db
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 8Gi}
