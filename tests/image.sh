#!/bin/sh
# Builds the real Dockerfile with buildah, checks the image, and runs its binary against a real
# API server. Needs root on Debian.
set -eu
cd "$(dirname "$0")/.."

fail() { echo "$0: $*" >&2; exit 1; }

[ "$(id -u)" = 0 ] || fail "run as root, to mount the image"
for program in buildah readelf unshare; do
    command -v $program >/dev/null || fail "install buildah, binutils and util-linux"
done

. tests/buildah.sh
build_image

setting() { buildah inspect --type image --format "$1" "$prefix-image"; }
user=$(setting '{{.OCIv1.Config.User}}')
entrypoint=$(setting '{{index .OCIv1.Config.Entrypoint 0}}')
open_image "$prefix-image"
size=$(du -sb "$root" | cut -f1)

# A kubelet can enforce runAsNonRoot only on a number.
case ${user%%:*} in '' | 0 | *[!0-9]*) fail "the image's user is '$user', not a number above 0" ;; esac
headers=$(readelf --program-headers --dynamic "$root$entrypoint")
case $headers in *INTERP* | *NEEDED*) fail "$entrypoint is not static" ;; esac
for notice in crates.txt glibc.txt rust-standard-library.html; do
    [ -s "$root/notices/$notice.gz" ] || fail "the image does not have /notices/$notice.gz"
done
echo "The image has $size bytes, is static, and runs as $user."

STORAGE_GATE_IMAGE_ROOT=$root STORAGE_GATE_IMAGE_ENTRYPOINT=$entrypoint \
    cargo test --locked --test cluster -- --ignored image::
