# shellcheck shell=bash
# `doctor` and `volumes` read a volume's usage from the kubelet's statistics.

used_percent() {
    kubectl get --raw /api/v1/nodes/n1/proxy/stats/summary | tee "$logs/summary.log" |
        jq -e --arg namespace "$namespace" '.pods[].volume[]? | select(.pvcRef.namespace == $namespace)
            | 100 * .usedBytes / .capacityBytes | floor'
}
is_nearly_full() { [ "$(used_percent)" -gt 90 ]; }

deploy
install_app "${fs_group[@]}"
provision app
wait_for_app
eventually "the kubelet's statistics" used_percent
quietly storage-gate doctor --namespace "$namespace"
lacks volume-nearly-full

# shellcheck disable=SC2016 # The pod's shell expands it.
quietly in_app sh -c 'fallocate -l $(($(stat -f -c "%a * %S" /data) - 2000000)) /data/filler'
eventually "the kubelet to count over 90%" is_nearly_full
pass "the kubelet reports a volume as over 90% full"

quietly storage-gate doctor --namespace "$namespace"
has 'warning[volume-nearly-full]' 'PersistentVolumeClaim "full/app"'
matches '9[0-9] ?%'
pass "doctor warns of it"

quietly storage-gate volumes --namespace "$namespace"
# Columns are at least two spaces apart, and `USED BY` is another one.
output=$(awk -F '  +' 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "USED") used = i } NR == 2 && used { print $used }' <<<"$output")
matches '^[1-9][0-9]'
pass "volumes shows $output under USED"
