name: block.csi.vultr.com
version: v0.18.0
source: [github.com/vultr/vultr-csi]
oldest: v0.7.0
parameters:
  # It overrides the other two, which releases before v0.14.0 do not read.
  block_type: {oneOf: [high_perf, storage_opt], anyCase: true, allowEmpty: true, bad: warn, unless: [disk_type set]}
  storage_type: {oneOf: [block, vfs], anyCase: true, grows: true, unless: [block_type set]}
  disk_type: {oneOf: [nvme, hdd], anyCase: true, grows: true, unless: [block_type set]}
checks:
  - when: [storage_type set]
    unless: [disk_type|block_type set]
    problem: storage_type needs disk_type
    fix: 'Add disk_type: nvme.'
  - when: [disk_type set]
    unless: [storage_type|block_type set]
    problem: disk_type needs storage_type
    fix: 'Add storage_type: block.'
  - when: [block_type|storage_type|disk_type unset]
    verdict: warn
    problem: no volume is provisioned without block_type, or storage_type and disk_type
    fix: 'Add block_type: high_perf for NVMe, or storage_opt for HDD.'
  - when: ['disk_type matches (?i)^hdd$', 'storage_type matches (?i)^vfs$']
    unless: [block_type set]
    problem: a vfs volume needs the disk_type nvme
    fix: 'Set disk_type: nvme.'
claims:
  filesystem: [ReadWriteOnce, ReadWriteMany]
  unsupported: [snapshot, clone, attributesClass]
  checks:
    - when: [claim.accessModes in ReadWriteMany]
      unless: ['storage_type matches (?i)^vfs$']
      problem: block storage does not support ReadWriteMany
      fix: 'Use ReadWriteOnce, or a class with storage_type: vfs.'
    - when: [claim.accessModes in ReadWriteOnce ReadWriteOncePod, 'storage_type matches (?i)^vfs$']
      unless: [block_type set]
      problem: a vfs volume supports only ReadWriteMany
      fix: Use ReadWriteMany, or a block storage class.
    - when: [claim.volumeMode in Block]
      verdict: warn
      problem: the node plugin mounts only filesystems, so a pod cannot use a Block volume
      fix: Use volumeMode Filesystem, or a class of another driver.
    # The limits are those of the driver's manual. The driver leaves them to the cloud.
    - when: [claim.size < 40Gi, 'block_type|disk_type matches (?i)^(storage_opt|hdd)$']
      unless: [block_type in high_perf]
      verdict: warn
      problem: the smallest HDD volume is 40Gi
      fix: Request at least 40Gi, or use an NVMe class.
    - when: [claim.size < 1Gi, 'block_type|disk_type matches (?i)^(high_perf|nvme)$']
      verdict: warn
      problem: the driver rounds the size down to whole GiB, and Vultr refuses 0
      fix: Request at least 1Gi.
    - when: [claim.size > 40Ti, 'block_type|disk_type matches (?i)^(storage_opt|hdd)$']
      unless: [block_type in high_perf]
      verdict: warn
      problem: the largest HDD volume is 40Ti
      fix: Request 40Ti or less.
    - when: [claim.size > 100Ti, 'block_type|disk_type matches (?i)^(high_perf|nvme)$']
      unless: ['storage_type matches (?i)^vfs$']
      verdict: warn
      problem: the largest NVMe volume is 100Ti
      fix: Request 100Ti or less.
placement:
  attaches: true
