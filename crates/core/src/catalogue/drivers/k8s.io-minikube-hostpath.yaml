name: k8s.io/minikube-hostpath
version: minikube v1.38.1
source: [github.com/kubernetes/minikube@0126f92d8753]
notCsi: true
placement:
  attaches: false
claims:
  block: []
  unsupported: [resize]
  checks:
    - when: [claim.source in snapshot clone]
      verdict: warn
      problem: the provisioner ignores the data source, so the volume would be empty
      fix: Remove the source and copy the data yourself, or use a class of a CSI driver.
