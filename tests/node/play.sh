#!/bin/bash
# Starts the cluster and plays the scenarios in the arguments. run.sh calls it, in new namespaces.
set -euo pipefail
. tests/node/assert.sh
[ $$ = 1 ] || fail "use tests/node/run.sh"
: "${archive:?}" "${accelerator:?}" "${disk:?}" "${apps:?}" "${logs:?}"

work=$logs/tmp
mkdir -p "$work"
mount -t tmpfs tmpfs "$work"
# Keeps the user's own settings and caches, and the variables of a calling make, away from the programs.
export HOME=$work TMPDIR=$work KUBECONFIG=$work/admin.kubeconfig PATH=$work/bin:$PATH no_proxy='*' NO_PROXY='*'
unset MAKEFLAGS "${!HELM_@}" "${!XDG_@}"

. tests/node/app.sh
. tests/node/cluster.sh
. tests/node/gate.sh
. tests/node/provisioner.sh

save_state() {
    kubectl get nodes,pods,pvc,pv,events --all-namespaces --output wide --request-timeout 10s >"$logs/state.log" 2>&1 || true
    local options=(--all-pods --prefix --tail 100 --request-timeout 10s)
    {
        kubectl logs deployment/app "${options[@]}" || true
        gate_kubectl logs deployment/storage-gate "${options[@]}" || true
    } >"$logs/pods.log" 2>&1
    echo "The logs are in $logs." >&2
}
trap '[ $? = 0 ] || save_state' EXIT
trap 'exit 1' USR1

scenario=node
unpack_cli
start_cluster
create_class
pass "a real kubelet is Ready"

for scenario; do
    # In a shell of its own, so that its variables and functions reach no other scenario.
    (
        namespace=$scenario
        quietly kubectl create namespace "$namespace"
        quietly kubectl config set-context --current --namespace "$namespace"
        eventually "the namespace's ServiceAccount" kubectl get serviceaccount default
        # shellcheck source=/dev/null
        . "tests/node/scenarios/$scenario.sh"
        quietly kubectl delete namespace "$namespace" --wait=false
    )
done
echo "All passed in $SECONDS s."
