#!/bin/bash
# Runs the real image and chart under a real kubelet in a QEMU guest. The arguments pick scenarios; the default
# is all of them. Needs root on Debian. docs/development.md lists the variables.
set -euo pipefail
archive=${STORAGE_GATE_NODE_IMAGE:+$(realpath -m "$STORAGE_GATE_NODE_IMAGE")}
cli=${STORAGE_GATE_NODE_CLI:+$(realpath -m "$STORAGE_GATE_NODE_CLI")}
cd "$(dirname "$0")/../.."
. tests/node/assert.sh
. tests/node/programs.sh

all=(install hold audit upgrade postgres restore full drain host-network)
[ $# -gt 0 ] || set -- "${all[@]}"
for name; do
    [ -f "tests/node/scenarios/$name.sh" ] || fail "there is no scenario $name. Try one of: ${all[*]}"
done

[ "$(id -u)" = 0 ] || fail "run as root, to make the guest's disk and network"
[ "$(uname -m)" = x86_64 ] || fail "the guest and its programs need an x86-64 machine"
[ -z "$archive" ] || [ -f "$archive" ] || fail "STORAGE_GATE_NODE_IMAGE: $archive is not a file"
[ -z "$cli" ] || [ -x "$cli" ] || fail "STORAGE_GATE_NODE_CLI: $cli is not a program"
accelerator=${STORAGE_GATE_NODE_ACCEL:-tcg}
case $accelerator in
    tcg) ;;
    kvm) [ -c /dev/kvm ] || fail "STORAGE_GATE_NODE_ACCEL is kvm, but there is no /dev/kvm" ;;
    *) fail "STORAGE_GATE_NODE_ACCEL is $accelerator, not tcg or kvm" ;;
esac
find_programs

# The cached folders are named after the files that they are made from.
checksum() { cat "$@" | sha256sum | cut -c1-12; }
disk=node-disk-$kubernetes-$(checksum tests/node/disk.sh tests/node/guest/init.sh)
apps=node-apps-$(checksum tests/node/app-images.sh tests/node/guest/postgres.sh)
cached "$disk" tests/node/disk.sh
cached "$apps" tests/node/app-images.sh

logs=$PWD/target/node
mkdir -p "$logs"
rm -f "$logs"/*.log
if [ -z "$archive" ]; then
    archive=$logs/image.tar
    tests/node/gate-image.sh "$archive"
fi

# The namespaces have no route out. When their first process ends, the kernel ends the others, and removes the
# network and the temporary files.
env archive="$archive" cli="$cli" accelerator="$accelerator" disk="$cache/$disk" apps="$cache/$apps" logs="$logs" \
    unshare --net --pid --mount-proc --kill-child tests/node/play.sh "$@" &
trap 'kill -KILL $!; wait $! 2>/dev/null || true; exit 130' INT TERM HUP
wait $!
