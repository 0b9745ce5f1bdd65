name: topolvm.cybozu.com
version: TopoLVM of August 2026
parameters:
  topolvm.cybozu.com/device-class: {}
  topolvm.cybozu.com/lvcreate-option-class: {}
  topolvm.io/device-class: {}
  topolvm.io/lvcreate-option-class: {}
checks:
  - when: [topolvm.io/device-class|topolvm.io/lvcreate-option-class set]
    unless: [topolvm.cybozu.com/device-class|topolvm.cybozu.com/lvcreate-option-class set]
    verdict: warn
    problem: the driver reads only keys that begin with its own name, topolvm.cybozu.com/, and ignores this one
    fix: Change the key's prefix to topolvm.cybozu.com/.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
