#!/bin/sh
# Makes the files of a release in OUT, from what build.sh leaves in each BINARIES/TARGET. One of the targets must be this machine's.
#   REPOSITORY        the project's address, such as https://github.com/OWNER/storage-gate, for the krew manifest
#   IMAGE_REPOSITORY  the image that the packaged chart installs by default
set -eu

fail() { echo "$0: $*" >&2; exit 2; }

[ $# = 2 ] || fail "give two folders: BINARIES and OUT"
for need in helm:Helm syft:Syft sha256sum:coreutils cargo:Rust; do
    command -v "${need%:*}" >/dev/null || fail "${need%:*} is not on PATH: install ${need#*:}"
done
tar --version | grep -q GNU || fail "the tar on PATH must be GNU tar"

repository=${REPOSITORY:-}
repository=${repository%/}
image=${IMAGE_REPOSITORY:-storage-gate}
# Both go into YAML as they are.
case $repository in
    *[!A-Za-z0-9._~:/%-]*) fail "REPOSITORY has a character that is not a letter, a digit or one of ._~:/%-" ;;
    '' | https://?* | http://?*) ;;
    *) fail "REPOSITORY must start with https://" ;;
esac
case $image in *[!a-z0-9._:/-]*) fail "IMAGE_REPOSITORY is an image's name in lower case, with no digest" ;; esac
case ${image##*/} in *:*) fail "IMAGE_REPOSITORY takes no tag: the chart uses its appVersion" ;; esac

root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
native=$1/$(rustc --print host-tuple)/storage-gate
[ -x "$native" ] || fail "$native is missing or not executable, and it has to write the completions"
version=$("$native" --version | cut -d' ' -f2)
for field in version appVersion; do
    grep -qxF "$field: $version" "$root/manifests/chart/Chart.yaml" || fail "the chart's $field is not the binary's, $version"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir -p "$work/out" "$work/archive/completions" "$work/crates"

cp "$root/LICENSE" "$root/README.md" "$work/archive"
"$native" completions bash >"$work/archive/completions/storage-gate.bash"
"$native" completions zsh >"$work/archive/completions/_storage-gate"
"$native" completions fish >"$work/archive/completions/storage-gate.fish"

# Cargo.lock also has the crates of the tests and of other platforms, which a scanner would count as ours.
write_sbom() {
    cargo tree --quiet --locked --manifest-path "$root/Cargo.toml" --package storage-gate --target "$1" \
        --edges normal,no-proc-macro --prefix none >"$work/linked"
    awk 'NR == FNR { linked["\"" $1 "\" \"" substr($2, 2) "\""]; next }
        $1 != "[[package]]" || ($4 " " $7) in linked { print $0 "\n" }' "$work/linked" RS= "$root/Cargo.lock" >"$work/crates/Cargo.lock"
    SYFT_CHECK_FOR_APP_UPDATE=false SYFT_FILE_METADATA_SELECTION=none syft scan --quiet "dir:$work/crates" \
        --source-name storage-gate --source-version "$version" --output cyclonedx-json >"$2"
}

krew=$work/out/storage-gate.yaml
sed -e "s|@VERSION@|$version|" -e "s|@REPOSITORY@|$repository|" -e '/^  homepage: $/d' "$root/release/krew.yaml.in" >"$krew"

for binary in "$1"/*/storage-gate; do
    target=$(basename "$(dirname "$binary")")
    case $target in *-linux-*) os=linux ;; *-darwin) os=darwin ;; *) fail "$target is for neither Linux nor macOS" ;; esac
    case $target in x86_64-*) arch=amd64 ;; aarch64-*) arch=arm64 ;; *) fail "$target is for neither amd64 nor arm64" ;; esac
    name=storage-gate_${version}_${os}_$arch
    [ ! -e "$work/out/$name.tar.gz" ] || fail "$1 has two binaries for $os on $arch"

    notices=$(dirname "$binary")/notices
    [ -d "$notices" ] || fail "$notices is missing: release/notices.sh writes it"

    install -m 755 "$binary" "$work/archive"
    rm -rf "$work/archive/notices"
    cp -R "$notices" "$work/archive"
    write_sbom "$target" "$work/out/$name.cdx.json"
    cp "$work/out/$name.cdx.json" "$work/archive/sbom.cdx.json"
    (cd "$work/archive" && tar -czf "../out/$name.tar.gz" --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX -- *)
    cat >>"$krew" <<END
    - selector:
        matchLabels: {os: $os, arch: $arch}
      uri: ${repository:+$repository/releases/download/v$version/}$name.tar.gz
      sha256: "$(sha256sum <"$work/out/$name.tar.gz" | cut -d' ' -f1)"
      bin: storage-gate
END
done

cp -R "$root/manifests/chart" "$work/chart"
cp "$root/LICENSE" "$work/chart"
sed "s|^  repository: storage-gate\$|  repository: \"$image\"|" "$root/manifests/chart/values.yaml" >"$work/chart/values.yaml"
helm package "$work/chart" --destination "$work/out" >/dev/null

(cd "$work/out" && sha256sum -- *) >"$work/SHA256SUMS"
mkdir -p "$2"
cp "$work"/out/* "$work/SHA256SUMS" "$2"
cat "$2/SHA256SUMS"
[ -n "$repository" ] || echo "Without REPOSITORY, the krew manifest has no addresses, and works only with krew's --archive." >&2
