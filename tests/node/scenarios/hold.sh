# shellcheck shell=bash
# Helm creates a PVC without a StorageClass, and waits for a default class.

make_default() { quietly kubectl annotate --overwrite storageclass disk "storageclass.kubernetes.io/is-default-class=$1"; }

deploy
install_app --set class= &
helm=$!
eventually "the Event of the hold" prints '[no-default-class]' kubectl get events --field-selector reason=Held
has 'The PVC names no StorageClass and the cluster has no default one'
exits 1 kubectl get pvc app
has NotFound
pass "Helm's PVC without a StorageClass is held"

make_default true
wait $helm || fail "Helm did not carry on"
provision app
wait_for_app
quietly in_app grep ' /data ' /proc/mounts
matches '^/dev/loop[0-9] /data ext4 rw'
make_default false
pass "with a default class, the same Helm command ends, and the PVC is bound and mounted"
