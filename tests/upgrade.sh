#!/bin/sh
# Builds the commit FROM, and upgrades its release to this tree on real control planes. CHART is another chart to
# upgrade to, such as the packaged one.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 FROM [CHART]" >&2; exit 2; }
chart=$(realpath "${2:-$(dirname "$0")/../manifests/chart}")
cd "$(dirname "$0")/.."

commit=$(git rev-parse --quiet --verify "$1^{commit}") || { echo "$0: this clone does not have $1: fetch its history" >&2; exit 2; }
old=$PWD/target/upgrade/$commit
if [ ! -x "$old/storage-gate" ]; then
    mkdir -p "$old"
    git archive "$commit" | tar -xm -C "$old"
    # It shares our compiled dependencies. It has its own profile, so that cargo does not confuse its crates with ours.
    cargo build --locked --manifest-path "$old/Cargo.toml" --target-dir target \
        --config profile.dev.package.storage-gate.opt-level=0 --config profile.dev.package.storage-gate-core.opt-level=0
    cp target/debug/storage-gate "$old"
fi

STORAGE_GATE_UPGRADE_FROM=$old STORAGE_GATE_UPGRADE_TO=$chart \
    cargo test --locked --test cluster -- --ignored --nocapture delivery::upgrade
