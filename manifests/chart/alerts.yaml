# Prometheus rules for templates/alerts.yaml, which puts this release's labels in place of SELECTOR.
- alert: StorageGateDown
  expr: absent(up{SELECTOR} == 1)
  for: 5m
  labels:
    severity: warning
  annotations:
    summary: No storage-gate replica is up.
    description: Nothing is being checked. When storage-gate is back, run `storage-gate doctor` to find the problems that it missed.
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
    description: PVCs that name no StorageClass are denied or stay Pending.
- alert: StorageGateWatchDown
  expr: min by (resource) (storage_gate_watch_up{SELECTOR}) == 0
  for: 10m
  labels:
    severity: warning
  annotations:
    summary: storage-gate cannot watch {{ $labels.resource }}.
    description: storage-gate reads them from the API server instead, and admits objects unchecked if that fails too. The server's log has the cause.
- alert: StorageGateCertificateExpiring
  expr: min(storage_gate_certificate_expiry_timestamp_seconds{SELECTOR}) - time() < 7 * 86400
  for: 1h
  labels:
    severity: warning
  annotations:
    summary: The certificate that storage-gate serves expires within a week.
    description: The certificate has not been renewed. Once it expires, the API server cannot call the webhook.
- alert: StorageGateUndecided
  expr: sum(rate(storage_gate_decisions_total{SELECTOR,decision=~"error|unchecked"}[10m])) > 0
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: storage-gate admits objects that it cannot check.
    description: storage-gate cannot read these objects, or the objects that they refer to. The server's log has the cause, such as missing RBAC permissions.
- alert: StorageGateSlow
  expr: histogram_quantile(0.99, sum by (le) (rate(storage_gate_review_duration_seconds_bucket{SELECTOR}[10m]))) > 0.5
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: storage-gate takes over half a second to answer 1% of admission requests.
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
    summary: A PVC was deleted, and storage-gate could not keep its PV.
    description: The VolumeNotKept Events name the PV, unless storage-gate was down. If the PVC is still Terminating, set its PV to Retain now.
