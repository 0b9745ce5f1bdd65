# report: true
# expect: warn
# rule: update-drops-mount
# mention: hub-database
# why: After the upgrade the StatefulSet no longer mounts the existing claim.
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
  labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - {name: driver.longhorn.io, nodeID: node-1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-2}
spec:
  drivers:
  - {name: driver.longhorn.io, nodeID: node-2}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
status:
  conditions:
  - {type: Ready, status: 'True'}
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.1, osImage: Ubuntu 24.04 LTS, containerRuntimeVersion: 'containerd://2.0.5'}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-3}
spec:
  drivers:
  - {name: driver.longhorn.io, nodeID: node-3}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: driver.longhorn.io}
spec: {attachRequired: true, fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: longhorn
  annotations: {storageclass.kubernetes.io/is-default-class: 'true'}
provisioner: driver.longhorn.io
reclaimPolicy: Delete
volumeBindingMode: Immediate
allowVolumeExpansion: true
parameters: {numberOfReplicas: '3', staleReplicaTimeout: '30', fsType: ext4}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-80fa4f6a-1916-5257-8fd3-875f80417a49
  annotations: {pv.kubernetes.io/provisioned-by: driver.longhorn.io}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: hub-database, uid: 80fa4f6a-1916-5257-8fd3-875f80417a49}
  csi: {driver: driver.longhorn.io, volumeHandle: pvc-80fa4f6a-1916-5257-8fd3-875f80417a49, fsType: ext4}
  storageClassName: longhorn
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: hub-database
  namespace: app
  annotations: {pv.kubernetes.io/bind-completed: 'yes', pv.kubernetes.io/bound-by-controller: 'yes', volume.kubernetes.io/storage-provisioner: driver.longhorn.io}
  uid: 80fa4f6a-1916-5257-8fd3-875f80417a49
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
  volumeName: pvc-80fa4f6a-1916-5257-8fd3-875f80417a49
  volumeMode: Filesystem
  storageClassName: longhorn
status:
  phase: Bound
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hub-database
  namespace: app
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: hub}
  annotations: {meta.helm.sh/release-name: hub, meta.helm.sh/release-namespace: app}
spec:
  selector:
    matchLabels: {app: hub-database}
  template:
    metadata:
      labels: {app: hub-database}
    spec:
      containers:
      - name: main
        image: goharbor/harbor-db:v2.11.1
        env:
        - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
        volumeMounts:
        - {name: database-data, mountPath: /var/lib/postgresql/data}
      securityContext: {runAsUser: 999, fsGroup: 999}
      volumes:
      - name: database-data
        persistentVolumeClaim: {claimName: hub-database}
  replicas: 1
  serviceName: hub-database
---
apiVersion: v1
kind: Pod
metadata:
  name: hub-database-0
  namespace: app
  labels: {app: hub-database}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: hub-database, uid: 44090535-7622-5f8a-9d7a-a020aea5e7c8, controller: true}
spec:
  containers:
  - name: main
    image: goharbor/harbor-db:v2.11.1
    env:
    - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
    volumeMounts:
    - {name: database-data, mountPath: /var/lib/postgresql/data}
  securityContext: {runAsUser: 999, fsGroup: 999}
  volumes:
  - name: database-data
    persistentVolumeClaim: {claimName: hub-database}
  nodeName: node-1
status: {phase: Running}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hub-database
  namespace: app
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: hub}
  annotations: {meta.helm.sh/release-name: hub, meta.helm.sh/release-namespace: app}
spec:
  selector:
    matchLabels: {app: hub-database}
  template:
    metadata:
      labels: {app: hub-database}
    spec:
      containers:
      - name: main
        image: goharbor/harbor-db:v2.11.1
        env:
        - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
      securityContext: {runAsUser: 999, fsGroup: 999}
  replicas: 1
  serviceName: hub-database
