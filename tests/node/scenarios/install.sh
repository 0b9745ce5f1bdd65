# shellcheck shell=bash
# `make deploy` in a restricted namespace, and a denial through the Service.

deploy
quietly gate_kubectl rollout status deployment/storage-gate-audit --timeout=240s
quietly gate_kubectl get pods --output 'jsonpath={.items[*].status.containerStatuses[*].restartCount}'
is '0 0 0'
exits 1 gate_kubectl run unrestricted --image localhost/shell:1 --dry-run=server
has 'violates PodSecurity "restricted'
pass "make deploy starts three pods in a restricted namespace"

quietly kubectl get validatingwebhookconfiguration storage-gate --output 'jsonpath={.webhooks[0].clientConfig.service.name}'
is storage-gate
exits 1 kubectl create --filename tests/node/bad-class.yaml
has '[misplaced-field]' 'reclaimPolicy is a top-level field, but it is indented under parameters'
pass "a bad class is denied through the Service"
