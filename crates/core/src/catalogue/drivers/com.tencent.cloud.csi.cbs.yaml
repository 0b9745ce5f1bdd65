name: com.tencent.cloud.csi.cbs
version: v2.3.3
source: [github.com/TencentCloud/kubernetes-csi-tencentcloud@defc12d0aa1c]
oldest: v2.2.4
anyCaseKeys: true
parameters:
  type: &type
    oneOf: [cbs, CLOUD_BASIC, CLOUD_PREMIUM, CLOUD_BSSD, CLOUD_SSD, CLOUD_HSSD, CLOUD_TSSD]
    bad: warn
  diskType: *type
  encrypt: {oneOf: [ENCRYPT], allowEmpty: true, exactKey: true}
  aspId: {}
  cdcId: {}
  deviceMapper: {}
  devices: {}
  diskChargePrepaidRenewFlag: {}
  diskChargeType: {}
  diskChargeTypePrepaidPeriod: {}
  diskTags: {}
  diskZone: {}
  # Only its examples have this one.
  diskZones: {}
  payMode: {}
  project: {}
  renewFlag: {}
  throughputPerformance: {}
  zone: {}
checks:
  - when: [renewFlag|diskChargePrepaidRenewFlag present, payMode|diskChargeType in PREPAID]
    unless:
      - renewFlag|diskChargePrepaidRenewFlag in NOTIFY_AND_AUTO_RENEW NOTIFY_AND_MANUAL_RENEW DISABLE_NOTIFY_AND_MANUAL_RENEW
      - cdcId present
    problem: the renew flag is NOTIFY_AND_AUTO_RENEW, NOTIFY_AND_MANUAL_RENEW or DISABLE_NOTIFY_AND_MANUAL_RENEW
    fix: Use one of these values.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
  unsupported: [clone]
  # The driver asks the cloud for the limits of each zone. These are the documented ones.
  checks:
    - when: [claim.size < 10Gi]
      unless: [type|diskType in CLOUD_SSD CLOUD_HSSD]
      verdict: warn
      problem: no disk is smaller than 10Gi
      fix: Request at least 10Gi, in a multiple of 10Gi.
    - when: [claim.size < 20Gi, type|diskType in CLOUD_SSD CLOUD_HSSD]
      verdict: warn
      problem: the smallest SSD disk is 20Gi
      fix: Request at least 20Gi, in a multiple of 10Gi.
    - when: [claim.size > 10Gi]
      unless: [claim.size multipleOf 10Gi]
      verdict: warn
      problem: the documented sizes are multiples of 10Gi
      fix: Round the request up to a multiple of 10Gi.
    - when: [claim.size > 32000Gi]
      verdict: warn
      problem: the largest disk is 32000Gi
      fix: Request 32000Gi or less.
placement:
  attaches: true
  within: zone
