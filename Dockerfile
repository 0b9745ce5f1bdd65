ARG BUILDER=rust:1.95
FROM ${BUILDER} AS build
WORKDIR /src
COPY . .
# --target keeps the static flag away from procedural macros, which cannot be static.
RUN target=$(rustc --print host-tuple) \
 && RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked --target "$target" \
 && cp "target/$target/release/storage-gate" /storage-gate

FROM scratch
COPY --from=build /storage-gate /storage-gate
USER 65532:65532
EXPOSE 10250 8080
ENTRYPOINT ["/storage-gate"]
CMD ["serve"]
