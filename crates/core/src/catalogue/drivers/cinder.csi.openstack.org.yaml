name: cinder.csi.openstack.org
version: v1.36.0
source: [github.com/kubernetes/cloud-provider-openstack]
oldest: v1.22.2
parameters:
  type: {}
  availability: {}
ignoredKeys:
  - keys: [volumeType, volume_type]
    result: it does not choose the volume type
    fix: Use type.
  - keys: [zone, availabilityZone, availability_zone]
    result: it does not choose the zone
    fix: Use availability.
claims:
  unsupported: [attributesClass]
defaultFilesystem: ext4
placement:
  attaches: true
  within: zone
mounts: [disk]
