name: cinder.csi.openstack.org
version: cloud-provider-openstack of July 2026
parameters:
  type: {}
  availability: {}
