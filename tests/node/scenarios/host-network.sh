# shellcheck shell=bash
# With hostNetwork, each replica needs a node of its own.

host_network=(--set hostNetwork=true --set ports.webhook=9443 --set ports.health=9444)

# The replicas that an upgrade with the flags in the arguments would ask for.
count_replicas() {
    quietly helm template storage-gate manifests/chart --namespace storage-gate --dry-run=server --is-upgrade \
        --show-only templates/deployment.yaml "${host_network[@]}" "$@"
    output=$(sed -n 's/^  replicas: //p' <<<"$output")
}

deploy
set_security_level privileged
deploy "${host_network[@]}"
has 'hostNetwork needs a node for each replica' 'runs 1 of 2' 'the webhook is down for some seconds during each upgrade'
quietly gate_kubectl get deployment storage-gate --output 'jsonpath={.spec.replicas} {.status.updatedReplicas} {.status.readyReplicas}'
is '1 1 1'
pass "with two replicas and one node, the rollout ends and Helm says why one runs"

upgrade_under_traffic "${host_network[@]}" --set-string podAnnotations.upgraded=yes
is $'denied\nadmitted\ndenied'
pass "an upgrade replaces the one replica, and the webhook fails open in between"

# This node has no kubelet. It only has to be counted.
quietly kubectl create --filename - <<EOF
apiVersion: v1
kind: Node
metadata:
  name: n2
  labels: {kubernetes.io/os: linux, pool: second}
spec:
  unschedulable: true
EOF
count_replicas --set replicas=3
is 2
count_replicas --set replicas=1
is 1
count_replicas --set nodeSelector.pool=second
is 1
count_replicas --set nodeSelector.pool=none-yet
is 2
quietly kubectl taint node n2 dedicated=batch:NoSchedule
for toleration in '1 {"key":"other","operator":"Exists"}' '1 {"key":"dedicated","value":"web"}' \
    '1 {"operator":"Exists","effect":"NoExecute"}' '2 {"key":"dedicated","value":"batch"}' '2 {"operator":"Exists"}'; do
    count_replicas --set-json "tolerations=[${toleration#* }]"
    is "${toleration%% *}"
done
quietly kubectl delete node n2
set_security_level restricted
pass "only the nodes that nodeSelector and tolerations allow are counted"
