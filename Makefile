VERSION := $(shell sed -n 's/^appVersion: //p' manifests/chart/Chart.yaml)
IMAGE ?= storage-gate:$(VERSION)
NAMESPACE ?= storage-gate
# docker, podman or buildah; empty picks the first that works.
ENGINE ?=
# The nodes' platform, such as linux/amd64; empty means this machine's.
PLATFORM ?=
HELM_FLAGS ?=
# For `dist`: the project's address, and the image that the packaged chart installs.
export REPOSITORY IMAGE_REPOSITORY
# For `test-upgrade`: the commit of the release to start from, and the chart to end with.
FROM ?= ce86664
CHART ?= manifests/chart
# What `test-fast` leaves to `test`: the longest runs on generated input.
SLOW_TESTS := flux::leaks::no_generated_breakage fix::properties:: limits::a_large_file \
  keeping::delete_is_set_only_when outages::no_invariant_breaks
# More than the cores, as most tests spend much of their time waiting.
export RUST_TEST_THREADS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 3)

.PHONY: help build dist test test-fast test-image test-node test-install test-hook test-upgrade bench fmt lint demo dev docs manifests image deploy

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  %-13s %s\n", $$1, $$2 }'

build: ## Build target/release/storage-gate
	cargo build --release --locked --package storage-gate

dist: ## Put this machine's archive, its SBOM, the chart, a krew manifest and checksums in dist/
	rm -rf dist target/binaries
	release/build.sh target/binaries
	release/package.sh target/binaries dist

test: ## Run all tests, on real control planes that are fetched on first use
	@cargo test --locked --quiet --test demo -- set-up
	cargo test --locked --no-fail-fast

test-fast: ## Run the tests that need no control plane, except the slowest
	cargo test --locked --no-fail-fast --quiet --workspace --exclude storage-gate-rig --lib --test decisions --test layers --test check \
	  -- $(addprefix --skip=,$(SLOW_TESTS))

test-image: ## Build the image with buildah and run its binary against an API server (as root)
	tests/image.sh

test-node: ## Run the image and the chart under a real kubelet in QEMU (as root); SCENARIOS='a b' runs some
	tests/node/run.sh $(SCENARIOS)

test-install: ## Install the committed tree with cargo, from a crate and from a git URL, and run it
	tests/install.sh

test-hook: ## Build the committed tree with pre-commit from a git URL, and run the hook
	tests/hook.sh

test-upgrade: ## Install the commit FROM, and upgrade it to this tree while requests arrive
	tests/upgrade.sh '$(FROM)' '$(CHART)'

bench: ## Measure the server, check, plan, doctor, volumes, grow and keepDeleted; BENCH=server runs one
	$(foreach bench,$(or $(BENCH),server check doctor grow keeping),cargo bench --locked --bench $(bench) &&) true

fmt: ## Format the source
	cargo fmt --all

lint: ## Check formatting, clippy and shell scripts
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --test demo -- -D warnings
	command -v shellcheck >/dev/null || PATH=$$(cargo test --locked --quiet --test demo -- path); \
	  shellcheck .ci/run $(wildcard certs/*.sh release/*.sh tests/*.sh tests/node/*.sh tests/node/*/*.sh)

demo: ## Run the demo stories without and with storage-gate; STORY=name runs one
	@cargo test --locked --quiet --test demo -- $(STORY)

dev: ## Start a cluster with storage-gate and leave it running for manual tests
	@cargo test --locked --quiet --test demo -- dev

docs: ## Generate docs/rules.md, docs/drivers.md and docs/makers.md from the code
	STORAGE_GATE_WRITE_DOCS=1 cargo test --locked --quiet --test check docs::

manifests: ## Render manifests/install*.yaml from the chart
	STORAGE_GATE_WRITE_MANIFESTS=1 cargo test --locked --quiet --test cluster chart::manifests::are_rendered

image: ## Build IMAGE for PLATFORM with docker, podman or buildah
	@for engine in $(or $(ENGINE),docker podman buildah); do \
	  if $$engine info >/dev/null 2>&1; then set -x; exec $$engine build $(if $(PLATFORM),--platform '$(PLATFORM)') -t '$(IMAGE)' .; fi; \
	done; \
	echo 'No working image builder: install docker, podman or buildah.' >&2; exit 1

deploy: ## Install the chart with IMAGE into kubectl's current cluster
	@image='$(IMAGE)'; \
	case $${image##*/} in \
	  *@*) repository=$${image%@*} version=digest=$${image##*@} ;; \
	  *:*) repository=$${image%:*} version=tag=$${image##*:} ;; \
	  *) repository=$$image version=tag=latest ;; \
	esac; \
	helm upgrade --install storage-gate manifests/chart --namespace '$(NAMESPACE)' --create-namespace \
	  --set-string "image.repository=$$repository,image.$$version" $(HELM_FLAGS)
