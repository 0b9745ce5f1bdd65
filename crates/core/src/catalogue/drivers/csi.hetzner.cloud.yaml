name: csi.hetzner.cloud
version: v2.22.1
source: [github.com/hetznercloud/csi-driver, github.com/MaximilianKoestler/hcloud-openapi@5f93a6da71d3]
oldest: v1.6.0
parameters:
  labels:
    anyCaseKey: true
    # Empty items are skipped; an item whose key is blank is refused.
    pattern: '^(\s*[^=,\s][^,]*)?(,(\s*[^=,\s][^,]*)?)*$'
    expects: 'labels written as key=value,key=value'
    allowEmpty: true
  fsFormatOptions: {}
checks:
  - when: ['labels matches [^A-Za-z0-9._/=,\s\-]']
    since: v2.20.1
    problem: labels contains a character that a Hetzner label cannot have
    fix: Write key=value,key=value with letters, digits, dots, dashes and underscores.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [snapshot, clone, attributesClass]
  checks:
    # From a copy of the description of the cloud's API. The driver has no limit.
    - when: [claim.size > 10Ti]
      verdict: warn
      problem: the largest volume is 10Ti
      fix: Request 10Ti or less.
defaultFilesystem: ext4
placement:
  attaches: true
  within: zone
volumes:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
