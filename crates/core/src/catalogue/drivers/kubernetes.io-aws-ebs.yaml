name: kubernetes.io/aws-ebs
version: Kubernetes 1.23
# The autoscaler's repository has a copy of Kubernetes' pkg/volume, under vendor.
source:
  - github.com/kubernetes/autoscaler@cluster-autoscaler-1.23.0
  - github.com/kubernetes/csi-translation-lib@83cf1e337910
  - github.com/awsdocs/amazon-eks-user-guide@1fe584bb8501
unknownKeys: refused
anyCaseKeys: true
parameters:
  type: {oneOf: [gp2, io1, sc1, st1], allowEmpty: true}
  iopsPerGB: {type: integer}
  encrypted: {type: boolean}
  zone: {refersTo: zone}
  zones: {refersTo: zone, list: true}
  kmsKeyId: {}
  fsType: {}
checks:
  - when: [zone|zones present, class.allowedTopologies set]
    problem: zone and zones cannot be combined with allowedTopologies
    fix: Keep only allowedTopologies.
  - when: [zone present, zones present]
    problem: zone and zones cannot both be set
    fix: Keep only one of them.
  - when: [zone|zones present, class.volumeBindingMode in WaitForFirstConsumer]
    problem: zone and zones cannot be used with WaitForFirstConsumer
    fix: Use allowedTopologies instead.
claims:
  filesystem: [ReadWriteOnce]
  block: [ReadWriteOnce]
inTree:
  volumeField: awsElasticBlockStore
  migration:
    to: ebs.csi.aws.com
    since: '1.23'
    lockedSince: '1.25'
    translates: [fsType, zone, zones]
    checks:
      - when: [zone|zones present, class.allowedTopologies set]
        problem: zone and zones cannot be combined with allowedTopologies
        fix: Keep only allowedTopologies.
placement:
  attaches: true
  within: zone
  nodes:
    - label: eks.amazonaws.com/compute-type
      matches: '^fargate$'
      problem: Fargate attaches no EBS volumes
      fix: Run the pod on EC2 nodes, or use EFS.
