# shellcheck shell=bash
# Finds the programs. Those from conda-forge share the cache, its layout and its lock with crates/rig/src/tools.rs.

cache=${STORAGE_GATE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/storage-gate}
kubernetes=1.34.3

# Each argument is PROGRAM, or PROGRAM:PACKAGE where Debian's package has another name.
require() {
    local entry missing=()
    for entry; do command -v "${entry%:*}" >/dev/null || missing+=("${entry#*:}"); done
    [ ${#missing[@]} = 0 ] || fail "programs are missing: apt-get install ${missing[*]}"
}

# Runs `COMMAND... FOLDER` to fill the cache's folder $1, unless that has been done before.
cached() {
    local folder=$cache/$1
    shift
    [ ! -e "$folder/.installed" ] || return 0
    mkdir -p "$cache"
    (
        flock 9
        [ ! -e "$folder/.installed" ] || exit 0
        echo "Making $folder" >&2
        rm -rf --one-file-system "$folder"
        "$@" "$folder" 9>&-
        touch "$folder/.installed"
    ) 9>"$cache/install.lock"
}

conda_create() {
    local installer
    installer=$(command -v micromamba || command -v mamba || command -v conda) ||
        fail "$1 is needed: install micromamba, mamba or conda, and it is fetched from conda-forge"
    "$installer" create --yes --quiet --override-channels -c conda-forge -p "$2" "$1"
}

from_conda() {
    cached "$1-$2" conda_create "$1=$2"
    PATH=$cache/$1-$2/bin:$PATH
}

find_programs() {
    require buildah curl ip:iproute2 jq make mke2fs:e2fsprogs mmdebstrap openssl \
        qemu-system-x86_64:qemu-system-x86 unshare:util-linux
    from_conda etcd 3.4.16
    # It has the kubelet and kube-proxy too.
    from_conda kubernetes-server $kubernetes
    from_conda kubernetes-client $kubernetes
    from_conda kubernetes-helm 4.2.0
}
