# shellcheck shell=sh
# Builds the real Dockerfile with buildah. Needs root on Debian, but no registry and no daemon: unless
# BUILDER names an image that buildah already has, one is put together from this machine's own toolchain.
# Source it in the repository's root. It sets the traps that remove its containers and images.

prefix=localhost/storage-gate-test-$$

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

# Builds the image "$prefix-image".
build_image() {
    [ -n "${BUILDER:-}" ] || make_builder
    buildah build --isolation chroot --pull-never --build-arg "BUILDER=${BUILDER:-$prefix-builder}" \
        -t "$prefix-image" .
}
