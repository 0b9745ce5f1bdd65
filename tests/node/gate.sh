# shellcheck shell=bash
# Installs storage-gate, and sends it requests.

archive_manifest=$(tar -xOf "$archive" manifest.json) || fail "$archive is not an archive as 'docker save' writes it"
image=$(jq -er '.[0].RepoTags[0]' <<<"$archive_manifest") || fail "the image in $archive has no name"

# Puts `storage-gate` on PATH.
unpack_cli() {
    local layer
    mkdir "$work/bin" "$work/image"
    for layer in $(jq -r '.[0].Layers[]' <<<"$archive_manifest"); do
        tar -xOf "$archive" "$layer" >"$work/layer"
        tar -xf "$work/layer" -C "$work/image"
    done
    ln -s "${cli:-$work/image/storage-gate}" "$work/bin/storage-gate"
    quietly storage-gate --version
}

gate_kubectl() { kubectl --namespace storage-gate "$@"; }

gate_pods() { gate_kubectl get pods --selector app.kubernetes.io/name=storage-gate --output name; }

set_security_level() { quietly kubectl label --overwrite namespace storage-gate "pod-security.kubernetes.io/enforce=$1"; }

# Prints the API server's answer to a StorageClass that storage-gate must deny.
bad_request() {
    curl --silent --show-error --max-time 30 --cacert "$work/ca.crt" --header 'Authorization: Bearer admin' \
        --header 'Content-Type: application/yaml' --data-binary @tests/node/bad-class.yaml \
        "$server/apis/storage.k8s.io/v1/storageclasses?dryRun=All&pretty=false"
}

wait_for_gate() {
    quietly gate_kubectl rollout status deployment/storage-gate --timeout=240s
    eventually "storage-gate's first denial" prints '[misplaced-field]' bad_request
}

# Installs or upgrades storage-gate, with values.yaml and the Helm flags in the arguments. $output is what Helm printed.
deploy() {
    if ! kubectl get namespace storage-gate >/dev/null 2>&1; then
        quietly kubectl create namespace storage-gate
        set_security_level restricted
    fi
    quietly make deploy IMAGE="$image" NAMESPACE=storage-gate HELM_FLAGS="--values tests/node/values.yaml $*"
    local printed=$output
    wait_for_gate
    output=$printed
}

are_gone() { [ -z "$(gate_kubectl get --ignore-not-found --output name "$@")" ]; }

# Runs `deploy` with the arguments, and sends bad requests until the old pods are gone. $output has a line for each
# request, `denied`, `admitted` or the error, with repeats folded. $requests is their number.
upgrade_under_traffic() {
    local old traffic
    mapfile -t old < <(gate_pods)
    touch "$work/sending"
    while [ -e "$work/sending" ]; do
        bad_request 2>&1 || true
        sleep 0.1
    done >"$work/answers" &
    traffic=$!
    deploy "$@"
    eventually "the old pods to go" are_gone "${old[@]}"
    eventually "a last denial" prints '[misplaced-field]' tail -1 "$work/answers"
    rm "$work/sending"
    wait $traffic
    requests=$(wc -l <"$work/answers")
    output=$(sed -e 's/.*\[misplaced-field\].*/denied/' -e 's/^{"kind":"StorageClass".*/admitted/' "$work/answers" | uniq)
}
