# shellcheck shell=bash
# A row in PostgreSQL outlives `helm uninstall`, through keepDeleted and `restore`.

deploy
install_app "${postgres[@]}" "${fs_group[@]}" "${subfolder[@]}"
provision app
volume=$(kubectl get pvc app --output 'jsonpath={.spec.volumeName}')
wait_for_postgres
quietly sql "create table notes as select 'written before the uninstall'"

quietly helm uninstall app
has 'storage-gate keeps the data of the PersistentVolumeClaim \"restore/app\"' "storage-gate restore pv/$volume"
eventually "the PV to be Released" prints 'Released Retain' \
    kubectl get pv "$volume" --output 'jsonpath={.status.phase} {.spec.persistentVolumeReclaimPolicy}'
pass "storage-gate keeps the PV of an uninstalled release"

quietly storage-gate restore --namespace "$namespace" --yes
has "Reserve the PersistentVolume \"$volume\""
install_app "${postgres[@]}" "${fs_group[@]}" "${subfolder[@]}"
wait_for_postgres
quietly sql 'select * from notes'
is 'written before the uninstall'
pass "after restore and a new install, the row is back"
