name: topolvm.io
version: TopoLVM of August 2026
parameters:
  topolvm.io/device-class: {}
  topolvm.io/lvcreate-option-class: {}
  topolvm.cybozu.com/device-class: {}
  topolvm.cybozu.com/lvcreate-option-class: {}
checks:
  - when: [topolvm.cybozu.com/device-class|topolvm.cybozu.com/lvcreate-option-class set]
    unless: [topolvm.io/device-class|topolvm.io/lvcreate-option-class set]
    verdict: warn
    problem: the driver reads only keys that begin with its own name, topolvm.io/, and ignores this one
    fix: Change the key's prefix to topolvm.io/.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
