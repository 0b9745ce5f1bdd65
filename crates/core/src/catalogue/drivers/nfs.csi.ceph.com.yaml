# It makes a CephFS volume and exports it.
name: nfs.csi.ceph.com
version: v3.12.2
source: [github.com/ceph/ceph-csi]
oldest: v3.6.1
anyPrefix: true
parameters:
  clusterID: {required: true, type: non-empty}
  fsName: {required: true, type: non-empty}
  nfsCluster: {}
  server: {}
  pool: {}
  volumeNamePrefix: {}
  secTypes: {}
  clients: {}
checks:
  - when: [secret.provisioner unset]
    problem: the driver needs a provisioner Secret to reach Ceph
    fix: Add csi.storage.k8s.io/provisioner-secret-name and csi.storage.k8s.io/provisioner-secret-namespace.
  - when: [nfsCluster unset]
    verdict: warn
    problem: Ceph creates no export without nfsCluster
    fix: Add nfsCluster, with the name of the Ceph NFS cluster.
  - when: [server unset]
    verdict: warn
    problem: nodes need server to mount the export, so PVCs would bind and pods would not start
    fix: Add server, with the address of the NFS service.
mounts: [nfs]
placement:
  attaches: false
claims:
  block: []
