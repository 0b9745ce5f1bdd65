# shellcheck shell=bash
# Assertions. Those that run a command leave what it printed in $output.

fail() {
    printf 'FAILED %s\n' "${scenario:+$scenario: }$*" >&2
    exit 1
}

pass() { printf 'ok %4d s  %s: %s\n' $SECONDS "$scenario" "$*"; }

# exits CODE COMMAND...
exits() {
    local expected=$1 code=0
    shift
    output=$("$@" 2>&1) || code=$?
    [ $code = "$expected" ] || fail "'$*' exited with $code, not $expected:"$'\n'"$output"
}

quietly() { exits 0 "$@"; }

# eventually WHAT COMMAND...: repeats the command until it succeeds.
eventually() {
    local what=$1 deadline=$((SECONDS + 240))
    shift
    until output=$("$@" 2>&1); do
        [ $SECONDS -lt $deadline ] || fail "timed out waiting for $what:"$'\n'"$output"
        sleep 1
    done
}

# prints TEXT COMMAND...: succeeds if the command prints the text, whatever its exit code. For `eventually`.
prints() {
    local text=$1 printed
    shift
    printed=$("$@" 2>&1) || true
    echo "$printed"
    [[ $printed == *"$text"* ]]
}

has() {
    local text
    for text; do [[ $output == *"$text"* ]] || fail "'$text' is not in:"$'\n'"$output"; done
}

lacks() {
    local text
    for text; do [[ $output != *"$text"* ]] || fail "'$text' is in:"$'\n'"$output"; done
}

is() { [ "$output" = "$1" ] || fail "expected '$1', but got:"$'\n'"$output"; }

matches() { [[ $output =~ $1 ]] || fail "nothing matches '$1' in:"$'\n'"$output"; }
