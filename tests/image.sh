#!/bin/sh
# Builds the real Dockerfile with buildah, checks the image, and runs its binary against a real
# API server. Needs root on Debian, but no registry and no daemon: unless BUILDER names an image
# that buildah already has, one is put together from this machine's own toolchain.
set -eu
cd "$(dirname "$0")/.."

limit=30000000
prefix=localhost/storage-gate-test-$$

fail() { echo "$0: $*" >&2; exit 1; }

[ "$(id -u)" = 0 ] || fail "run as root, to mount the image"
for program in buildah readelf unshare; do
    command -v $program >/dev/null || fail "install buildah, binutils and util-linux"
done

containers=
clean_up() {
    for container in $containers; do buildah rm "$container" >/dev/null 2>&1 || true; done
    for name in image builder; do buildah rmi "$prefix-$name" >/dev/null 2>&1 || true; done
}
trap clean_up EXIT
trap 'exit 130' INT TERM

# Sets container and root.
open_image() {
    container=$(buildah from --pull-never "$1")
    containers="$containers $container"
    root=$(buildah mount "$container")
}

make_builder() {
    open_image scratch
    mkdir -p "$root/tmp" "$root/rust" "$root/cargo"
    for folder in bin lib lib64; do
        mkdir -p "$root/usr/$folder"
        ln -s "usr/$folder" "$root/$folder"
    done
    # Some packages in the closure are alternatives that are not installed.
    apt-cache depends --recurse --installed --important gcc libc6-dev dash coreutils findutils grep sed gzip libc-bin |
        grep '^[a-z]' | xargs dpkg -L 2>/dev/null | grep -E '^/(usr|bin|lib)' | grep -v ^/usr/share |
        tar -c --no-recursion --ignore-failed-read -T- 2>/dev/null |
        tar -x --keep-directory-symlink -C "$root"
    ln -s gcc "$root/usr/bin/cc"
    sysroot=$(rustc --print sysroot)
    cp -a "$sysroot/bin" "$sysroot/lib" "$root/rust"
    # For release/notices.sh.
    install -D -t "$root/rust/share/doc/rust" "$sysroot/share/doc/rust/COPYRIGHT-library.html"
    cp --parents /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1 "$root"
    cargo vendor --quiet --locked "$root/vendor" >/dev/null
    printf '[source.crates-io]\nreplace-with = "here"\n[source.here]\ndirectory = "/vendor"\n' \
        >"$root/cargo/config.toml"
    buildah config --env PATH=/rust/bin:/usr/bin --env CARGO_HOME=/cargo "$container"
    buildah commit --quiet --rm "$container" "$prefix-builder" >/dev/null
}

[ -n "${BUILDER:-}" ] || make_builder
buildah build --isolation chroot --pull-never --build-arg "BUILDER=${BUILDER:-$prefix-builder}" \
    -t "$prefix-image" .

setting() { buildah inspect --type image --format "$1" "$prefix-image"; }
user=$(setting '{{.OCIv1.Config.User}}')
entrypoint=$(setting '{{index .OCIv1.Config.Entrypoint 0}}')
open_image "$prefix-image"
size=$(du -sb "$root" | cut -f1)

[ "$size" -lt $limit ] || fail "the image has $size bytes; the limit is $limit"
# A kubelet can enforce runAsNonRoot only on a number.
case ${user%%:*} in '' | 0 | *[!0-9]*) fail "the image's user is '$user', not a number above 0" ;; esac
headers=$(readelf --program-headers --dynamic "$root$entrypoint")
case $headers in *INTERP* | *NEEDED*) fail "$entrypoint is not static" ;; esac
for notice in crates.txt glibc.txt rust-standard-library.html; do
    [ -s "$root/notices/$notice.gz" ] || fail "the image lacks /notices/$notice.gz"
done
echo "The image has $size bytes, is static, and runs as $user."

STORAGE_GATE_IMAGE_ROOT=$root STORAGE_GATE_IMAGE_ENTRYPOINT=$entrypoint \
    cargo test --locked --test cluster -- --ignored image::
