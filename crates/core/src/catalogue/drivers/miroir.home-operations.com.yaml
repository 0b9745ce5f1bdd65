name: miroir.home-operations.com
version: 0.11.22
source: [github.com/home-operations/miroir]
# Only this release was read, and the driver changes quickly.
unconfirmed: true
parameters:
  miroir.home-operations.com/replicas: {type: integer, min: 1, max: 3}
  miroir.home-operations.com/quorum: {oneOf: [freeze, last-man-standing], allowEmpty: true}
  miroir.home-operations.com/allowRemoteVolumeAccess: {type: boolean, allowEmpty: true}
  miroir.home-operations.com/bitmapGranularity:
    oneOf: ['4096', '8192', '16384', '32768', '65536', '131072', '262144', '524288', '1048576']
    expects: a power of two from 4096 to 1048576
    allowEmpty: true
  miroir.home-operations.com/pool: {}
checks:
  - when: [miroir.home-operations.com/allowRemoteVolumeAccess true]
    unless: [miroir.home-operations.com/replicas > 1]
    problem: allowRemoteVolumeAccess needs more than one replica
    fix: Remove it, or set miroir.home-operations.com/replicas to 2 or 3.
  - when: [miroir.home-operations.com/bitmapGranularity set]
    unless: [miroir.home-operations.com/replicas > 1]
    problem: bitmapGranularity needs more than one replica
    fix: Remove it, or set miroir.home-operations.com/replicas to 2 or 3.
placement:
  attaches: false
claims:
  block: [ReadWriteOnce]
