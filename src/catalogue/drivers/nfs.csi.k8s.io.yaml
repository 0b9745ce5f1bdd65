name: nfs.csi.k8s.io
version: v4.13.4
unknownKeys: refused
anyCaseKeys: true
parameters:
  server: {required: true, type: non-empty}
  share: {pattern: '^(([^/.][^/]*|\.|\.[^/.][^/]*|\.\.[^/]+)?(/|$))*$', expects: 'a path without a ".." segment', required: true}
  subDir: {pattern: '^(([^/.][^/]*|\.|\.[^/.][^/]*|\.\.[^/]+)?(/|$))*$', expects: 'a path without a ".." segment'}
  onDelete: {oneOf: [delete, retain, archive], anyCase: true, allowEmpty: true}
  mountPermissions: {type: octal, allowEmpty: true}
checks:
  - when: ['subDir matches \$\{(pvc\.name|pvc\.namespace|pv\.name|\.PVC?\.[A-Za-z]+)\}']
    verdict: warn
    problem: subDir does not expand this token, so every claim would share one directory of that literal name
    fix: Use ${pvc.metadata.name}, ${pvc.metadata.namespace} or ${pv.metadata.name}.
claims:
  block: []
