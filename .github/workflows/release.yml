# Only `publish` may write, and it runs no code of this repository or of its dependencies.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  names:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
      charts: ${{ steps.names.outputs.charts }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: names
        run: |
          version=$(sed -n 's/^appVersion: //p' manifests/chart/Chart.yaml)
          [ "$GITHUB_REF_NAME" = "v$version" ] || { echo "::error::The tag must be v$version, the chart's appVersion"; exit 1; }
          {
            echo "version=$version"
            echo "image=ghcr.io/${GITHUB_REPOSITORY,,}"
            echo "charts=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts"
          } >>"$GITHUB_OUTPUT"

  test:
    needs: names
    uses: ./.github/workflows/ci.yml

  linux:
    needs: names
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, arch: amd64, target: x86_64-unknown-linux-gnu}
          - {runner: ubuntu-24.04-arm, arch: arm64, target: aarch64-unknown-linux-gnu}
    runs-on: ${{ matrix.runner }}
    env:
      ARCH: ${{ matrix.arch }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the image, and take its binary for the archive
        run: |
          docker build --provenance=false --tag "storage-gate:$ARCH" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" .
          docker run --rm "storage-gate:$ARCH" --version
          docker save --output "$ARCH.tar" "storage-gate:$ARCH"
          mkdir -p "binaries/$TARGET"
          container=$(docker create "storage-gate:$ARCH")
          docker cp "$container:/storage-gate" "binaries/$TARGET/"
          docker cp "$container:/notices" "binaries/$TARGET/"
          gunzip "binaries/$TARGET"/notices/*
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: image-${{ matrix.arch }}
          path: ${{ matrix.arch }}.tar
          if-no-files-found: error
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: binary-${{ matrix.target }}
          path: binaries
          if-no-files-found: error

  macos:
    needs: names
    strategy:
      matrix:
        include:
          - {runner: macos-15-intel, target: x86_64-apple-darwin}
          - {runner: macos-15, target: aarch64-apple-darwin}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          release/build.sh binaries "$TARGET"
          "binaries/$TARGET/storage-gate" --version
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: binary-${{ matrix.target }}
          path: binaries
          if-no-files-found: error

  package:
    needs: [names, linux, macos]
    runs-on: ubuntu-24.04
    env:
      REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      IMAGE_REPOSITORY: ${{ needs.names.outputs.image }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: binary-*
          path: binaries
          merge-multiple: true
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          micromamba create --yes --override-channels -c conda-forge -p "$RUNNER_TEMP/tools" syft=1.44.0 kubernetes-helm=4.2.0
          # Artifacts lose their modes.
          chmod +x binaries/*/storage-gate
          PATH=$RUNNER_TEMP/tools/bin:$PATH release/package.sh binaries dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: dist
          path: dist
          if-no-files-found: error

  publish:
    needs: [names, test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write # The release.
      packages: write # The images and the chart.
      id-token: write # Signing without a key.
    env:
      VERSION: ${{ needs.names.outputs.version }}
      IMAGE: ${{ needs.names.outputs.image }}
      CHARTS: ${{ needs.names.outputs.charts }}
    steps:
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: image-*
          merge-multiple: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: dist
          path: dist
      - name: Log in
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
      - name: Push and sign the images
        run: |
          for arch in amd64 arm64; do
            docker load --input "$arch.tar"
            docker tag "storage-gate:$arch" "$IMAGE:$VERSION-$arch"
            docker push "$IMAGE:$VERSION-$arch"
          done
          docker manifest create "$IMAGE:$VERSION" "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
          digest=$(docker manifest push "$IMAGE:$VERSION" | tail -n 1)
          cosign sign --yes --recursive "$IMAGE@$digest"
      - name: Push and sign the chart
        run: |
          helm push "dist/storage-gate-$VERSION.tgz" "oci://$CHARTS" 2>&1 | tee pushed
          cosign sign --yes "$CHARTS/storage-gate@$(sed -n 's/^Digest: //p' pushed)"
      - name: Sign the checksums, and make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cosign sign-blob --yes --bundle dist/SHA256SUMS.sigstore.json dist/SHA256SUMS
          case $VERSION in *-*) is_early=true ;; *) is_early=false ;; esac
          gh release create "v$VERSION" dist/* --verify-tag --prerelease="$is_early" \
            --notes "[Changes and upgrade steps]($GITHUB_SERVER_URL/$GH_REPO/blob/v$VERSION/CHANGELOG.md)"

  try-action:
    needs: publish
    strategy:
      matrix:
        runner: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./
        with:
          repository-url: ${{ github.server_url }}/${{ github.repository }}
          paths: tests/fixtures/one-indent/class-mended.yaml
