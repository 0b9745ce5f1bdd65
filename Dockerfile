ARG BUILDER=rust:1.95
FROM ${BUILDER} AS build
WORKDIR /src
COPY . .
# This stage runs on the image's platform, emulated if need be. A BUILDER that lacks that platform would mislabel the image.
ARG TARGETARCH
RUN case "$TARGETARCH $(rustc --print host-tuple)" in \
      "amd64 x86_64-"* | "arm64 aarch64-"*) ;; \
      amd64* | arm64*) echo "BUILDER is not an image for $TARGETARCH" >&2; exit 1 ;; \
    esac
# --target keeps the static flag away from procedural macros, which cannot be static.
RUN target=$(rustc --print host-tuple) \
 && RUSTFLAGS="-C target-feature=+crt-static -C link-arg=-Wl,-z,pack-relative-relocs" \
    cargo build --release --locked --package storage-gate --target "$target" \
 && cp "target/$target/release/storage-gate" /storage-gate \
 && release/notices.sh "$target" /notices && gzip -9n /notices/*

FROM scratch
LABEL org.opencontainers.image.licenses=Apache-2.0
COPY LICENSE /LICENSE
COPY --from=build /notices /notices
COPY --from=build /storage-gate /storage-gate
USER 65532:65532
EXPOSE 10250 8080
ENTRYPOINT ["/storage-gate"]
CMD ["serve"]
