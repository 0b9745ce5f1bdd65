#!/bin/sh
# Installs the committed tree with cargo, from its packaged crates and from a git URL, and runs each
# binary away from the checkout. Unoptimised, since only the packaging is under test.
set -eu
cd "$(dirname "$0")/.."

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

cargo package --quiet --locked --no-verify --target-dir "$work/packaged" -p storage-gate-core -p storage-gate
cd "$work"
mkdir core program
tar -xzf packaged/package/storage-gate-core-*.crate -C core --strip-components=1
tar -xzf packaged/package/storage-gate-[0-9]*.crate -C program --strip-components=1

# No registry has the core, so its unpacked crate stands in. The lock file must then have no source or checksum for it.
printf '\n[patch.crates-io]\nstorage-gate-core.path = "../core"\n' >>program/Cargo.toml
sed '/^name = "storage-gate-core"$/,/^$/{/^source = /d;/^checksum = /d;}' program/Cargo.lock >unsourced.lock
mv unsourced.lock program/Cargo.lock

install_and_run() {
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --quiet --locked --debug --force --target-dir "$checkout/target/install" --root "$work/root" "$@"
    gate=$work/root/bin/storage-gate
    "$gate" --version
    "$gate" completions bash | grep -q doctor
    # The driver catalogue must have come along.
    "$gate" check - <<'END' | grep 'Did you mean "throughput"'
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: gp3}
provisioner: ebs.csi.aws.com
parameters: {throughtput: "250"}
END
}

install_and_run --path program
install_and_run --git "file://$checkout"
