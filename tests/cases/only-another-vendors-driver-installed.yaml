# expect: warn
# rule: provisioner-not-installed
# mention: Install the driver if the same apply does not include it.
# why: Another vendor's driver is no substitute.
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}, spec: {}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: files}, provisioner: file.csi.azure.com}
