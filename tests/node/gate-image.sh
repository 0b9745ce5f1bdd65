#!/bin/sh
# Builds the real Dockerfile into the image archive $1.
set -eu
archive=$(realpath "$1")
cd "$(dirname "$0")/../.."

. tests/buildah.sh
build_image
rm -f "$archive"
buildah push --quiet "$prefix-image" "docker-archive:$archive:localhost/storage-gate:test"
