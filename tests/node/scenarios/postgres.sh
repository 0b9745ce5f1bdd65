# shellcheck shell=bash
# PostgreSQL on a fresh ext4 volume: what `check` predicts comes true, `doctor` names it, and the fixes work.
# initdb looks for lost+found before it writes, so each fault is shown with the other one's fix in place.

config=(--config tests/node/config.yaml)

# Runs `check` on the class, and on the chart with the values in the arguments.
check() {
    helm template app tests/node/app "${postgres[@]}" "$@" >"$work/app.yaml"
    findings=$(storage-gate check "${config[@]}" --format json tests/node/class.yaml "$work/app.yaml" 2>"$work/error") ||
        fail "check failed: $findings $(cat "$work/error")"
    output=$(jq -r '[.findings[] | "\(.severity) \(.rule)"] | sort | join(", ")' <<<"$findings")
}

fix_of() { output=$(jq -r --arg rule "$1" '.findings[] | select(.rule == $rule) | .fix' <<<"$findings"); }

# crashes REVISION TEXT: the pod of this revision crashes, with the text in its log.
crashes() {
    eventually "a crash" prints CrashLoopBackOff \
        kubectl get pods --selector "revision=$1" --output 'jsonpath={.items[*].status.containerStatuses}'
    eventually "'$2' in the log" prints "$2" kubectl logs --selector "revision=$1" --tail=-1
    has private-marker
    echo "$output" >"$logs/postgres-$1.log"
}

# diagnosed REVISION RULE TEXT: `doctor` names the rule and the text, and prints none of the log's other lines.
diagnosed() {
    local others
    mapfile -t others < <(grep -vF "$3" "$logs/postgres-$1.log" | grep .)
    exits 1 storage-gate doctor "${config[@]}" --namespace "$namespace"
    has "error[$2]" "keeps crashing" "$3"
    lacks private-marker "${others[@]}"
}

deploy

check
is 'warn lost-and-found, warn volume-not-writable'
fix_of volume-not-writable
has 'fsGroup: 999' 'fsGroupChangePolicy: OnRootMismatch'
fix_of lost-and-found
has PGDATA /var/lib/postgresql/data/
pass "check predicts both faults, and gives their fixes"

check "${subfolder[@]}"
is 'warn volume-not-writable'
install_app "${postgres[@]}" "${subfolder[@]}"
provision app
crashes 1 'Permission denied'
pass "without fsGroup, initdb crashes with Permission denied"
diagnosed 1 volume-not-writable 'Permission denied'
pass "doctor gives volume-not-writable, and no other line of the log"

check "${fs_group[@]}"
is 'warn lost-and-found'
install_app "${postgres[@]}" "${fs_group[@]}"
crashes 2 'It contains a lost+found directory'
pass "without a subfolder, initdb refuses lost+found"
diagnosed 2 lost-and-found lost+found
pass "doctor gives lost-and-found, and no other line of the log"

check "${fs_group[@]}" "${subfolder[@]}"
is ''
install_app "${postgres[@]}" "${fs_group[@]}" "${subfolder[@]}"
wait_for_postgres
quietly storage-gate doctor "${config[@]}" --namespace "$namespace"
has 'Nothing is stuck'
lacks volume-not-writable lost-and-found
pass "with both fixes PostgreSQL runs, and check and doctor find nothing"

# The entrypoint runs no chmod, so a second start fails if the kubelet opens the files to the group again.
install_app "${postgres[@]}" "${fs_group[@]}" "${subfolder[@]}"
wait_for_app
wait_for_postgres
pass "it also runs after the next upgrade"
