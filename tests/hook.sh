#!/bin/sh
# Makes pre-commit build the committed tree from a git URL, as `language: rust` does for users, and run it.
# Unoptimised, since only the packaging is under test. `make test` covers what the hook reports.
set -eu
cd "$(dirname "$0")/.."

fail() { echo "$0: $*" >&2; exit 1; }

command -v pre-commit >/dev/null || fail "pre-commit is not on PATH: install it"
checkout=$PWD
revision=$(git rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
export PRE_COMMIT_HOME="$work/cache" CARGO_TARGET_DIR="$checkout/target/hook"
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16

git init --quiet "$work/user"
cd "$work/user"
cat >.pre-commit-config.yaml <<END
repos:
  - repo: file://$checkout
    rev: $revision
    hooks: [{id: storage-gate}]
END
git add .
pre-commit run

cp "$checkout/tests/fixtures/one-indent/class-indented.yaml" .
git add .
if pre-commit run >"$work/said"; then fail "a broken class passed"; fi
grep -F '[misplaced-field]' "$work/said" || fail "it failed for another reason: $(cat "$work/said")"
