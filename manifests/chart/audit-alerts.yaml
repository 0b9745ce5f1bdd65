# Prometheus rules for templates/alerts.yaml, which puts the audit's job in place of JOB.
- alert: StorageGateStuck
  # The range bridges a restart of the audit.
  expr: max by (namespace, rule) (max_over_time(storage_gate_problems{JOB,severity="deny"}[5m])) > 0
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: Something is stuck or cannot work{{ with $labels.namespace }} in {{ . }}{{ end }} (rule {{ $labels.rule }}).
    description: '`storage-gate doctor{{ with $labels.namespace }} -n {{ . }}{{ end }}` shows the cause and the fix. The Events of the stuck objects show them too.'
- alert: StorageGateAuditStale
  expr: |-
    absent(time() - storage_gate_audit_last_success_timestamp_seconds{JOB} < 2 * storage_gate_audit_interval_seconds{JOB} + 300)
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: The audit of storage-gate is down, or its passes do not succeed.
    description: Its Events, gauges and reports are out of date. Its log and /readyz say what it cannot read or write.
