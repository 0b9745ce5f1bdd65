# shellcheck shell=bash
# Draining the only node, as docs/install.md describes it.

drain() { kubectl drain n1 --pod-selector app.kubernetes.io/name=storage-gate "$@"; }

deploy
exits 1 drain --timeout 10s
has "disruption budget"
pass "with two replicas, the disruption budget keeps the last replica"

quietly helm upgrade storage-gate manifests/chart -n storage-gate --reuse-values --set replicas=1
quietly kubectl drain n1 --timeout 240s
has 'node/n1 drained'
pass "with one replica, the node drains"

quietly kubectl uncordon n1
wait_for_gate
pass "storage-gate is back after the node is uncordoned"
