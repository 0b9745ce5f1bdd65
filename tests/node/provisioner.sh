# shellcheck shell=bash
# Stands in for the provisioner of the class `disk`. A volume is one of the guest's blank loop devices, which the
# kubelet formats and mounts as a `local` volume.

create_class() {
    quietly kubectl apply --filename tests/node/class.yaml
    # Registers the driver as its node plugin would. Otherwise storage-gate warns that no node has the driver.
    eventually "the CSINode" kubectl patch csinode n1 --type merge \
        --patch '{"spec": {"drivers": [{"name": "disk.example.com", "nodeID": "n1"}]}}'
}

# Creates the PV for the PVC $1, and waits until they are bound. No PV is deleted, so each gets a new device.
provision() {
    local uid number
    eventually "the PVC $1 to ask for a volume" prints disk.example.com \
        kubectl get pvc "$1" --output 'jsonpath={.metadata.annotations}'
    uid=$(kubectl get pvc "$1" --output 'jsonpath={.metadata.uid}')
    number=$(kubectl get pv --output name | wc -l)
    quietly kubectl create --filename - <<EOF
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-$uid
  annotations: {pv.kubernetes.io/provisioned-by: disk.example.com}
spec:
  storageClassName: disk
  capacity: {storage: 128Mi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: $namespace, name: $1, uid: $uid}
  local: {path: /dev/loop$number, fsType: ext4}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}]
EOF
    quietly kubectl wait "pvc/$1" '--for=jsonpath={.status.phase}=Bound' --timeout=60s
}
