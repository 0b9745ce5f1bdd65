#!/bin/sh
# Builds FOLDER/TARGET/storage-gate and its notices for package.sh. TARGET is a Rust target, by default this machine's.
set -eu

[ $# -ge 1 ] || { echo "usage: $0 FOLDER [TARGET]" >&2; exit 2; }
root=$(dirname "$0")/..
target=${2:-$(rustc --print host-tuple)}

# macOS has no static system library.
case $target in *-linux-*) export RUSTFLAGS="-C target-feature=+crt-static" ;; esac
cargo build --release --locked --package storage-gate \
    --manifest-path "$root/Cargo.toml" --target-dir "$root/target" --target "$target"
mkdir -p "$1/$target"
cp "$root/target/$target/release/storage-gate" "$1/$target/"
"$root/release/notices.sh" "$target" "$1/$target/notices"
