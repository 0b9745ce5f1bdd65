name: kadalu
version: 1.2.0
source: [github.com/kadalu/kadalu]
parameters:
  storage_name: {}
  storage_type: {}
  hostvol_type: {}
  node_affinity: {}
  pv_type: {}
  supported_pvtype: {}
  single_pv_per_pool: {}
  kadalu_format: {}
  gluster_hosts: {}
  gluster_volname: {}
  gluster_options: {}
placement:
  attaches: false
claims:
  checks:
    - when: [claim.accessModes in ReadWriteMany ReadOnlyMany, claim.volumeMode|pv_type in Block block]
      unless: [claim.accessModes in ReadWriteOnce]
      verdict: warn
      problem: a block volume serves one node
      fix: Use ReadWriteOnce.
