name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The tests need their ended children reaped.
    container:
      image: rust:1.95-bookworm
      options: --init
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  node:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # The test needs Debian, /dev/kvm, and the right to make namespaces and mounts.
    container:
      image: rust:1.95-bookworm
      options: --init --privileged
      # buildah's overlay storage cannot lie on the container's own overlay.
      volumes: ["containers:/var/lib/containers"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - run: apt-get update && apt-get install --yes --no-install-recommends buildah e2fsprogs iproute2 jq mmdebstrap qemu-system-x86
      - run: make test-node
        env:
          STORAGE_GATE_NODE_ACCEL: kvm
      - if: failure()
        run: tail -n 200 target/node/*.log
