# shellcheck shell=bash
# The audit's pod leaves an Event on a stuck PVC.

deploy
# The PVC is created before its class is deleted, so the webhook has nothing to say.
sed 's/name: disk$/name: gone/' tests/node/class.yaml >"$work/gone.yaml"
quietly kubectl apply --filename "$work/gone.yaml"
helm template app tests/node/app --set class=gone --show-only templates/claim.yaml >"$work/claim.yaml"
quietly kubectl create --filename "$work/claim.yaml"
quietly kubectl delete storageclass gone

eventually "the audit's Event" prints '[class-not-found]' kubectl get events \
    --selector app.kubernetes.io/managed-by=storage-gate-audit \
    --field-selector reason=ProblemFound,involvedObject.kind=PersistentVolumeClaim,involvedObject.name=app
has 'There is no StorageClass "gone", so the PVC stays Pending'
pass "a PVC whose class was deleted gets the audit's Event"
