- id: storage-gate
  name: storage-gate
  description: Check Kubernetes manifests for storage that would hang. Builds storage-gate with cargo on first use
  language: rust
  entry: storage-gate pre-commit
  types_or: [yaml, json]
  # Each run reads the whole repository.
  require_serial: true
  # Without this, pre-commit hides warnings, because they do not fail the hook.
  verbose: true
- id: storage-gate-system
  name: storage-gate
  description: Check Kubernetes manifests for storage that would hang. Uses the storage-gate binary on PATH
  language: system
  entry: storage-gate pre-commit
  types_or: [yaml, json]
  require_serial: true
  verbose: true
