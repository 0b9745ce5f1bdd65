#!/bin/bash
# The script of action.yml. It has to run on the bash 3.2 of macOS.
set -euo pipefail

# No input is repeated in a message: on a line of its own, it would be a command to the runner.
fail() { echo "::error title=storage-gate::$*"; exit 2; }

version=${INPUT_VERSION:-$(sed -n 's/^appVersion: //p' "$GITHUB_ACTION_PATH/manifests/chart/Chart.yaml")}
version=${version#v}
[[ $version =~ ^[0-9][0-9A-Za-z.+-]*$ ]] || fail "version must be a release's number, such as 0.2.0"

repository=${INPUT_REPOSITORY_URL:-${ACTION_REPOSITORY:+$GITHUB_SERVER_URL/$ACTION_REPOSITORY}}
[[ $repository =~ ^https?://[^[:space:]]+$ ]] || fail "set repository-url to the address of the repository that has the release"
release=${repository%/}/releases/download/v$version

case $RUNNER_OS in Linux) os=linux ;; macOS) os=darwin ;; *) fail "there are releases for Linux and macOS only" ;; esac
case $RUNNER_ARCH in X64) arch=amd64 ;; ARM64) arch=arm64 ;; *) fail "there are releases for X64 and ARM64 only" ;; esac
archive=storage-gate_${version}_${os}_$arch.tar.gz

arguments=(check --format github)
[ -z "$INPUT_BASE" ] || arguments=(plan --format github "--base=$INPUT_BASE" "--summary=$GITHUB_STEP_SUMMARY")
work=$(mktemp -d "$RUNNER_TEMP/storage-gate.XXXXXX")
# xargs reads quotes as a shell does, and runs nothing that is in them.
xargs printf '%s\n' <<<"$INPUT_FLAGS" >"$work/flags" || fail "flags has a quote that is not closed"
add_lines() { while read -r line; do [ -z "$line" ] || arguments+=("$line"); done; }
add_lines <"$work/flags"
arguments+=(--)
# These flags name what to check, unless they are the values for a chart of Applications.
default=.
if grep -Eq '^(-[kf]|--kustomize|--values|--set)' "$work/flags" && ! grep -qx -- --argocd "$work/flags"; then default=; fi
add_lines <<<"${INPUT_PATHS:-$default}"

download() {
    curl --fail --silent --show-error --location --globoff --retry 3 --proto-redir =https --output "$work/$1" "$release/$1" ||
        fail "cannot download $1 of release v$version"
}
download "$archive"
expected=$INPUT_SHA256
if [ -z "$expected" ]; then
    download SHA256SUMS
    expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$work/SHA256SUMS")
fi
actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$work/$archive")
[ "${actual%% *}" = "$expected" ] || fail "$archive does not have the expected checksum, and was not run"

mkdir "$work/bin"
tar -xzf "$work/$archive" -C "$work/bin" storage-gate
echo "$work/bin" >>"$GITHUB_PATH"
exec "$work/bin/storage-gate" "${arguments[@]}"
