#!/bin/sh
# Installs the committed tree with cargo, from a packaged crate and from a git URL, and runs each
# binary away from the checkout. Unoptimised, since only the packaging is under test.
set -eu
cd "$(dirname "$0")/.."

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

cargo package --quiet --locked --no-verify --target-dir "$work/packaged"
tar -xzf "$work"/packaged/package/storage-gate-*.crate -C "$work"
cd "$work"

install_and_run() {
    cargo install --quiet --locked --debug --force --target-dir "$checkout/target/install" --root "$work/root" "$@"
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

install_and_run --path "$work"/storage-gate-*/
install_and_run --git "file://$checkout"
