keepDeleted: 1h
audit:
  interval: 10s
