name: cinder.csi.openstack.org
version: v1.36.0
source: [github.com/kubernetes/cloud-provider-openstack]
oldest: v1.22.2
parameters:
  type: {}
  availability: {}
claims:
  unsupported: [attributesClass]
placement:
  attaches: true
  within: zone
mounts: [disk]
