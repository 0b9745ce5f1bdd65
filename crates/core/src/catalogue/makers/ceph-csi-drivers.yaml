# The chart makes Driver resources, and Ceph's CSI operator runs a driver of that name for each.
name: ceph-csi-drivers
version: 1.0.4
source: [github.com/ceph/ceph-csi-operator]
defaults:
  drivers:
    rbd: {enabled: true, name: rbd.csi.ceph.com}
    cephfs: {enabled: true, name: cephfs.csi.ceph.com}
    nfs: {enabled: true, name: nfs.csi.ceph.com}
    nvmeof: {enabled: true, name: nvmeof.csi.ceph.com}
since: {drivers.nvmeof: 0.6.0}
makes:
  - {kind: CSIDriver, since: 0.4.0, each: [drivers.*], when: [.enabled], name: <.name>}
  - {kind: CSIDriver, before: 0.4.0, each: [drivers.*], when: [.enabled|true], name: <.name>}
resources:
  csi.ceph.io/Driver:
    makes:
      - {kind: CSIDriver, name: <$name>}
