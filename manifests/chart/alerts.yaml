# Prometheus rules for templates/alerts.yaml, which puts this release's labels in place of SELECTOR.
- alert: StorageGateDown
  expr: absent(up{SELECTOR} == 1)
  for: 5m
  labels:
    severity: warning
  annotations:
    summary: No storage-gate replica is up.
    description: Nothing is being checked. Once it is back, `storage-gate doctor` finds what got past.
- alert: StorageGateUnreachable
  expr: |-
    sum(rate(apiserver_admission_webhook_fail_open_count{name=~".+[.]storage-gate[.]dev"}[10m])) > 0
    or sum(rate(apiserver_admission_webhook_rejection_count{name=~".+[.]storage-gate[.]dev",error_type="calling_webhook_error"}[10m])) > 0
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: The API server's calls to storage-gate fail.
    description: Check firewalls, NetworkPolicies and caBundle. `storage-gate doctor` repeats the call.
- alert: StorageGateNoDefaultClass
  expr: max(storage_gate_default_class_exists{SELECTOR}) == 0
  for: 30m
  labels:
    severity: warning
  annotations:
    summary: The cluster has no default StorageClass.
    description: Claims that name no class are denied or stay Pending.
- alert: StorageGateWatchDown
  expr: min by (resource) (storage_gate_watch_up{SELECTOR}) == 0
  for: 10m
  labels:
    severity: warning
  annotations:
    summary: storage-gate cannot watch {{ $labels.resource }}.
    description: It reads them live instead, and admits objects unchecked if that fails too. The server's log has the cause.
- alert: StorageGateCertificateExpiring
  expr: min(storage_gate_certificate_expiry_timestamp_seconds{SELECTOR}) - time() < 7 * 86400
  for: 1h
  labels:
    severity: warning
  annotations:
    summary: The certificate that storage-gate serves expires within a week.
    description: It has not been renewed. The API server cannot call the gate once it expires.
- alert: StorageGateUndecided
  expr: sum(rate(storage_gate_decisions_total{SELECTOR,decision=~"error|unchecked"}[10m])) > 0
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: storage-gate admits objects that it cannot judge.
    description: It cannot read them, or what they refer to. The server's log has the cause, such as lost rights.
- alert: StorageGateSlow
  expr: histogram_quantile(0.99, sum by (le) (rate(storage_gate_review_duration_seconds_bucket{SELECTOR}[10m]))) > 0.5
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: One review in a hundred takes storage-gate over half a second.
    description: Its reads from the API server are slow, or it is short of CPU.
- alert: StorageGateVolumeNotKept
  # The API server's series appears with its first failure, which `increase` does not see.
  expr: |-
    sum(increase(storage_gate_deletions_total{SELECTOR,outcome=~"failed|over-limit"}[30m])) > 0
    or sum(increase(apiserver_admission_webhook_fail_open_count{name="deletions.storage-gate.dev"}[30m])) > 0
    or sum(apiserver_admission_webhook_fail_open_count{name="deletions.storage-gate.dev"}
      unless last_over_time(apiserver_admission_webhook_fail_open_count{name="deletions.storage-gate.dev"}[1h] offset 30m)) > 0
  labels:
    severity: warning
  annotations:
    summary: A PVC was deleted, and storage-gate could not keep its volume.
    description: The VolumeNotKept Events name the volume, unless the gate was down. If the PVC is still Terminating, set its volume to Retain now.
