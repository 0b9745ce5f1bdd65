#!/bin/sh
# Writes the notices of everything that is linked into the binary for TARGET to FOLDER. Run it where the binary is built,
# as the Rust and C libraries are that machine's.
set -eu

fail() { echo "$0: $*" >&2; exit 2; }

[ $# = 2 ] || fail "give a Rust target and a folder"
target=$1 out=$2 manifest=$(dirname "$0")/../Cargo.toml
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir -p "$out"

# Cargo says which crates are linked, and where their source is. Our own are under LICENSE.
cargo tree --quiet --locked --manifest-path "$manifest" --package storage-gate --target "$target" \
    --edges normal,no-proc-macro --prefix none --no-dedupe --format '{p} {l}' >"$work/tree"
grep -Ev '^storage-gate(-core)? ' "$work/tree" | LC_ALL=C sort -u >"$work/linked"
cargo metadata --quiet --locked --manifest-path "$manifest" --filter-platform "$target" --format-version 1 >"$work/metadata"
grep -o '"manifest_path":"[^"]*"' "$work/metadata" | sed 's|^[^/]*||; s|/Cargo.toml"$||' >"$work/folders"

while read -r name version licence; do
    # A vendored crate's folder may lack the version.
    folder=$(grep "/$name-${version#v}\$" "$work/folders" || grep "/$name\$" "$work/folders") || fail "$name has no source"
    printf '\n======== %s %s\nLicence: %s\n' "$name" "${version#v}" "$licence"
    # Subfolders have the licences of C code that a crate includes.
    find "$folder" -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'copyright*' -o -iname 'notice*' \) ! -name '*.rs' |
        LC_ALL=C sort >"$work/files"
    [ -s "$work/files" ] || { echo "The crate has no licence file."; sed -n '/^authors = \[$/,/^]/p; /^authors = .*]/p; /^repository = /p' "$folder/Cargo.toml"; }
    while read -r file; do
        title="$name ${version#v}: ${file#"$folder"/}" first=$work/$(cksum <"$file")
        printf '\n-------- %s\n' "$title"
        if [ -e "$first" ]; then
            echo "The same text as $(cat "$first")"
        else
            echo "$title" >"$first"
            cat "$file"
        fi
    done <"$work/files"
done <"$work/linked" >"$out/crates.txt"

cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$out/rust-standard-library.html"

case $target in *-linux-gnu*)
    : >"$work/glibc"
    # Where Debian, Fedora and Arch keep them.
    for file in /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1 /usr/share/licenses/glibc/* \
        /usr/share/licenses/spdx/LGPL-2.1-or-later.txt; do
        [ ! -f "$file" ] || cat "$file" >>"$work/glibc"
    done
    [ -s "$work/glibc" ] || fail "glibc's licence is not on this machine"
    cat - "$work/glibc" >"$out/glibc.txt" <<END
storage-gate is statically linked with $(getconf GNU_LIBC_VERSION), under the GNU Lesser General Public License 2.1 or later.
The source of glibc is at https://sourceware.org/glibc/. To link storage-gate with another glibc, build it from its own
source with release/build.sh on a machine that has that glibc.

END
esac
chmod -R a+rX "$out"
