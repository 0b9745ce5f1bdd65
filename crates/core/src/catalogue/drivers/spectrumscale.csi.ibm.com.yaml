name: spectrumscale.csi.ibm.com
version: v3.0.0
source: [github.com/IBM/ibm-spectrum-scale-csi]
oldest: v2.5.1
unknownKeys: refused
parameters:
  volBackendFs: {required: true, type: non-empty}
  version: {oneOf: ['1', '2'], allowEmpty: true}
  filesetType: {oneOf: [independent, dependent], allowEmpty: true}
  inodeLimit: {type: integer, min: 1024, allowEmpty: true, unless: [version in 2]}
  permissions: {pattern: '^[0-7]{3}$', expects: three octal digits, allowEmpty: true}
  compression: {oneOf: ['true', 'false', z, lz4, zfast, alphae, alphah], anyCase: true, allowEmpty: true}
  shared: {oneOf: ['true', 'false'], anyCase: true}
  volumeType: {oneOf: [cache], anyCase: true, grows: true}
  cacheMode: {oneOf: [readonly, parallel, exclusive, detached], anyCase: true}
  clusterId: {}
  consistencyGroup: {}
  existingVolume: {}
  gid: {}
  nodeClass: {}
  parentFileset: {}
  tier: {}
  uid: {}
  volDirBasePath: {}
  volNamePrefix: {}
refusedKeys: [fileset-type, inode-limit, tiering]
checks:
  - when: [filesetType|parentFileset set, version in 2]
    problem: a version 2 class takes neither filesetType nor parentFileset
    fix: Remove it.
  - when: [inodeLimit set, filesetType in dependent]
    problem: a dependent fileset has no inodeLimit
    fix: Remove inodeLimit.
  - when: [parentFileset set]
    unless: [filesetType in dependent, version in 2]
    problem: parentFileset needs a dependent fileset
    fix: 'Set filesetType: dependent, or remove parentFileset.'
  - when: [inodeLimit|tier set, volDirBasePath set]
    unless: [filesetType set, version in 2]
    problem: a volume that is only a directory takes neither inodeLimit nor tier
    fix: Remove it, or remove volDirBasePath.
  - when: [permissions set, shared true]
    problem: permissions cannot be set in a shared class
    fix: Keep only one of them.
  - when: [cacheMode set]
    unless: [volumeType set]
    problem: cacheMode needs the volumeType cache
    fix: 'Add volumeType: cache, or remove cacheMode.'
  - when: [class.mountOptions set]
    since: v2.11.0
    problem: a class with mountOptions provisions nothing
    fix: Remove mountOptions.
claims:
  block: []
  checks:
    - when: [claim.accessModes in ReadOnlyMany]
      unless: [claim.source in snapshot, volumeType set]
      problem: ReadOnlyMany needs a snapshot as the source, or a cache volume
      fix: Use ReadWriteMany, and mount it with readOnly.
volumes:
  block: []
  checks:
    - when: [volume.handle set]
      unless: ['volume.handle matches ;.*;']
      problem: the handle needs the cluster's ID, the file system's UID and the path, separated by semicolons
      fix: Write it as CLUSTER;FILESYSTEM;path=PATH.
placement:
  attaches: true
