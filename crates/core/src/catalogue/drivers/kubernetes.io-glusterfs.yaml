name: kubernetes.io/glusterfs
version: Kubernetes 1.23
source: [github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0]
unknownKeys: refused
anyCaseKeys: true
parameters:
  resturl: {required: true, type: non-empty}
  gidMin: {type: integer, min: 2000, max: 2147483647}
  gidMax: {type: integer, min: 2000, max: 2147483647}
  volumetype: {pattern: '^(replicate$|(none|replicate:\+?[0-9]+|disperse(:\+?[0-9]+){2})(:|$))', expects: 'none, replicate:N or disperse:N:M', allowEmpty: true}
  snapfactor: {pattern: '^\+?0*([1-9][0-9]?(\.[0-9]*)?|100(\.0*)?|[0-9.]+[eE][-+]?[0-9]+)$', expects: a number from 1 to 100, allowEmpty: true}
  volumenameprefix: {pattern: '^[^_]*$', expects: a prefix without underscores}
  customepnameprefix: {pattern: '^.{0,26}$', expects: at most 26 characters}
  restuser: {}
  restuserkey: {}
  restauthenabled: {type: any-case-switch, warnWhen: [secretName|restuserkey unset]}
  secretName: {}
  secretNamespace: {}
  clusterid: {}
  volumeoptions: {}
checks:
  - when: [secretName set, secretNamespace unset]
    unless: [restauthenabled false]
    problem: secretName needs secretNamespace
    fix: Set both or neither.
  - when: [secretNamespace set, secretName unset]
    unless: [restauthenabled false]
    problem: secretNamespace needs secretName
    fix: Set both or neither.
  - when: [gidMin > gidMax]
    problem: gidMin is above gidMax
    fix: Swap them.
claims:
  block: []
inTree:
  removedIn: '1.26'
  volumeField: glusterfs
placement:
  attaches: false
